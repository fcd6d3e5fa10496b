// Finds out whether a chart runs a `lookup` that matters. `helm template` gives every `lookup` an empty result without
// a word, so a copy of the chart is rendered in which such a call fails, and says what it looked for.
import { titleOf } from '../kubernetes/kinds';
import { textAt, textsIn } from '../values/json';
import type { Installation, Rendering } from './rendering';

const HELPER = 'keelson.lookup';
const MARK = /keelson-lookup<([^|>]*)\|([^|>]*)\|([^|>]*)>/;
const TEMPLATE_PATH = /[\w.-]+\/(?:charts\/[\w.-]+\/)*templates\/[^\s:)]+/;

const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/.source;
const ACTION = new RegExp(String.raw`\{\{-?\s*/\*.*?\*/|\{\{(?:[^"\x60}]|${STRING}|\}(?!\}))*\}\}`, 'gs');
const TOKEN = new RegExp(String.raw`${STRING}|/\*.*?\*/|(?<![\w.$])lookup(?=\s)|[()|]|(?:\s-)?\}\}`, 'gs');

/**
 * The objects that the chart may look up, as KIND/NAME. It reads its own only to keep what they hold, such as a
 * password, and a second rendering shows whether that changes.
 */
export function ownObjects({ objects }: Rendering): string[] {
  return [...new Set(objects.map(({ object }) => `${textAt(object, 'kind')}/${textAt(object, 'metadata', 'name')}`))];
}

/**
 * The text of a file to add to the chart's templates. A name that starts with the release's is that of an object which
 * the chart makes under other values, unless the values give that name.
 */
export function probeHelper(own: readonly string[], { releaseName, values }: Installation): string {
  const list = (items: readonly string[]): string => `(list ${items.map((each) => JSON.stringify(each)).join(' ')})`;
  const prefix = `${releaseName}-`;
  const given = textsIn(values).filter((text) => text.startsWith(prefix) && /^[\w.-]+$/.test(text));
  const isDerived = `(and (hasPrefix ${JSON.stringify(prefix)} $name) (not (has $name ${list(given)})))`;
  return `{{- define "${HELPER}" }}{{ $name := toString (index . 3) }}
    {{- if not (or (has (printf "%v/%v" (index . 1) $name) ${list(own)}) ${isDerived}) }}
    {{ fail (printf "keelson-lookup<%v|%v|%v>" (index . 1) (index . 2) (index . 3)) }}{{ end }}{}{{ end }}`;
}

/** Whether the template makes no object, and only stops an install that it finds unsafe. */
export function isGuard(path: string, text: string): boolean {
  return !/\/_[^/]*$/.test(path) && /\bfail\b/.test(text) && !/\bkind"?:/.test(text);
}

/** Passes each `lookup` in a template to the helper. */
export function withProbes(template: string): string {
  return template.replace(ACTION, (action) => {
    let depth = 0;
    /** The depth of parentheses at each call whose arguments have not ended yet. */
    const calls: number[] = [];
    return action.replace(TOKEN, (token) => {
      if (token === 'lookup') {
        calls.push(depth);
        return `(include "${HELPER}" (list`;
      }
      const endsCall = calls.at(-1) === depth && /^[)|]|^(\s-)?\}\}/.test(token);
      if (endsCall) calls.pop();
      depth += Number(token === '(') - Number(token === ')');
      return endsCall ? `) | fromJson)${token}` : token;
    });
  });
}

/** The call at which the copy has failed. If the chart itself fails, only a call in that very template counts. */
export function lookupIn(probe: Rendering, { failure }: Rendering): { source: string; title: string } | undefined {
  const [, kind, namespace, name] = MARK.exec(probe.failure ?? '') ?? [];
  const source = TEMPLATE_PATH.exec(probe.failure ?? '')?.[0];
  if (kind === undefined || source === undefined || failure?.includes(source) === false) return undefined;
  return { source, title: name ? titleOf({ kind, metadata: { name, namespace } }) : `every ${kind}` };
}
