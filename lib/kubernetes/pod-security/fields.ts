// Finds the fields of a pod that a control looks at. What is unknown or malformed is passed over.
import { getKey, isMap, Placeholder, type KeyPath, type Tree } from '../../values/json';
import { isUnknown } from '../../values/unknown';

export interface Field {
  readonly path: KeyPath;
  /** Not set if the field is missing or null. */
  readonly value?: Tree;
}

/** Gives the fields that lie below another field. */
export type Selector = (parent: Field) => Field[];

export function isUndecided(value: Tree | undefined): boolean {
  return value instanceof Placeholder || isUnknown(value);
}

/** Selects by a path such as `ports.*.hostPort`, in which `*` is each item of a list and `a|b` is both keys. */
export function at(pattern: string): Selector {
  const steps = pattern.split('.').map((step) => step.split('|'));
  return (parent) => {
    const found: Field[] = [];
    const path = [...parent.path];
    const visit = (value: Tree | undefined, depth: number): void => {
      const keys = steps[depth];
      if (!keys) return void found.push({ path: [...path], value });
      const enter = (key: string | number, item: Tree | undefined): void => {
        path.push(key);
        visit(item ?? undefined, depth + 1);
        path.pop();
      };
      if (keys[0] === '*') {
        if (Array.isArray(value)) value.forEach((item, index) => enter(index, item));
      } else if (value === undefined || isMap(value)) {
        for (const key of keys) enter(key, value && getKey(value, key));
      }
    };
    visit(parent.value, 0);
    return found;
  };
}

const CONTAINERS = 'spec.containers|initContainers|ephemeralContainers.*';

export function inContainers(pattern: string): Selector {
  return at(`${CONTAINERS}.${pattern}`);
}

/** A field that both the pod's `securityContext` and that of each container can have. */
export function inContexts(pattern: string): Selector {
  const [ofPod, ofContainers] = [at(`spec.securityContext.${pattern}`), inContainers(`securityContext.${pattern}`)];
  return (pod) => [...ofPod(pod), ...ofContainers(pod)];
}

/** The pod's own setting, if there is a container that inherits it. */
export function inherited(key: string): Selector {
  const [ofPod, ofContainers] = [at(`spec.securityContext.${key}`), inContainers(`securityContext.${key}`)];
  return (pod) => (ofContainers(pod).some(({ value }) => value === undefined) ? ofPod(pod) : []);
}

const allAnnotations = at('metadata.annotations');

export function annotations(wanted: (key: string, pod: Field) => boolean): Selector {
  return (pod) =>
    allAnnotations(pod).flatMap(({ path, value: map }) =>
      Object.entries(isMap(map) ? map : {})
        .filter(([key]) => wanted(key, pod))
        .map(([key, value]) => ({ path: [...path, key], value })),
    );
}
