// Reads an object as the API server's strict decoder does, and reports unknown fields and values of the wrong type.
import { remember } from '../../../values/collections';
import { formatPath, getKey, isMap, type Tree, type TreeMap } from '../../../values/json';
import { nearest } from '../../../values/suggest';
import { isUndecided, isUnknown } from '../../../values/unknown';
import { Field, PRIVATE, type Review } from './field';
import { TYPES } from './generated/types';
import { entriesOf, type Entry } from './notation';
import { SCALARS, type Scalar } from './scalars';
import { absence, COVERED, IF_NEWER, isCovered, isSlipFor, overlaps } from './versions';

const MAX_LISTED = 12;

type Decoder = (field: Field) => void;

const rows = new Map<string, ReadonlyMap<string, Entry>>();
const decoders = new Map<string, Decoder>();

/** The fields of a type, or none if it is a scalar, a list or a map with any keys. */
export function fieldsOf(type: string): ReadonlyMap<string, Entry> {
  return remember(rows, type, () => new Map(entriesOf(getKey(TYPES, type) ?? '').map((entry) => [entry.name, entry])));
}

export function decode(
  review: Review,
  parent: Field | undefined,
  key: string | number,
  value: Tree,
  type: string,
): Field {
  const field = new Field(review, parent, key, value ?? zeroOf(type));
  parent?.children.push(field);
  if (isUndecided(value)) field.open = true;
  else (decoders.get(type) ?? remember(decoders, type, () => decoderOf(type)))(field);
  return field;
}

/** What Go makes of a null in a list or a map. */
function zeroOf(type: string): Tree {
  if (type.startsWith('[')) return [];
  if (type.startsWith('(') || type === 'text' || type === 'base64') return '';
  return Object.hasOwn(SCALARS, type) ? 0 : {};
}

function decoderOf(type: string): Decoder {
  const inner = type.slice(1, -1);
  switch (type.charAt(0)) {
    case '[':
      return (field) => {
        if (!Array.isArray(field.raw)) return refuseType(field, 'a list', 'Put it in a list.');
        field.raw.forEach((item, index) => decode(field.review, field, index, item, inner));
      };
    case '{':
      return (field) => {
        if (!isMap(field.raw)) return refuseType(field, 'a map');
        for (const [key, item] of Object.entries(field.raw)) decode(field.review, field, key, item, inner);
      };
    case '(': {
      const allowed = inner.replaceAll('_', ' ').split('|');
      return (field) => {
        decodeScalar(field, SCALARS.text as Scalar);
        field.allowed = allowed;
      };
    }
    case '~':
      return (field) => decodeLoosely(field, type.slice(1));
    default: {
      const scalar = getKey(SCALARS, type);
      return scalar ? (field) => decodeScalar(field, scalar) : (field) => decodeStruct(field, type);
    }
  }
}

function decodeScalar(field: Field, { fits, expected, fix }: Scalar): void {
  const value = field.raw as Tree;
  if (fits(value)) return;
  if (fix !== undefined && typeof value === 'string') return field.refuseText(`must be ${expected}`, fix);
  if (typeof value === 'object') return refuseType(field, expected);
  if (typeof value === 'string')
    return refuseType(field, expected, /^(-?[\d.]+|true|false)$/.test(value) ? 'Write it without quotes.' : undefined);
  if (fits(String(value)) && fix === undefined) return refuseType(field, expected, 'Put it in quotes.');
  field.refuse(`must be ${expected}`, fix ?? 'Give it a value of that type.');
}

function refuseType(field: Field, expected: string, fix = 'Give it a value of that type.'): void {
  const { raw } = field;
  const nouns: Record<string, string> = { string: 'text', number: 'a number', boolean: 'a boolean', object: 'a map' };
  field.refuse(`must be ${expected}, but is ${Array.isArray(raw) ? 'a list' : nouns[typeof raw]}`, fix);
}

/** The types that have a decoder of their own drop unknown fields, even when the request is strict. */
function decodeLoosely(field: Field, type: string): void {
  if (!isMap(field.raw)) return;
  const { violations } = field.review;
  const before = violations.length;
  decodeStruct(field, type);
  violations.push(...violations.splice(before).filter(({ check }) => check !== 'unknown-field'));
}

function decodeStruct(field: Field, type: string): void {
  const { raw: map, review } = field;
  if (!isMap(map)) return refuseType(field, 'a map');
  field.type = type;
  const entries = fieldsOf(type);
  let unknown: string[] | undefined;
  for (const key of Object.keys(map)) {
    const [entry, value] = [entries.get(key), map[key] ?? null];
    if (!entry || !overlaps(entry, review.cluster)) (unknown ??= []).push(key);
    else if (value !== null) decode(review, field, key, value, entry.type);
  }
  for (const key of unknown ?? []) if (!isUnknown(key)) reportUnknown(field, map, key);
}

function reportUnknown(parent: Field, map: TreeMap, key: string): void {
  const { cluster, violations } = parent.review;
  const entries = fieldsOf(parent.type as string);
  const report = (problem: string, fix: string, isCertain = true, path = [...parent.path, key]): void => {
    violations.push({ check: 'unknown-field', ...(!isCertain && { severity: 'warning' }), path, problem, fix });
  };
  const entry = entries.get(key);
  if (entry) return report(absence(entry, cluster), "Remove it, or correct the target's `kubernetesVersion`.");

  const names = [...entries.values()].filter((each) => overlaps(each, cluster)).map(({ name }) => name);
  const unused = names.filter((name) => !Object.hasOwn(map, name));
  const similar =
    nearest(key, unused) ?? nearest(key, names) ?? unused.find((name) => key === 'name' && name.endsWith('Name'));
  const isSlip = similar !== undefined && isSlipFor(key, similar);
  const home = isSlip ? undefined : homeOf(parent, key);
  const meant = home ?? (similar === undefined ? undefined : parent.at(similar));
  // What was meant is missing only as a result of this mistake.
  if (meant?.raw === undefined) meant?.leaveOpen();

  const listed = names.length <= MAX_LISTED && names.length > 0 ? `, or use one of: ${names.join(', ')}` : '';
  const fix = meant ? `Did you mean "${home ? formatPath(home.path) : similar}"?` : `Remove it${listed}.`;
  // A missing space or a comma makes a key of part of a value, and that may be a secret.
  if (!meant && PRIVATE.includes(parent.type as string))
    report('has a field that is not known', fix, isCovered(cluster), [...parent.path]);
  else if (!isSlip && !isCovered(cluster)) report(`is not a field in Kubernetes ${COVERED}`, fix, false);
  else report('is not a known field', meant || cluster.first === cluster.last ? fix : `${fix} ${IF_NEWER}`);
}

/** Where a field belongs that is one level too high or too low. */
function homeOf(parent: Field, key: string): Field | undefined {
  const takesKey = (field: Field, type = field.type ?? ''): boolean => !field.open && fieldsOf(type).has(key);
  for (const { name, type } of fieldsOf(parent.type as string).values()) {
    if (name !== 'status' && takesKey(parent.at(name), type)) return parent.at(name, key);
  }
  const above = parent.parent?.type === undefined ? parent.parent?.parent : parent.parent;
  return above && takesKey(above) && !above.find(key) ? above.at(key) : undefined;
}
