// JSON Schema validation with errors in plain words. No message repeats a value, since it could be a secret.
// The schema is interpreted: compiling that of a large chart takes longer than a whole synthesis.
import { formatPath, getKey, isMap, same, type KeyPath, type Tree, type TreeMap } from '../../values/json';
import { suggest } from '../../values/suggest';
import { isUndecided } from '../../values/unknown';
import { TYPE_NOUNS } from '../violation';
import { brokenLimit, matches, outside } from './json-schema-limits';
import type { Keywords, Schema, SchemaDocument } from './json-schema-types';

export interface Violation {
  /** `key` is a key that is not allowed, and `type` is a value of a wrong type. */
  readonly kind: 'key' | 'type' | 'other';
  readonly path: KeyPath;
  /** Continues a sentence that starts with the path. */
  readonly problem: string;
  readonly fix: string;
}

const CHANGE = 'Change it to fit.';

export function typeOf(value: Tree): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

export function hasType({ type }: Keywords, value: Tree): boolean {
  const types = typeof type === 'string' ? [type] : type;
  return !types || types.includes(typeOf(value)) || (types.includes('integer') && Number.isInteger(value));
}

export function wrongType(types: readonly string[], value: Tree): Pick<Violation, 'problem' | 'fix'> {
  const noun = (type: string): string => TYPE_NOUNS[type] ?? type;
  const problem = `must be ${types.map(noun).join(' or ')}, but is ${noun(typeOf(value))}`;
  if (types.includes('string') && /number|boolean/.test(typeof value)) return { problem, fix: 'Put it in quotes.' };
  const unquoted =
    typeof value === 'string' && (/^(true|false)$/.test(value) ? /boolean/ : /^-?\d+$/.test(value) && /number|integer/);
  return {
    problem,
    fix: unquoted && unquoted.test(types.join()) ? 'Remove the quotes.' : 'Give it a value of that type.',
  };
}

/** The schemas that one schema gives for a key of a map. */
export function schemasOfKey({ properties, patternProperties, additionalProperties }: Keywords, key: string): Schema[] {
  const named = properties && getKey(properties, key);
  const found = named === undefined ? [] : [named];
  for (const pattern in patternProperties) if (matches(pattern, key)) found.push(patternProperties[pattern] as Schema);
  return found.length > 0 || additionalProperties === undefined ? found : [additionalProperties];
}

/** Values must not change between calls, because it remembers the maps and lists that have passed. */
export class Validator {
  /** Counts what passed only because it is not known: a token, or a schema in another document. */
  private guesses = 0;
  private readonly passed = new WeakMap<object, Schema>();

  constructor(private readonly document: SchemaDocument) {}

  violations(
    value: Tree,
    schema = this.document.root,
    path: KeyPath = [],
    entered: readonly Schema[] = [],
  ): Violation[] {
    if (schema === true) return [];
    if (schema === false) return [{ kind: 'key', path, problem: 'is not allowed', fix: 'Remove it.' }];
    if (isUndecided(value) || entered.includes(schema)) return this.guess();
    if (!hasType(schema, value)) return [{ kind: 'type', path, ...wrongType([schema.type ?? []].flat(), value) }];
    const isCollection = typeof value === 'object' && value !== null;
    if (isCollection && this.passed.get(value) === schema) return [];
    const { guesses } = this;
    const found = this.ofValue(value, schema, path);
    const inPlace = (part: Schema): Violation[] => this.violations(value, part, path, [...entered, schema]);
    for (const part of this.partsFor(value, schema, inPlace)) found.push(...inPlace(part));
    found.push(...this.ofChoices(schema, path, inPlace));
    if (isMap(value)) found.push(...this.ofMap(value, schema, path, inPlace));
    else if (Array.isArray(value)) found.push(...this.ofList(value, schema, path));
    if (isCollection && found.length === 0 && guesses === this.guesses) this.passed.set(value, schema);
    return found;
  }

  private guess(): [] {
    this.guesses++;
    return [];
  }

  /** Whether a check passes, or `undefined` if that rests on a guess. */
  private verdict(check: () => Violation[]): boolean | undefined {
    const { guesses } = this;
    return check().length > 0 ? false : guesses === this.guesses || undefined;
  }

  /** The other schemas that this same value must pass. */
  private partsFor(value: Tree, schema: Keywords, check: (part: Schema) => Violation[]): Schema[] {
    const { $ref, allOf = [], if: condition, dependentSchemas } = schema;
    const parts = [...allOf];
    if ($ref !== undefined) parts.push(...(this.document.targets?.slice($ref, $ref + 1) ?? []));
    if ($ref === -1) this.guess();
    const holds = condition === undefined ? undefined : this.verdict(() => check(condition));
    if (holds !== undefined) parts.push((holds ? schema.then : schema.else) ?? true);
    for (const key in dependentSchemas) {
      if (isMap(value) && Object.hasOwn(value, key)) parts.push(dependentSchemas[key] as Schema);
    }
    return parts;
  }

  private ofValue(value: Tree, schema: Keywords, path: KeyPath): Violation[] {
    if (schema.enum && !schema.enum.some((item) => same(item, value))) {
      if (holdsUndecided(value)) return this.guess();
      const allowed = schema.enum.map((item) => (typeof item === 'string' && item ? item : JSON.stringify(item)));
      const fix = suggest(typeof value === 'string' ? value : '', allowed);
      return [{ kind: 'other', path, problem: 'is not one of the allowed values', fix }];
    }
    const problem = brokenLimit(schema, value);
    if (problem && Array.isArray(value) && schema.uniqueItems && holdsUndecided(value)) return this.guess();
    return problem ? [{ kind: 'other', path, problem, fix: CHANGE }] : [];
  }

  private ofChoices({ anyOf, oneOf, not }: Keywords, path: KeyPath, check: (part: Schema) => Violation[]): Violation[] {
    if (not !== undefined && this.verdict(() => check(not))) {
      const fix = `Make it differ from ${JSON.stringify(not).slice(0, 300)}.`;
      return [{ kind: 'other', path, problem: 'has a form that the schema forbids', fix }];
    }
    for (const forms of [anyOf, oneOf]) {
      const verdicts = forms?.map((form) => this.verdict(() => check(form)));
      if (forms && verdicts?.every((verdict) => verdict === false)) return noForm(forms.map(check), path);
      if (forms === oneOf && verdicts && verdicts.filter(Boolean).length > 1) {
        const fix = `Make it fit only one of ${JSON.stringify(forms).slice(0, 300)}.`;
        return [{ kind: 'other', path, problem: 'must have exactly one of the forms that the schema allows', fix }];
      }
    }
    return [];
  }

  private ofMap(map: TreeMap, schema: Keywords, path: KeyPath, check: (part: Schema) => Violation[]): Violation[] {
    const { required = [], propertyNames, unevaluatedProperties } = schema;
    const found = required
      .filter((key) => getKey(map, key) === undefined)
      .map((key): Violation => ({ kind: 'other', path: [...path, key], problem: 'is required', fix: 'Set it.' }));
    const applied = unevaluatedProperties === undefined ? undefined : this.applied(map, schema, check);
    for (const [key, value] of Object.entries(map)) {
      const parts = schemasOfKey(schema, key);
      if (propertyNames !== undefined && this.violations(key, propertyNames).length > 0) parts.push(false);
      const takes = (part: Keywords): boolean =>
        part.$ref === -1 || schemasOfKey(part, key).length > 0 || (part !== schema && 'unevaluatedProperties' in part);
      if (applied && !applied.some(takes)) parts.push(unevaluatedProperties ?? true);
      for (const part of parts) found.push(...this.violations(value, part, [...path, key]));
    }
    return found;
  }

  /** The schema, and each one inside it that may have evaluated keys of this map. */
  private applied(map: TreeMap, schema: Keywords, check: (part: Schema) => Violation[]): Keywords[] {
    const all = new Set([schema]);
    for (const each of all) {
      const optional = [each.anyOf, each.oneOf, each.if].flat().filter((it) => it && check(it).length === 0);
      const isOpen = each.if !== undefined && this.verdict(() => check(each.if ?? true)) === undefined;
      const parts = [...this.partsFor(map, each, check), ...optional, ...(isOpen ? [each.then, each.else] : [])];
      for (const part of parts) if (typeof part === 'object') all.add(part);
    }
    return [...all];
  }

  private ofList(list: readonly Tree[], schema: Keywords, path: KeyPath): Violation[] {
    const { prefixItems, items = true, contains, minContains = 1, maxContains } = schema;
    const found = list.flatMap((item, at) => this.violations(item, prefixItems?.[at] ?? items, [...path, at]));
    if (contains === undefined) return found;
    const { guesses } = this;
    const count = list.filter((item) => this.violations(item, contains).length === 0).length;
    const problem = guesses === this.guesses && outside(count, minContains, maxContains, 'matching item');
    const fix = `An item matches if it fits ${JSON.stringify(contains).slice(0, 300)}.`;
    return problem ? [...found, { kind: 'other', path, problem, fix }] : found;
  }
}

/** If only one form has the value's type, that form was meant, and its violations say more than the choice does. */
function noForm(forms: readonly Violation[][], path: KeyPath): Violation[] {
  const ofType = forms.filter((form) => !form.some((it) => it.kind === 'type' && it.path.length === path.length));
  if (ofType.length === 1) return ofType.flat();
  const reasons = (ofType.length > 0 ? ofType : forms).flatMap((form) =>
    form.slice(0, 1).map((it) => `${formatPath(it.path.slice(path.length)) || 'it'} ${it.problem}`),
  );
  const fix = `Mend one of these: ${[...new Set(reasons)].slice(0, 5).join('; ')}.`;
  return [{ kind: 'other', path, problem: 'must have one of the forms that the schema allows', fix }];
}

function holdsUndecided(value: Tree): boolean {
  return isMap(value) || Array.isArray(value) ? Object.values(value).some(holdsUndecided) : isUndecided(value);
}
