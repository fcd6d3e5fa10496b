import { describeRef, refOf } from '../conditions/objects';
import type { ClusterState } from '../conditions/types';
import { converge, passAll, type Passes } from '../operator/converge';
import { OperatorError } from '../operator/manifests';
import { operatorApplication, type Pass } from '../operator/pass';
import { mapValues } from '../values/collections';
import type { JsonMap } from '../values/json';
import { maskMessage } from '../values/quoting';
import { hideSecrets } from './hide-secrets';
import { indexManifests } from './operator-objects';

export interface RenderOptions {
  /** Supplies the objects that are not in the input. */
  readonly state?: ClusterState;
  /** Where an object of the input came from, as "file:line". */
  locate?(object: JsonMap): string | undefined;
}

export interface RenderedAddon {
  /** Absent without an AddonPhase. */
  readonly rules?: readonly { readonly name: string; readonly matched: boolean; readonly latched: boolean }[];
  readonly dependenciesMet: boolean;
  readonly values: JsonMap;
  readonly application: JsonMap;
}

export interface Rendered {
  readonly addons: Record<string, RenderedAddon | { readonly error: string }>;
}

/** The operator's result for each Addon after one pass. The other objects are the cluster's state. */
export function render(objects: readonly JsonMap[], options: RenderOptions = {}): Rendered {
  return present(passAll(indexManifests(objects, options.state)), options);
}

/** Like `render`, but after every addon that can be installed has been installed. */
export function renderConverged(objects: readonly JsonMap[], options: RenderOptions = {}): Rendered {
  return present(converge(indexManifests(objects, options.state)).passes, options);
}

function present(passes: Passes, { locate }: RenderOptions): Rendered {
  const show = (result: Pass | OperatorError): Rendered['addons'][string] =>
    result instanceof OperatorError ? { error: describeFailure(result, locate) } : rendered(result);
  return { addons: mapValues(Object.fromEntries(passes), show) };
}

function rendered({ addon, rules, waitsFor, values }: Pass): RenderedAddon {
  return {
    ...(rules && { rules: rules.map(({ name, matched, latched }) => ({ name, matched, latched: latched ?? false })) }),
    dependenciesMet: !waitsFor,
    values,
    // The values are shown exactly as the operator passes them. Credentials in the spec's URLs are hidden.
    application: operatorApplication({ ...addon, spec: hideSecrets(addon.spec) }, values),
  };
}

export type Locate = (object: JsonMap) => string | undefined;

export function describeFailure({ object, conflicting, message }: OperatorError, locate?: Locate): string {
  const place = locate?.(object);
  const otherPlace = conflicting && locate?.(conflicting);
  const located = [place, describeRef(refOf(object)), message].filter(Boolean).join(': ');
  return maskMessage(otherPlace ? `${located} The other is at ${otherPlace}.` : located);
}
