// Patches on the objects that a chart or a folder renders. kustomize applies them under every target.
import { unlessThrows } from '../values/catch-error';
import { unlessEmpty } from '../values/collections';
import { getPath, listAt, textsIn, type Json, type JsonMap } from '../values/json';
import { imageChange } from './image-changes';

/** Chooses objects, as the `target` of a kustomization's patch does. A name is a regular expression. */
export interface ObjectSelector {
  readonly group?: string;
  readonly version?: string;
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly annotationSelector?: string;
}

/** An entry of a kustomization's `patches`. */
export interface ObjectPatch {
  readonly target?: ObjectSelector;
  /** YAML. */
  readonly patch: string;
}

export const OBJECTS_FILE = 'objects.yaml';

const SAME_IN_ARGO_CD = ['commonAnnotations', 'namePrefix', 'nameSuffix', 'namespace', 'replicas'];

/** The kustomization that changes the objects in `OBJECTS_FILE`. */
export function kustomizationOf(
  changes: { images?: readonly object[]; patches?: readonly ObjectPatch[] },
  more?: JsonMap,
): string {
  return JSON.stringify({ resources: [OBJECTS_FILE], images: changes.images, patches: changes.patches, ...more });
}

/** The fields that Argo CD adds to a kustomization for the `kustomize` of a source, apart from its patches. */
export function kustomizeFields(settings: JsonMap): JsonMap | undefined {
  const { commonLabels: pairs, labelWithoutSelector, labelIncludeTemplates } = settings;
  const fields = {
    ...Object.fromEntries(SAME_IN_ARGO_CD.map((key) => [key, settings[key]])),
    labels: pairs && [{ pairs, includeSelectors: !labelWithoutSelector, includeTemplates: !!labelIncludeTemplates }],
    images: unlessEmpty(textsIn(settings.images).flatMap((text) => imageChange(text) ?? [])),
  };
  return unlessEmpty(JSON.parse(JSON.stringify(fields)) as JsonMap);
}

const POST_RENDERER = [
  'set -e; folder=$(mktemp -d); trap \'rm -rf "$folder"\' EXIT',
  `cat > "$folder/${OBJECTS_FILE}"`,
  'printf %s "$1" > "$folder/kustomization.yaml"',
  'kubectl kustomize "$folder"',
].join('; ');

/** The `postrender` of a `helm_release`. The patches are an argument, so that a change to one upgrades the release. */
export function postRenderer(patches: readonly ObjectPatch[]): { binary_path: string; args: string[] } {
  return { binary_path: 'sh', args: ['-c', POST_RENDERER, 'keelson-patch', kustomizationOf({ patches })] };
}

/** The patches of what `postRenderer` gave, or `undefined` for any other post-renderer. */
export function patchesOf(postrender: Json | undefined): Json[] | undefined {
  const [, script, , kustomization] = listAt(postrender, 'args');
  if (script !== POST_RENDERER) return undefined;
  return unlessThrows(() => getPath(JSON.parse(String(kustomization)), 'patches') as Json[]);
}

/** Such as `kind Deployment, name web`. */
export function describeSelector(selector: ObjectSelector = {}): string {
  const parts = Object.entries(selector).map(([key, value]) => `${key} ${String(value)}`);
  return parts.join(', ') || 'every object';
}
