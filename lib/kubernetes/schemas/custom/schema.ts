// One node of a CRD's structural schema. A keyword of the wrong type counts as absent, so any input can be read.
import { getKey, isMap, type Tree, type TreeMap } from '../../../values/json';
import { isUndecided, isUnknown } from '../../../values/unknown';

export interface Schema {
  /** The node as it was written, for the keywords that hold a bound. */
  readonly source: TreeMap;
  readonly type?: string;
  readonly format?: string;
  readonly pattern?: string;
  readonly nullable: boolean;
  readonly default?: Tree;
  readonly enum: readonly Tree[];
  readonly required: readonly string[];
  /** The fields' schemas as they were written. `fieldOf` reads one. */
  readonly properties: TreeMap;
  /** The names of the fields that have a default. */
  readonly defaulted: readonly string[];
  readonly items?: Schema;
  /** The schema of a map's values. */
  readonly values?: Schema;
  /** Whether it keeps the fields that it does not describe. */
  readonly open: boolean;
  /** Whether it is a Kubernetes object within another one. */
  readonly embedded: boolean;
  readonly listType?: string;
  readonly listKeys: readonly string[];
  readonly allOf: readonly Schema[];
  readonly anyOf: readonly Schema[];
  readonly oneOf: readonly Schema[];
  readonly not?: Schema;
  readonly rules: readonly TreeMap[];
}

export const PRESERVE = 'x-kubernetes-preserve-unknown-fields';
export const EMBEDDED = 'x-kubernetes-embedded-resource';
export const INT_OR_STRING = 'x-kubernetes-int-or-string';
export const LIST_TYPE = 'x-kubernetes-list-type';
export const LIST_KEYS = 'x-kubernetes-list-map-keys';
export const RULES = 'x-kubernetes-validations';

/** The fields that every Kubernetes object has, and that its schema need not list. */
export const OBJECT_FIELDS = ['apiVersion', 'kind', 'metadata'];

export function holdsToken(value: Tree | undefined): boolean {
  if (Array.isArray(value)) return value.some(holdsToken);
  return isMap(value) ? Object.keys(value).some((key) => isUnknown(key) || holdsToken(value[key])) : isUndecided(value);
}

/** Text that is known and not empty. */
export function textOf(value: Tree | undefined): string | undefined {
  return typeof value === 'string' && value !== '' && !isUnknown(value) ? value : undefined;
}

export function itemsOf(value: Tree | undefined): Tree[] {
  return Array.isArray(value) ? value : [];
}

export function mapsOf(value: Tree | undefined): TreeMap[] {
  return itemsOf(value).filter((item) => isMap(item));
}

const known = (value: Tree | undefined): Tree | undefined => (holdsToken(value) ? undefined : value);
const textsOf = (value: Tree | undefined): string[] => itemsOf(value).flatMap((item) => textOf(item) ?? []);
const optional = (value: Tree | undefined): Schema | undefined => (isMap(value) ? schemaOf(value) : undefined);

const ANYTHING: TreeMap = { [PRESERVE]: true };
const schemas = new WeakMap<TreeMap, Schema>();

/** Reads a node when an object first reaches it. Most of a large CRD is never read. */
export function schemaOf(node: Tree): Schema {
  const source = isMap(node) ? node : ANYTHING;
  let schema = schemas.get(source);
  if (!schema) schemas.set(source, (schema = read(source)));
  return schema;
}

function read(source: TreeMap): Schema {
  const { additionalProperties } = source;
  const properties = isMap(source.properties) ? source.properties : {};
  return {
    source,
    type: source[INT_OR_STRING] === true ? 'int-or-string' : textOf(source.type),
    format: textOf(source.format),
    pattern: textOf(source.pattern),
    nullable: source.nullable === true,
    default: source.default ?? undefined,
    enum: itemsOf(known(source.enum)),
    required: textsOf(source.required),
    properties,
    defaulted: Object.entries(properties).flatMap(([name, field]) =>
      isMap(field) && (field.default ?? null) !== null ? name : [],
    ),
    items: optional(source.items),
    values: optional(additionalProperties),
    open:
      source[PRESERVE] === true ||
      additionalProperties === true ||
      [source[PRESERVE], source.properties, additionalProperties].some(isUndecided),
    embedded: source[EMBEDDED] === true,
    listType: textOf(source[LIST_TYPE]),
    listKeys: textsOf(known(source[LIST_KEYS])),
    allOf: mapsOf(source.allOf).map(schemaOf),
    anyOf: mapsOf(known(source.anyOf)).map(schemaOf),
    oneOf: mapsOf(known(source.oneOf)).map(schemaOf),
    not: optional(known(source.not)),
    rules: mapsOf(source[RULES]),
  };
}

/** The schema of a field, or of any value of a map. */
export function fieldOf(schema: Schema, key: string): Schema | undefined {
  const field = getKey(schema.properties, key);
  return field === undefined ? schema.values : schemaOf(field);
}
