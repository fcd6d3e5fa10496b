// Flux's kinds, and the annotations that it reads on any object.
import { mapValues } from '../values/collections';
import { getPath, isMap, Placeholder, type Tree, type TreeMap } from '../values/json';

const SOURCES = 'source.toolkit.fluxcd.io/v1';

export const FLUX_APIS = {
  HelmRelease: 'helm.toolkit.fluxcd.io/v2',
  Kustomization: 'kustomize.toolkit.fluxcd.io/v1',
  GitRepository: SOURCES,
  HelmRepository: SOURCES,
  OCIRepository: SOURCES,
};

export type FluxKind = keyof typeof FLUX_APIS;

export const FLUX_NAMESPACE = 'flux-system';
export const PRUNE = 'kustomize.toolkit.fluxcd.io/prune';
export const SUBSTITUTE = 'kustomize.toolkit.fluxcd.io/substitute';
/** Flux puts this label on what a Kustomization applies, and prunes only what still has it. */
export const OWNER = 'kustomize.toolkit.fluxcd.io/name';

export function fluxGroupOf(kind: FluxKind): string {
  return FLUX_APIS[kind].replace(/\/.*/, '');
}

/** In any API version. */
export function isFlux(object: object, ...kinds: FluxKind[]): boolean {
  const { apiVersion, kind } = object as Record<string, unknown>;
  return kinds.some((each) => kind === each && String(apiVersion).startsWith(`${fluxGroupOf(each)}/`));
}

/** Whether the object asks Flux to replace each `${VARIABLE}` in it. */
export function takesVariables(object: object): boolean {
  return getPath(object, 'metadata', 'annotations', SUBSTITUTE) === 'enabled';
}

class Substituted extends Placeholder {
  readonly mayBeMap = true;
}

/** What the API server gets, with a placeholder for each text in which Flux replaces a variable. */
export function asSubstituted(object: TreeMap): TreeMap {
  const visit = (value: Tree): Tree => {
    if (typeof value === 'string') return /(?<!\$)\$\{/.test(value) ? new Substituted() : value;
    return Array.isArray(value) ? value.map(visit) : isMap(value) ? mapValues(value, visit) : value;
  };
  return takesVariables(object) ? mapValues(object, visit) : object;
}
