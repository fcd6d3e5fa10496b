// Masks the secrets in an addon's values, also where its chart copies them into a variable, an argument or a file.
import type { RenderedObject } from '../../../charts/rendering';
import { asStored, isSecret } from '../../../conditions/objects';
import { mapValues } from '../../../values/collections';
import { isMap, mapAt, textAt, valueAt, type Json, type JsonMap } from '../../../values/json';
import { maskMessage } from '../../../values/quoting';
import { isGeneratedSecret, looksLikeToken, MASK, SECRET_NAME } from '../../../values/secret-heuristics';
import type { Change, Content } from '../types';

const NAME = `(?:${SECRET_NAME}|[-_.](?:pass|pwd)|(?:license|encryption|signing|master|routing|service)[-_]?key|authorization|httpHeaderValue\\d*)`;
const SECRET_KEY = new RegExp(`${NAME}s?$|^(?:pass|pwd)$`, 'i');
/** These hold a secret in one chart, and the name of a Secret in another. */
const DOUBTFUL_KEY = /(secret|credentials?|key)$/i;
/** `password: text`, `password = text`, `"password": "text"` and `--password text`. */
const SETTING = new RegExp(
  String.raw`(${NAME}["']?[ \t]*[:=][ \t]*|--[\w.-]*${NAME} +(?!-))("[^"\n]+"|[^\s"].*)`,
  'gi',
);
/** What stands in a secret's place, and is none: a switch, a variable, a file, or the start of a block. */
const NO_SECRET =
  /^["']?(true|false|null|\$\{.*\}|\$\(\w+\)|\$__\w+\{.*\}|\$[A-Z_]+|\{\{.*\}\}|(\/[\w.-]+){2,}|[|>{[][-+\]}]?|)["']?,?$/;
const ADDRESS = /^[a-z\d-]+(\.[a-z\d-]+)+(:\d+)?$|:\/\//;
/** The value of an Authorization header. */
const HEADER = /\b(Bearer|Basic) [\w+/=.~-]{8,}/;
/** What a configuration file holds beside its secrets: a host and a port, a channel, a duration or a mail address. */
const ROUTINE =
  /^([a-z\d.-]+:\d+|[a-z\d-]+(\.[a-z\d-]+)*\.[a-z]+|[#@][\w.-]+|(\d+(ms|[smhdwy]))+|[\w.+-]+@[a-z\d.-]+\.[a-z]+)$/;
const BASE64 = /[A-Za-z\d+/]{8,}={0,2}/g;
const MIN_LENGTH = 4;

/** @param objects What the chart renders from the values. */
export function secretsOf({ real, shown }: Content, objects: readonly RenderedObject[]): string[] {
  const textOf = (each: RenderedObject): string => each.text ?? JSON.stringify(each.object);
  // The text tells most objects from a Secret, which saves parsing them.
  const kept = objects.filter((each) => /kind"?: *["']?Secret\b/.test(textOf(each)) && isSecret(each.object));
  const stored = kept.flatMap(({ object }) => Object.values(mapAt(asStored(object), 'data')));
  const entries = stored.map((data) => decoded(textAt(data)));
  // A Secret also holds names and addresses, but then other objects tend to show them too.
  const goesIntoSecret = (text: string): boolean => {
    if (text.length < 6 || !(stored.includes(text) || entries.some((entry) => entry.includes(text)))) return false;
    if (entries.includes(text) && looksLikeToken(text) && !ADDRESS.test(text)) return true;
    if (!entries.includes(text) && ROUTINE.test(text)) return false;
    return !objects.some((each) => !kept.includes(each) && textOf(each).includes(text));
  };
  const secrets: string[] = [];
  const visit = (value: Json, masked: Json | undefined, key: string): void => {
    if (Array.isArray(value)) value.forEach((item, at) => visit(item, valueAt(masked, [at]), key));
    else if (isMap(value))
      for (const [name, item] of Object.entries(value)) visit(item, valueAt(masked, [name]), keyFor(value, name, key));
    else if (typeof value === 'string' && (value !== masked || holdsSecret(key, value) || goesIntoSecret(value)))
      secrets.push(value);
  };
  visit(real, shown, '');
  return secrets;
}

/** The `value` of a variable, or of `password: { value }`, goes by the name that it is given. */
function keyFor(map: JsonMap, key: string, above: string): string {
  // Grafana keeps a data source's secrets under keys of any name.
  if (above === 'secureJsonData') return 'password';
  return key === 'value' ? textAt(map, 'name') || above : key;
}

function holdsSecret(key: string, text: string): boolean {
  if (text.includes('PRIVATE KEY-----')) return true;
  if (NO_SECRET.test(text) || /^existing/i.test(key)) return false;
  if (SECRET_KEY.test(key) || HEADER.test(text) || isSecretUrl(text)) return true;
  // Hex digits alone are more often a commit or a digest.
  if (!DOUBTFUL_KEY.test(key)) return isGeneratedSecret(text) && !/^[\da-f]+$/.test(text);
  return isGeneratedSecret(text) || (!/key$/i.test(key) && !/^[a-z]+([-.][a-z]+|[-.]v?\d+)*$/.test(text));
}

/** The URL of a webhook is all that it takes to use it, and has a generated word in its path or its query. */
function isSecretUrl(text: string): boolean {
  const [, rest = ''] = /^https?:\/\/[^/\s]+(\/\S*)$/.exec(text) ?? [];
  const isRandom = (word: string): boolean =>
    word.length >= 20 && [/[a-z]/, /[A-Z]/, /\d/].every((kind) => kind.test(word)) && !/[a-z]{7}/.test(word);
  return (
    rest.split(/[^a-z\d]+/i).some(isRandom) ||
    /^https?:\/\/(hooks\.slack\.com|[\w.-]*webhook\.office\.com|discord\.com\/api\/webhooks)\/./.test(text)
  );
}

function decoded(base64: string): string {
  return Buffer.from(base64, 'base64').toString();
}

export interface Mask {
  text(text: string): string;
  change(change: Change): Change;
}

export function maskFor(secrets: Iterable<string>): Mask {
  const whole = new Set(secrets);
  // A chart may indent a secret's lines, escape it for JSON, or put it in a URL.
  const forms = [...whole].flatMap((secret) => {
    const lines = secret.split('\n').map((line) => line.trim());
    const escaped = [
      JSON.stringify(secret).slice(1, -1),
      new URLSearchParams({ secret }).toString().slice('secret='.length),
    ];
    return [secret, ...escaped, ...lines.filter((line) => line.length >= 8)];
  });
  const patterns = [...new Set(forms)]
    .filter(({ length }) => length >= MIN_LENGTH)
    .sort((a, b) => b.length - a.length)
    // A password such as "admin" is masked only as a word of its own, and not in "cluster-admin".
    .map((form) => (/^[a-z]{1,11}$/.test(form) ? `(?<![\\w./-])${form}(?![\\w./-])` : form.replace(/\W/g, '\\$&')));
  const known = new RegExp(patterns.join('|') || '(?!)', 'g');

  const text = (given: string): string =>
    maskMessage(given.replace(known, MASK))
      .replace(BASE64, (word) => (decoded(word).search(known) < 0 ? word : MASK))
      .replace(SETTING, (setting, name: string, value: string) => (NO_SECRET.test(value) ? setting : name + MASK));
  const hide = (value: Json, key: string): Json => {
    if (Array.isArray(value)) return value.map((item) => hide(item, key));
    if (isMap(value)) return mapValues(value, (item, name) => hide(item, keyFor(value, name, key)));
    if (typeof value === 'number') return /password$/i.test(key) ? MASK : value;
    if (typeof value !== 'string') return value;
    return whole.has(value) || holdsSecret(key, value) ? MASK : text(value);
  };
  return {
    text,
    change({ path, before, after, section, summary }) {
      const key = /([\w-]+)"?\]?$/.exec(path.replace(/\.value$/, ''))?.[1] ?? '';
      const [was, is] = [before, after].map((value) => value && hide(value, key));
      return { path: path.replace(known, MASK), before: was, after: is, section: section && text(section), summary };
    },
  };
}
