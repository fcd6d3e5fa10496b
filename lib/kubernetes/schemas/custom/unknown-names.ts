// Says what was meant by a field, a value or a kind that a schema does not have.
import { formatPath, getKey, getPath, type KeyPath } from '../../../values/json';
import { editDistance, nearest } from '../../../values/suggest';
import type { ObjectViolation } from '../../violation';
import type { Place } from './prune';
import { schemaOf } from './schema';

const MAX_LISTED = 20;
const METADATA_FIELDS = ['name', 'namespace', 'labels', 'annotations'];

const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
const withoutDigits = (name: string): string => plain(name).replace(/\d/g, '');

/**
 * The name that `word` is plainly a slip for. This is stricter than `nearest`, because what is only similar may belong
 * to another version of the CRD. So may a name with another number in it.
 */
export function slipFor(word: string, names: readonly string[], edits = 1): string | undefined {
  return names.find(
    (name) =>
      plain(name) === plain(word) ||
      (withoutDigits(name) !== withoutDigits(word) &&
        Math.abs(name.length - word.length) <= edits &&
        editDistance(plain(word), plain(name)) <= edits),
  );
}

/** Offers the nearest name, or else all of them. */
export function offer(word: string, names: readonly string[], lead = 'Use'): string {
  const match = slipFor(word, names) ?? nearest(word, names);
  if (match !== undefined) return `Did you mean "${match}"?`;
  return `${lead} one of: ${names.slice(0, MAX_LISTED).join(', ')}${names.length > MAX_LISTED ? ', ..' : ''}.`;
}

/** Ends the problem of each violation that is only doubted. */
export const OWN_COPY = 'the version that keelson knows';

/** Turns a violation into a warning, since the cluster may have another version of the CRD than `release`. */
export function doubted(violation: ObjectViolation, release: string): ObjectViolation {
  return {
    ...violation,
    severity: 'warning',
    problem: `${violation.problem} in ${release}, ${OWN_COPY}`,
    fix: `${violation.fix} Ignore this if the cluster runs a version that has it.`,
  };
}

/** @param release Set if the schema is keelson's own copy. */
export function unknownField(place: Place, key: string, release: string | undefined): ObjectViolation {
  const names = Object.keys(place.schema.properties);
  const unused = names.filter((name) => !Object.hasOwn(place.map, name));
  const home = homeOf(place, key);
  const meant = slipFor(key, unused) ?? (home && formatPath(home)) ?? slipFor(key, unused, key.length > 5 ? 2 : 1);
  const otherwise = names.length > 0 ? offer(key, names, 'Remove it, or use') : 'Remove it.';
  const violation: ObjectViolation = {
    check: 'unknown-field',
    path: [...place.path, key],
    problem: 'is not a known field',
    fix: meant === undefined ? otherwise : `Did you mean "${meant}"?`,
  };
  return meant === undefined && release !== undefined ? doubted(violation, release) : violation;
}

/** Where a field belongs that is indented one level too little or too much, unless it is there already. */
function homeOf({ map, schema, path, parent }: Place, key: string): KeyPath | undefined {
  if (path.length === 0 && METADATA_FIELDS.includes(key)) return ['metadata', key];
  for (const [name, field] of Object.entries(schema.properties)) {
    const isFree = getPath(map, name, key) === undefined;
    if (isFree && Object.hasOwn(schemaOf(field).properties, key)) return [...path, name, key];
  }
  const fitsParent = parent && Object.hasOwn(parent.schema.properties, key) && getKey(parent.map, key) === undefined;
  return fitsParent ? [...parent.path, key] : undefined;
}
