// The labels by which a namespace asks for Pod Security.
import { describe } from '../../values/describe';
import { getKey, type Tree, type TreeMap } from '../../values/json';
import { didYouMean, suggest } from '../../values/suggest';
import { isUnknown } from '../../values/unknown';
import { fits, LABEL_VALUE } from '../names';
import type { ObjectViolation } from '../violation';

export const PREFIX = 'pod-security.kubernetes.io/';

const MODES = ['enforce', 'audit', 'warn'];
const NAMES = MODES.flatMap((mode) => [mode, `${mode}-version`]);
const LEVELS = ['privileged', 'baseline', 'restricted'];
const VERSION = /^(?:latest|v1\.(0|[1-9]\d*))$/;

export interface Policy {
  readonly mode: 'enforce' | 'warn';
  readonly level: 'baseline' | 'restricted';
  /** The minor version of the standard, or Infinity for the latest. */
  readonly version: number;
}

/** The policies that can refuse a pod or warn of it. One whose labels are unknown or wrong is left out. */
export function policiesOf(labels: TreeMap): Policy[] {
  return (['enforce', 'warn'] as const).flatMap((mode) => {
    const level = getKey(labels, PREFIX + mode);
    const version = getKey(labels, `${PREFIX}${mode}-version`) ?? 'latest';
    const match = typeof version === 'string' && VERSION.exec(version);
    if (!match || (level !== 'baseline' && level !== 'restricted')) return [];
    return { mode, level, version: Number(match[1] ?? Infinity) };
  });
}

/** The API server refuses a wrong value. It ignores a label that it does not know, so a misspelt one does nothing. */
export function labelViolation(key: string, value: Tree): ObjectViolation | undefined {
  if (!key.startsWith(PREFIX)) return undefined;
  const name = key.slice(PREFIX.length);
  const place = { check: 'pod-security', path: ['metadata', 'labels', key] } as const;
  if (!NAMES.includes(name)) {
    const fix = didYouMean(name, NAMES);
    return fix ? { ...place, severity: 'warning', problem: 'is not a label that Pod Security reads', fix } : undefined;
  }
  // What no label may hold is reported with the rest of the metadata.
  if (typeof value !== 'string' || isUnknown(value) || !fits(value, LABEL_VALUE)) return undefined;
  const isLevel = MODES.includes(name);
  if (isLevel ? LEVELS.includes(value) : VERSION.test(value)) return undefined;
  const fix = isLevel ? suggest(value, LEVELS) : 'Give "latest", or a version such as "v1.31".';
  return { ...place, problem: `cannot be ${describe(value)}`, fix };
}

export function labelViolations(labels: TreeMap): ObjectViolation[] {
  return Object.entries(labels).flatMap(([key, value]) => labelViolation(key, value) ?? []);
}
