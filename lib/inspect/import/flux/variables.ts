// Replaces `${NAME}` as Flux does after a build. A variable whose value is secret or unknown is left for Flux.
import { SUBSTITUTE } from '../../../kubernetes/flux';
import { isEncrypted } from '../../../kubernetes/sops';
import { unlessThrows } from '../../../values/catch-error';
import { isMap, listAt, mapAt, textAt, type Json, type JsonMap } from '../../../values/json';
import { merge } from '../../../values/merge';
import { parseValues } from '../../../values/yaml/reader';
import { refuse } from '../refusal';

export interface Variables {
  /** The value is `undefined` if only the cluster has it. */
  readonly values: ReadonlyMap<string, string | undefined>;
  /** Whether the cluster may have further ones. */
  readonly isOpen: boolean;
  /** The objects that hold those which only the cluster has. */
  readonly holders: readonly { kind: string; name: string; optional?: true }[];
  /** Set if a holder that is not in the checkout could override values that are. */
  readonly doubt?: string;
}

const USE = /\$\$|\$\{(\w+)((?:[^{}]|\$\{[^{}]*\})*)\}/g;
/** Flux replaces in YAML, so text that needs no quotes there can become a number, a flag or a list. */
const NEEDS_QUOTES = /^[\s,[\]{}#&*!|>'"%@`]|^[-?:](\s|$)|\n|:(\s|$)| #|\s$/;

/** @param find Gives a ConfigMap or a Secret of the checkout. */
export function variablesOf(
  kustomization: JsonMap,
  find: (kind: string, name: string) => JsonMap | undefined,
): Variables {
  const values = new Map<string, string | undefined>();
  const holders: Variables['holders'][number][] = [];
  let isOpen = false;
  let doubt: string | undefined;
  for (const ref of listAt(kustomization, 'spec', 'postBuild', 'substituteFrom')) {
    const [kind, name] = [textAt(ref, 'kind'), textAt(ref, 'name')];
    const holder = find(kind, name);
    const isPlain = holder && kind === 'ConfigMap' && !isEncrypted(holder);
    isOpen ||= !holder;
    if (!holder && [...values.values()].some((value) => value !== undefined))
      doubt = `The variables of ConfigMaps are written as their values. Make sure that the ${kind} ${name}, which is not in the checkout, overrides none of them.`;
    if (!isPlain) holders.push({ kind, name, ...(mapAt(ref).optional === true && { optional: true }) });
    for (const [key, value] of Object.entries({ ...mapAt(holder, 'data'), ...mapAt(holder, 'stringData') }))
      values.set(key, isPlain ? textAt(value) : undefined);
  }
  for (const [key, value] of Object.entries(mapAt(kustomization, 'spec', 'postBuild', 'substitute')))
    values.set(key, textAt(value));
  return { values, isOpen, holders, doubt };
}

/**
 * If a variable is left, the object gets the annotation that has Flux replace it.
 * @param mayNest Whether a `${NAME}` within a variable's value is one that was left in the Kustomization itself.
 */
export function substitute(object: JsonMap, { values, isOpen }: Variables, mayNest: boolean): JsonMap {
  const isOff = ['labels', 'annotations'].some((key) => textAt(object, 'metadata', key, SUBSTITUTE) === 'disabled');
  if (isOff || isEncrypted(object) || (values.size === 0 && !isOpen)) return object;
  let isLeft = false;
  const replace = (text: string, keepsEscapes: boolean): string =>
    text.replace(USE, (use, name: string | undefined, operation: string) => {
      if (name === undefined) return keepsEscapes ? use : '$';
      const value = values.has(name) ? values.get(name)?.replaceAll('\n', '') : isOpen ? undefined : '';
      isLeft ||= value === undefined || (mayNest && value.includes('${'));
      if (value === undefined) return `\${${name}${replace(operation, true)}}`;
      const [, fallback] = /^(?::=|:-|=)(.*)$/s.exec(operation) ?? [];
      return fallback === undefined ? operate(value, operation, use) : value || replace(fallback, keepsEscapes);
    });
  const visit = (value: Json, keepsEscapes: boolean): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item, keepsEscapes));
    if (isMap(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [replace(key, keepsEscapes), visit(item, keepsEscapes)]),
      );
    if (typeof value !== 'string') return value;
    const text = replace(value, keepsEscapes);
    if (text === value || NEEDS_QUOTES.test(value) || text.includes('${')) return text;
    const parsed = unlessThrows(() => parseValues(`value: ${text}`));
    return parsed ? (parsed.value ?? null) : text;
  };
  const whole = visit(object, false) as JsonMap;
  return isLeft
    ? merge(visit(object, true) as JsonMap, { metadata: { annotations: { [SUBSTITUTE]: 'enabled' } } })
    : whole;
}

function operate(value: string, operation: string, use: string): string {
  if (operation === '') return value;
  const [, all, from, to = ''] = /^\/(\/)?([^#%/\\$][^/\\$]*)\/([^\\$]*)$/.exec(operation) ?? [];
  if (from === undefined || value.includes('${')) refuse(`keelson cannot work out ${use}`);
  return all ? value.replaceAll(from, () => to) : value.replace(from, () => to);
}
