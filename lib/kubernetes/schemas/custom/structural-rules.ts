// What the API server requires of a CRD's schema: that it is structural, and that its defaults and CEL rules fit it.
import { unlessThrows } from '../../../values/catch-error';
import { getPath, isMap, same, type KeyPath, type Tree, type TreeMap } from '../../../values/json';
import { lazy } from '../../../values/lazy';
import type { ObjectViolation } from '../../violation';
import { isPattern } from './patterns';
import { valueViolations } from './resource';
import { EMBEDDED, INT_OR_STRING, itemsOf, LIST_KEYS, LIST_TYPE, PRESERVE, RULES } from './schema';
import { schemaOf, textOf, type Schema } from './schema';
import { offer } from './unknown-names';

const cel = lazy(() => require('./cel/rule-mistakes') as typeof import('./cel/rule-mistakes'));

const MAP_TYPE = 'x-kubernetes-map-type';
const TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
const UNSUPPORTED = ['$ref', 'id', 'definitions', 'dependencies', 'patternProperties', 'additionalItems'];
/** `allOf`, `anyOf`, `oneOf` and `not` may restrict values, but not describe their structure. */
const NOT_IN_CHOICES = [
  ...['type', 'default', 'title', 'description', 'nullable', 'additionalProperties'],
  ...[PRESERVE, EMBEDDED, INT_OR_STRING, LIST_TYPE, LIST_KEYS, MAP_TYPE, RULES],
];
const INTEGER_OR_STRING = [{ type: 'integer' }, { type: 'string' }];

/** As JSON. A fleet has the same CRDs in each cluster, and writing one out takes a tenth of the time of checking it. */
const validSchemas = new Set<string>();

/** Whether a keyword is given, and is not the empty value that the server takes for none. */
function isSet(value: Tree | undefined): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length > 0 : Boolean(value);
}

export class StructuralRules {
  readonly violations: ObjectViolation[] = [];

  protected refuse(path: KeyPath, problem: string, fix = 'Change it to fit.'): void {
    this.violations.push({ check: 'object-schema', path, problem, fix });
  }

  protected oneOf(value: Tree | undefined, allowed: readonly string[], path: KeyPath): void {
    const text = textOf(value);
    if (text && !allowed.includes(text)) this.refuse(path, 'is not one of the allowed values', offer(text, allowed));
  }

  protected checkRoot(root: TreeMap, path: KeyPath): void {
    const [json, before] = [unlessThrows(() => JSON.stringify(root)), this.violations.length];
    if (json && validSchemas.has(json)) return;
    const remove = (key: string): void =>
      this.refuse([...path, key], 'cannot be at the root of a schema', 'Remove it.');
    if (TYPES.slice(1).includes(textOf(root.type) ?? '')) this.refuse([...path, 'type'], 'must be object at the root');
    if (root.nullable === true) remove('nullable');
    if (isSet(root.additionalProperties)) remove('additionalProperties');
    const metadata = schemaOf(getPath(root, 'properties', 'metadata') ?? null);
    for (const name of Object.keys(metadata.properties).filter((key) => key !== 'name' && key !== 'generateName')) {
      const at = [...path, 'properties', 'metadata', 'properties', name];
      this.refuse(at, 'is not allowed, since a CRD may restrict only `name` and `generateName`', 'Remove it.');
    }
    this.checkNode(root, path, true, true);
    if (json && this.violations.length === before) validSchemas.add(json);
  }

  /** @param hasOldSelf Whether an update can tell which old value belongs to the node. In a plain list it cannot. */
  private checkNode(node: Tree | undefined, path: KeyPath, hasOldSelf: boolean, isRoot = false): void {
    if (!isMap(node)) return;
    const before = this.violations.length;
    const schema = schemaOf(node);
    this.checkKeywords(node, path);
    this.checkType(schema, path);
    this.checkList(schema, path);
    this.checkChoices(node, path, isRoot ? schema : undefined);
    for (const [name, field] of Object.entries(schema.properties)) {
      this.checkNode(field ?? {}, [...path, 'properties', name], hasOldSelf);
    }
    this.checkNode(node.additionalProperties, [...path, 'additionalProperties'], hasOldSelf);
    this.checkNode(node.items, [...path, 'items'], hasOldSelf && schema.listType === 'map');
    if (this.violations.length > before) return;
    itemsOf(node[RULES]).forEach((rule, index) => {
      for (const [key, problem, fix] of isMap(rule) ? cel().ruleMistakes(rule, schema, hasOldSelf, isRoot) : []) {
        this.refuse([...path, RULES, index, key], problem, fix);
      }
    });
    if (schema.default === undefined || this.violations.length > before) return;
    for (const { path: at, problem, fix } of valueViolations(schema.default, schema, [...path, 'default'])) {
      this.refuse(at, problem, fix);
    }
  }

  private checkKeywords(node: TreeMap, path: KeyPath): void {
    for (const key of UNSUPPORTED) {
      if (isSet(node[key]))
        this.refuse([...path, key], 'is not supported in a CRD', 'Write the schema out in its place.');
    }
    if (node.uniqueItems === true)
      this.refuse([...path, 'uniqueItems'], 'cannot be true', `Write \`${LIST_TYPE}: set\`.`);
    if (node[PRESERVE] === false) this.refuse([...path, PRESERVE], 'cannot be false', 'Remove it.');
    if (isSet(node.properties) && (node.additionalProperties === false || isMap(node.additionalProperties))) {
      this.refuse([...path, 'additionalProperties'], 'cannot be given beside `properties`', 'Remove one of them.');
    }
    if (!isPattern(textOf(node.pattern) ?? '')) {
      this.refuse(
        [...path, 'pattern'],
        'is not a regular expression of Go',
        'Correct it. Go has no lookaround and no backreferences.',
      );
    }
  }

  private checkType({ source, open, embedded, items }: Schema, path: KeyPath): void {
    const { type } = source;
    const at = [...path, 'type'];
    this.oneOf(type, TYPES, at);
    this.oneOf(source[MAP_TYPE], ['atomic', 'granular'], [...path, MAP_TYPE]);
    if (!type && !source[INT_OR_STRING] && !source[PRESERVE]) {
      return this.refuse(at, 'is required', `Set it, or set \`${PRESERVE}: true\` to allow any value.`);
    }
    for (const [key, needed] of [
      [EMBEDDED, 'object'],
      [MAP_TYPE, 'object'],
      [LIST_TYPE, 'array'],
    ] as const) {
      if (isSet(source[key]) && type !== needed) this.refuse(at, `must be ${needed} beside \`${key}\``);
    }
    if (type === 'array' && !items) {
      this.refuse([...path, 'items'], 'must be one schema for all items of the list', 'Set it.');
    }
    if (embedded && !open && !isSet(source.properties)) {
      this.refuse(
        [...path, 'properties'],
        `is required beside \`${EMBEDDED}\``,
        `Set it, or set \`${PRESERVE}: true\`.`,
      );
    }
    if (source[INT_OR_STRING] === true && source[PRESERVE] === true) {
      this.refuse([...path, PRESERVE], `cannot be given beside \`${INT_OR_STRING}\``, 'Remove one of them.');
    }
  }

  private checkList({ source, listType, listKeys, items }: Schema, path: KeyPath): void {
    this.oneOf(listType, ['atomic', 'set', 'map'], [...path, LIST_TYPE]);
    if (!items) return;
    if ((listType === 'map') !== isSet(source[LIST_KEYS])) {
      return this.refuse([...path, LIST_KEYS], `goes together with \`${LIST_TYPE}: map\``, 'Give both, or neither.');
    }
    if ((listType === 'set' || listType === 'map') && items.nullable) {
      this.refuse([...path, 'items', 'nullable'], `cannot be true in a ${listType}`, 'Remove it.');
    }
    if (listType === 'set' && items.type === 'object' && (items.source[MAP_TYPE] ?? 'granular') === 'granular') {
      this.refuse([...path, 'items', MAP_TYPE], 'must be atomic in a set', `Set it, or write \`${LIST_TYPE}: map\`.`);
    }
    listKeys.forEach((key, index) => {
      const field = Object.hasOwn(items.properties, key) ? schemaOf(items.properties[key] ?? null) : undefined;
      const isThere = items.required.includes(key) || field?.default !== undefined;
      if (field && isThere && !field.nullable && field.type !== 'object' && field.type !== 'array') return;
      const problem = 'must name a scalar field of the items that is required or has a default, and is not nullable';
      this.refuse([...path, LIST_KEYS, index], problem);
    });
  }

  /** @param outer Set at the root, where a choice may name only the fields that the schema has. */
  private checkChoices(node: TreeMap, path: KeyPath, outer?: Schema): void {
    for (const keyword of ['allOf', 'anyOf', 'oneOf']) {
      if (keyword === 'anyOf' && same(node.anyOf, INTEGER_OR_STRING)) continue;
      itemsOf(node[keyword]).forEach((choice, index) => this.checkChoice(choice, [...path, keyword, index], outer));
    }
    if (node.not) this.checkChoice(node.not, [...path, 'not'], outer);
  }

  private checkChoice(node: Tree | undefined, path: KeyPath, outer?: Schema): void {
    if (!isMap(node)) return;
    this.checkKeywords(node, path);
    this.checkChoices(node, path, outer);
    for (const key of NOT_IN_CHOICES.filter((each) => isSet(node[each]))) {
      this.refuse(
        [...path, key],
        'cannot be within `allOf`, `anyOf`, `oneOf` or `not`',
        'Move it to the schema of the field itself.',
      );
    }
    for (const [name, field] of Object.entries(schemaOf(node).properties)) {
      const [at, described] = [[...path, 'properties', name], outer && getPath(outer.properties, name)];
      if (outer && !described) this.refuse(at, 'is a field that the schema does not have', 'Add it to `properties`.');
      this.checkChoice(field, at, described ? schemaOf(described) : undefined);
    }
    this.checkChoice(node.items, [...path, 'items'], outer?.items);
  }
}
