// Rewrites a JSON Schema of any draft, from 4 to 2020-12, into the one form that keelson validates with.
import { unlessThrows } from '../../values/catch-error';
import { mapValues, remember, unlessEmpty } from '../../values/collections';
import { isMap, listAt, mapAt, textAt, valueAt, type Json, type JsonMap } from '../../values/json';
import { FORMATS, goRegExp } from './json-schema-limits';
import type { Schema, SchemaDocument } from './json-schema-types';

/** The address that Helm gives the schema. */
const BASE = 'file:///values.schema.json';
const TYPES = ['null', 'boolean', 'integer', 'number', 'string', 'array', 'object'];
const LIMIT = /^((min|max)(imum|Length|Items|Properties|Contains)|exclusiveM(in|ax)imum|multipleOf)$/;
const ONE_SCHEMA = /^(not|if|then|else|(additional|unevaluated)Properties|propertyNames|contains|items)$/;
const SINCE_2019 = /^(unevaluatedProperties|dependent(Required|Schemas)|(min|max)Contains|prefixItems)$/;

export interface ReadSchema {
  readonly document: SchemaDocument;
  /** Whether it refers to another document. Any value passes there. */
  readonly isPartial: boolean;
}

/** Throws an error whose message is a clause, if the schema is broken. */
export function readSchema(source: JsonMap): ReadSchema {
  // Helm takes a schema that names no draft for the newest.
  const isOld = /draft-0\d/.test(textAt(source, '$schema'));
  const { bases, named } = addressesIn(source);
  const indexes = new Map<Json, number>();
  let isPartial = false;

  const indexOf = (ref: string, base: string): number => {
    const [address = '', fragment = ''] = resolve(ref, base).split('#');
    const keys = decodeURIComponent(fragment).split('/').slice(1);
    const pointer = keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
    const target = named.get(`${address}#${fragment}`) ?? valueAt(named.get(`${address}#`), pointer);
    if (target !== undefined) return remember(indexes, target, () => indexes.size);
    if (named.has(`${address}#`)) throw new Error(`the reference ${ref} leads nowhere`);
    isPartial = true;
    return -1;
  };

  const read = (schema: Json): Schema => {
    if (typeof schema === 'boolean') return schema;
    if (!isMap(schema)) throw new Error('a part of it is neither a map nor true or false');
    const $ref = typeof schema.$ref === 'string' ? indexOf(schema.$ref, bases.get(schema) ?? BASE) : undefined;
    if ($ref !== undefined && isOld) return { $ref };
    const result: Record<string, unknown> = $ref === undefined ? {} : { $ref };
    for (const [keyword, value] of Object.entries(modern(schema, isOld))) {
      if (ONE_SCHEMA.test(keyword)) result[keyword] = read(value);
      else if (/^((all|any|one)Of|prefixItems)$/.test(keyword)) result[keyword] = listAt(value).map(read);
      else if (/^(properties|patternProperties|dependentSchemas)$/.test(keyword))
        result[keyword] = mapValues(mapAt(value), read);
      else if (isRule(keyword, value, isOld)) result[keyword] = value;
    }
    for (const pattern of [...Object.keys(mapAt(schema, 'patternProperties')), textAt(schema, 'pattern')]) {
      if (pattern && !unlessThrows(() => goRegExp(pattern))) throw new Error(`Go cannot read the pattern ${pattern}`);
    }
    return result;
  };

  const root = read(source);
  const targets: Schema[] = [];
  // Reading a target can add more of them, which the loop then reaches too.
  for (const target of indexes.keys()) targets.push(read(target));
  return { document: { root, targets: unlessEmpty(targets) }, isPartial };
}

function isRule(keyword: string, value: Json, isOld: boolean): boolean {
  if (keyword === 'type' && ![value].flat().every((type) => TYPES.includes(type as string))) {
    throw new Error(`${JSON.stringify(value)} is not a type`);
  }
  if (keyword === 'required' || keyword === 'enum') return Array.isArray(value);
  // From draft 2019 on, a format is only an annotation.
  if (keyword === 'format') return isOld && FORMATS.has(textAt(value));
  return LIMIT.test(keyword) ? typeof value === 'number' : ['type', 'pattern', 'uniqueItems'].includes(keyword);
}

/** Replaces the keywords that have another name or form in draft 2020-12. */
function modern(schema: JsonMap, isOld: boolean): JsonMap {
  const result = Object.fromEntries(Object.entries(schema).filter(([key]) => !isOld || !SINCE_2019.test(key)));
  if (schema.const !== undefined) result.enum = [schema.const];
  if (Array.isArray(schema.items)) {
    Object.assign(result, { prefixItems: schema.items, items: schema.additionalItems ?? true });
  }
  if (schema.exclusiveMinimum === true) result.exclusiveMinimum = schema.minimum ?? null;
  if (schema.exclusiveMaximum === true) result.exclusiveMaximum = schema.maximum ?? null;
  const dependent = ['dependencies', 'dependentRequired', 'dependentSchemas'].flatMap((keyword) =>
    Object.entries(mapAt(result, keyword)).map(([key, it]) => [key, Array.isArray(it) ? { required: it } : it]),
  );
  if (dependent.length > 0) result.dependentSchemas = Object.fromEntries(dependent) as JsonMap;
  return result;
}

function resolve(ref: string, base: string): string {
  return unlessThrows(() => new URL(ref, base).href) ?? ref;
}

/** The address that each part's references start from, and the parts that `$id` or `$anchor` gives an address. */
function addressesIn(source: JsonMap): { bases: Map<Json, string>; named: Map<string, Json> } {
  const [bases, named] = [new Map<Json, string>(), new Map<string, Json>([[`${BASE}#`, source]])];
  const visit = (part: Json, outer: string): void => {
    if (typeof part !== 'object' || part === null) return;
    const id = textAt(part, '$id');
    const [base = outer, fragment = ''] = id ? resolve(id, outer).split('#') : [];
    if (id && !fragment.startsWith('/')) remember(named, `${base}#${fragment}`, () => part);
    if (textAt(part, '$anchor')) named.set(`${base}#${textAt(part, '$anchor')}`, part);
    bases.set(part, base);
    for (const inner of Object.values(part)) visit(inner, base);
  };
  visit(source, BASE);
  return { bases, named };
}
