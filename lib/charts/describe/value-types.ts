// The types that a value may have where no schema names them: that of its default, and those that the templates allow.
import type { Json } from '../../values/json';
import type { ValueShape, ValueType } from '../facts';
import type { Use } from './flow';
import { nameOfType } from './schema-place';

export interface TypeEvidence {
  readonly path: readonly string[];
  readonly defaults: readonly Json[];
  /** The values that comments give it. */
  readonly examples: readonly Json[];
  readonly uses: ReadonlySet<Use>;
  /** Whether the templates read keys of it by name. */
  readonly hasFields: boolean;
}

type Types = Pick<ValueShape, 'types' | 'textLike'>;

export const ALL_TYPES: readonly ValueType[] = ['array', 'boolean', 'number', 'object', 'string'];

/** Keys whose values Kubernetes or the program commonly takes both as a number and as text. */
const QUANTITY =
  /(cpu|memory|storage|size|available|surge|timeout|interval|period|duration|retention|ttl|maxAge|sizeLimit|mode)$/i;
const PORT_OR_NAME = /((target|service)Port|(httpGet|tcpSocket)\.port)$/;
/** Keys that sound like a switch, which a chart may leave empty to mean that it is not set. */
const SWITCH = /(^|\.)(is|use|allow|auto|skip|create|enable|disable)[^.]*$|(enabled|debug|verify|insecure)$/i;
/** Keys whose values are text, although their default is empty. */
const TEXT =
  /(name(space)?|override|class|secret|claim|configmap|key|path|dir|file|url|host|domain|ip|address|endpoint|registry|repository|image|digest|sha|policy|type|label|prefix|suffix|scheme|region|ca|cert|crt)s?$/i;

export function typesOf(evidence: TypeEvidence): Types {
  const { path, defaults, examples, uses, hasFields } = evidence;
  const given = defaults.filter((value) => value !== null);
  if (given.length === 0) return withoutDefault(evidence);
  const types = new Set([...given, ...examples].map(nameOfType));
  if (hasFields) types.add('object');
  if (uses.has('joined')) types.add('array');
  let textLike: Types['textLike'];
  for (const value of given) {
    const more = alternatives(value, path.join('.'), uses);
    if (!types.has('string')) textLike = more.textLike;
    for (const type of more.types ?? []) types.add(type);
  }
  const asked = ALL_TYPES.filter((type) => uses.has(`is ${type}`));
  for (const type of asked) types.add(type);
  if (asked.includes('string') && typeof given[0] !== 'object') textLike = undefined;
  return { types: ALL_TYPES.filter((type) => types.has(type)), textLike };
}

function withoutDefault({ path, examples, uses, hasFields }: TypeEvidence): Types {
  if (ALL_TYPES.some((type) => uses.has(`is ${type}`))) return {};
  if (hasFields) return uses.size === 0 || isOnlyTested(uses) ? { types: ['object'] } : {};
  const isSwitch = examples.some((it) => typeof it === 'boolean') || /^(enabled?|create)$/.test(path.at(-1) ?? '');
  return isSwitch && isOnlyTested(uses) ? { types: ['boolean'] } : {};
}

function isOnlyTested(uses: ReadonlySet<Use>): boolean {
  return uses.size === 1 && uses.has('tested');
}

/** What may stand in for a default. */
function alternatives(value: Json, path: string, uses: ReadonlySet<Use>): Types {
  const has = (...some: Use[]): boolean => some.some((use) => uses.has(use));
  const textIf = (holds: boolean, textLike?: Types['textLike']): Types =>
    holds ? { types: ['string'], textLike } : {};
  // Any text is true in a condition, and YAML keeps the quotes. Elsewhere, `false` and `'false'` give the same.
  const isOnlyText = has('quoted') && !has('tested', 'whole');
  if (typeof value === 'boolean') {
    // Some charts write `false` for text that is not set.
    const isUnsetText = !value && has('tested') && has('printed', 'quoted') && TEXT.test(path) && !SWITCH.test(path);
    return isUnsetText || has('compared with text', 'tpl') ? { types: ['string'] } : textIf(isOnlyText, 'boolean');
  }
  if (typeof value === 'number') {
    if (PORT_OR_NAME.test(path) || has('compared with text')) return { types: ['string'] };
    const isPort = /port$|ports\.[^.]*$/i.test(path) && !has('whole');
    return textIf(isPort || isOnlyText || has('tpl') || QUANTITY.test(path), 'number');
  }
  if (typeof value === 'string') return { types: besideText(value, path, uses) };
  const other = Array.isArray(value) ? 'object' : 'array';
  // A template that asks for the type of the default has a branch for something else.
  if (uses.has(`is ${nameOfType(value) as ValueType}`)) return { types: [other, 'string'] };
  const isEmpty = Object.keys(value ?? {}).length === 0;
  const loopsAsOther = other === 'array' && isEmpty && has('looped over') && !has('looped over with keys');
  const text = textIf(has('is string', 'tpl') || (isEmpty && has('printed') && !has('whole')), 'yaml');
  return { ...text, types: [...(text.types ?? []), ...(loopsAsOther ? ([other] as const) : [])] };
}

function besideText(text: string, path: string, uses: ReadonlySet<Use>): ValueType[] {
  const isFree = text === '' && !TEXT.test(path);
  const isNumber =
    /^-?[\d.]+([kKMGT]i?|%)?$/.test(text) || /cpu$/i.test(path) || /(port|tag|version|id|password)$/i.test(path);
  // `0` is a duration too, and switches many things off.
  const isDuration = /^(\d+(ms|[smhdwy]))+$/.test(text);
  const isStructure = uses.has('whole') || uses.has('looped over') || uses.has('looped over with keys');
  const mayBeSwitch = SWITCH.test(path) || uses.has('compared with text') || isOnlyTested(uses);
  const isOnlyQuoted = uses.has('quoted') && uses.size === 1;
  const allowed: Partial<Record<ValueType, boolean>> = {
    boolean: (isFree && mayBeSwitch) || /^(true|false|-|auto|on|off|yes|no)$/i.test(text),
    number: isFree || isNumber || isDuration || isOnlyQuoted || uses.has('converted to a number'),
    array: uses.has('is string') || (isFree && isStructure),
    object: uses.has('is string') || (isFree && isStructure),
  };
  return ALL_TYPES.filter((type) => allowed[type]);
}
