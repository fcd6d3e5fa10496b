// How the rules read values and objects, any part of which may be missing, of another type or not known yet.
import { Deferred, type PlannedObject, type TargetView } from '../extend';
import { isKind } from '../kubernetes/kinds';
import { getPath, isMap, Placeholder } from '../values/json';

/** A scalar as text, or a token's marker. An empty value gives `undefined`, because Helm treats it as unset. */
export function valueTextAt(root: unknown, ...path: string[]): string | undefined {
  const value = getPath(root, ...path);
  if (value instanceof Deferred) return String(value.token);
  return value && typeof value !== 'object' ? String(value as string | number | boolean) : undefined;
}

/** Text that is known at synthesis, and is not a template for the chart to fill in. */
export function literalAt(root: unknown, ...path: string[]): string | undefined {
  const value = getPath(root, ...path);
  return typeof value === 'string' && value !== '' && !value.includes('{{') ? value : undefined;
}

export function leavesOf(value: unknown): unknown[] {
  return Array.isArray(value) || isMap(value) ? Object.values(value).flatMap(leavesOf) : [value];
}

export function holdsPlaceholder(value: unknown): boolean {
  return leavesOf(value).some((leaf) => leaf instanceof Placeholder);
}

export function objectsOf({ objects }: TargetView, group: string, kind: string): PlannedObject[] {
  return objects.filter(({ manifest }) => isKind(manifest, group, kind));
}
