// Checks a pruned value against the keywords of its schema. No message repeats a value, since it could be a secret.
import { repeats } from '../../../values/collections';
import { compareText, getKey, getPath, isMap, same, type KeyPath, type Tree, type TreeMap } from '../../../values/json';
import { isUndecided, isUnknown } from '../../../values/unknown';
import { TYPE_NOUNS, type ObjectViolation } from '../../violation';
import { textFormat } from './formats';
import { matches } from './patterns';
import { fieldOf, holdsToken, type Schema } from './schema';
import { doubted, offer, slipFor } from './unknown-names';

/** A value in an object, with its schema. */
export interface Site {
  readonly value: Tree;
  readonly schema: Schema;
  readonly path: KeyPath;
}

const NOUNS: Readonly<Record<string, string>> = {
  ...TYPE_NOUNS,
  'int-or-string': 'a whole number or text',
};

/** Walks a value, and collects what is wrong with it and what is left to check. */
export class Constraints {
  readonly violations: ObjectViolation[] = [];
  /** The values that have CEL rules. */
  readonly ruled: Site[] = [];
  /** The Kubernetes objects within the value. */
  readonly embedded: Site[] = [];
  /** Set by the violations after which the API server runs no CEL rule. */
  stopsRules = false;

  /** Where the walk is. It changes in place, since a copy for each value would take most of the time. */
  private readonly path: (string | number)[];

  /** @param release Set if the schema is keelson's own copy. */
  constructor(
    start: KeyPath,
    private readonly release?: string,
  ) {
    this.path = [...start];
  }

  check(value: Tree, schema: Schema): this {
    if (isUndecided(value) || !((value === null && schema.nullable) || this.hasType(value, schema))) return this;
    if (schema.rules.length > 0 && value !== null) this.ruled.push({ value, schema, path: [...this.path] });
    if (schema.enum.length > 0) this.checkEnum(value, schema);
    if (typeof value === 'string') this.checkText(value, schema);
    else if (typeof value === 'number') this.checkNumber(value, schema);
    else if (Array.isArray(value)) this.checkList(value, schema);
    else if (isMap(value)) this.checkMap(value, schema);
    if (value === null) return this;
    for (const part of schema.allOf) this.check(value, part);
    if (schema.anyOf.length + schema.oneOf.length > 0 || schema.not) this.checkChoices(value, schema);
    return this;
  }

  private checkAt(step: string | number, value: Tree, schema: Schema): void {
    this.path.push(step);
    this.check(value, schema);
    this.path.pop();
  }

  private refuse(problem: string, fix = 'Change it to fit.', ...steps: KeyPath): void {
    this.violations.push({ check: 'crd-schema', path: [...this.path, ...steps], problem, fix });
  }

  private stop(problem: string, fix?: string, ...steps: KeyPath): void {
    this.stopsRules = true;
    this.refuse(problem, fix, ...steps);
  }

  private amendLast(change: (violation: ObjectViolation) => ObjectViolation): void {
    this.violations.push(...this.violations.splice(-1).map(change));
  }

  private hasType(value: Tree, { type = '', format = '' }: Schema): boolean {
    const actual = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
    if (type === actual || !Object.hasOwn(NOUNS, type)) return true;
    if (type === 'int-or-string' && actual === 'string') return true;
    if (type.startsWith('int') && Number.isInteger(value) && Math.abs(value as number) <= 2 ** 63) return true;
    const quoting = type === 'string' && ['number', 'boolean'].includes(actual) && 'Put it in quotes.';
    const unquoting = typeof value === 'string' && /^(-?[\d.]+|true|false)$/.test(value) && 'Remove its quotes.';
    const fix = quoting || (!['object', 'array'].includes(type) && unquoting) || 'Give it a value of that type.';
    this.stop(`must be ${NOUNS[type]}, but is ${NOUNS[actual] ?? actual}`, fix);
    // The server stores a list in place of text that has a format, though no controller can read it.
    if (type === 'string' && actual === 'array' && textFormat(format))
      this.amendLast((last) => ({ ...last, severity: 'warning' }));
    return false;
  }

  private checkEnum(value: Tree, schema: Schema): void {
    if (schema.enum.some((allowed) => same(allowed, value)) || holdsToken(value)) return;
    const names = schema.enum.map((item) => (typeof item === 'string' && item ? item : JSON.stringify(item)));
    const word = typeof value === 'string' ? value : '';
    this.stop('is not one of the allowed values', offer(word, names));
    const { release } = this;
    if (release && value !== '' && !slipFor(word, names)) this.amendLast((last) => doubted(last, release));
  }

  private checkSize(size: () => number, noun: string, least: Tree | undefined, most: Tree | undefined): void {
    const count = (limit: number): string => `${limit} ${noun}${limit === 1 ? '' : 's'}`;
    if (typeof least === 'number' && size() < least) this.refuse(`must have at least ${count(least)}`);
    if (typeof most === 'number' && size() > most) this.stop(`must have at most ${count(most)}`, 'Shorten it.');
  }

  private checkText(text: string, { source, pattern, format }: Schema): void {
    this.checkSize(() => [...text].length, 'character', source.minLength, source.maxLength);
    if (pattern !== undefined && matches(pattern, text) === false) this.refuse(`must match ${pattern}`);
    const known = format === undefined ? undefined : textFormat(format);
    if (known?.test(text) === false) this.stop(`must be ${known.expected}`);
  }

  private checkNumber(value: number, { source }: Schema): void {
    const { minimum, maximum, multipleOf } = source;
    const [above, below] = [source.exclusiveMinimum === true, source.exclusiveMaximum === true];
    // For a whole number, the server cuts the fraction off each bound.
    const read = (bound: Tree | undefined): number =>
      typeof bound !== 'number' ? NaN : Number.isInteger(value) ? Math.trunc(bound) : bound;
    if (above ? value <= read(minimum) : value < read(minimum))
      this.refuse(`must be ${above ? 'above' : 'at least'} ${minimum}`);
    if (below ? value >= read(maximum) : value > read(maximum))
      this.refuse(`must be ${below ? 'below' : 'at most'} ${maximum}`);
    const times = value / read(multipleOf);
    if (Math.abs(times - Math.round(times)) > 1e-9 * Math.abs(times))
      this.refuse(`must be a multiple of ${multipleOf}`);
  }

  private checkList(list: Tree[], { source, items, listType, listKeys }: Schema): void {
    this.checkSize(() => list.length, 'item', source.minItems, source.maxItems);
    if (items) list.forEach((item, index) => this.checkAt(index, item, items));
    const isSet = listType === 'set';
    if (list.length < 2 || !(isSet || (listType === 'map' && listKeys.length > 0))) return;
    const known = list
      .map((item, index) => ({
        index,
        id: isSet || !isMap(item) ? item : listKeys.map((key) => getPath(item, key) ?? null),
      }))
      .filter(({ id }) => !holdsToken(id));
    for (const [{ index }, first] of repeats(known, ({ id }) => JSON.stringify(id, sortKeys))) {
      const problem = isSet ? 'repeats' : `has the same ${listKeys.join(' and ')} as`;
      this.refuse(`${problem} item ${first.index}`, 'Remove or change one of them.', index);
    }
  }

  private checkMap(map: TreeMap, schema: Schema): void {
    const keys = Object.keys(map);
    if (schema.embedded && this.path.length > 0) this.embedded.push({ value: map, schema, path: [...this.path] });
    this.checkSize(() => keys.length, 'key', schema.source.minProperties, schema.source.maxProperties);
    for (const key of schema.required) {
      if (getKey(map, key) === undefined && !keys.some(isUnknown)) this.stop('is required', 'Set it.', key);
    }
    for (const key of keys) {
      const field = fieldOf(schema, key);
      if (field) this.checkAt(key, map[key] as Tree, field);
    }
  }

  private checkChoices(value: Tree, { anyOf, oneOf, not }: Schema): void {
    const fits = (schema: Schema): boolean => new Constraints([]).check(value, schema).violations.length === 0;
    const fix = (choices: readonly Schema[]): string => {
      const fields = choices.map(({ source, required }) => Object.keys(source).length === 1 && required.join(' with '));
      if (fields.every(Boolean)) return `The choices are: ${fields.join(', ')}.`;
      return `Make it fit one of ${JSON.stringify(choices.map(({ source }) => source)).slice(0, 300)}.`;
    };
    if (anyOf.length > 0 && !anyOf.some(fits)) this.refuse('must have one of the allowed forms', fix(anyOf));
    // A token fits every choice, so it would seem to fit too many.
    const fitting = oneOf.filter(fits).length;
    if (oneOf.length > 0 && (fitting === 0 || (fitting > 1 && !holdsToken(value)))) {
      this.refuse('must have exactly one of the allowed forms', fix(oneOf));
    }
    if (not && fits(not) && !holdsToken(value)) {
      this.refuse('has a form that is forbidden', `It must not fit ${JSON.stringify(not.source).slice(0, 300)}.`);
    }
  }
}

function sortKeys(_key: string, value: Tree): Tree {
  return isMap(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b))) : value;
}
