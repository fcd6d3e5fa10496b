// Finds the fields of a pod that a control looks at. What is unknown or malformed is passed over.
import { isMap, type KeyPath, type Tree, type TreeMap } from '../../values/json';

export interface Field {
  readonly path: KeyPath;
  /** Not set if the field is missing or null. */
  readonly value?: Tree;
}

export type Test = (value: Tree | undefined) => boolean;

/** Gives the fields below another field whose values are wanted. */
export type Selector = (parent: Field, wanted: Test) => Field[];

export const isMissing: Test = (value) => value === undefined;

/** Selects by a path such as `ports.*.hostPort`, in which `*` is each item of a list and `a|b` is both keys. */
export function at(pattern: string): Selector {
  const steps = pattern.split('.').map((step) => step.split('|'));
  return ({ path, value }, wanted) => {
    const search = { steps, wanted, wantsMissing: wanted(undefined), start: path, taken: [], found: [] };
    visit(search, value, 0);
    return search.found;
  };
}

interface Search {
  readonly steps: readonly (readonly string[])[];
  readonly wanted: Test;
  readonly wantsMissing: boolean;
  readonly start: KeyPath;
  /** The key that was taken at each step. A path is built only for a field that is found. */
  readonly taken: (string | number)[];
  readonly found: Field[];
}

function visit(search: Search, value: Tree | undefined, depth: number): void {
  if (value === undefined && !search.wantsMissing) return;
  const keys = search.steps[depth];
  if (!keys) {
    if (search.wanted(value)) search.found.push({ path: [...search.start, ...search.taken], value });
  } else if (keys[0] === '*') {
    for (let index = 0; Array.isArray(value) && index < value.length; index++) {
      search.taken[depth] = index;
      visit(search, value[index] ?? undefined, depth + 1);
    }
  } else if (value === undefined || isMap(value)) {
    for (const key of keys) {
      search.taken[depth] = key;
      visit(search, value?.[key] ?? undefined, depth + 1);
    }
  }
}

const CONTAINERS = 'spec.containers|initContainers|ephemeralContainers.*';

export function inContainers(pattern: string): Selector {
  return at(`${CONTAINERS}.${pattern}`);
}

/** A field that both the pod's `securityContext` and that of each container can have. */
export function inContexts(pattern: string): Selector {
  const [ofPod, ofContainers] = [at(`spec.securityContext.${pattern}`), inContainers(`securityContext.${pattern}`)];
  return (pod, wanted) => [...ofPod(pod, wanted), ...ofContainers(pod, wanted)];
}

/** The pod's own setting, if there is a container that inherits it. */
export function inherited(key: string): Selector {
  const [ofPod, ofContainers] = [at(`spec.securityContext.${key}`), inContainers(`securityContext.${key}`)];
  return (pod, wanted) => ofPod(pod, wanted).filter(() => ofContainers(pod, isMissing).length > 0);
}

const allAnnotations = at('metadata.annotations');

export function annotations(hasKey: (key: string, pod: Field) => boolean): Selector {
  return (pod, wanted) =>
    allAnnotations(pod, isMap).flatMap(({ path, value: map }) =>
      Object.entries(map as TreeMap)
        .filter(([key, value]) => hasKey(key, pod) && wanted(value))
        .map(([key, value]) => ({ path: [...path, key], value })),
    );
}
