// Reads what `helm template` prints, as an installer does.
import { isMap, listAt, mapAt, textAt, type Json, type JsonMap } from '../values/json';
import { maskMessage } from '../values/quoting';
import { isGeneratedSecret, MASK, namesASecret } from '../values/secret-heuristics';
import { YamlError } from '../values/yaml/reader';
import type { Installation, RenderedDocument } from './rendering';

const SEPARATOR = /^---[ \t]*(?:#.*)?\r?\n(?:# Source: (.*)\n)?/;
const CONTENT = /^[ \t]*[^\s#]/m;
const MAX_CAUSE = 1000;

/** Leaves out the documents that hold only comments. A file in `crds/` may have several, under one source. */
export function splitDocuments(output: string): RenderedDocument[] {
  const documents: RenderedDocument[] = [];
  let source = '';
  for (let start = 0; start < output.length;) {
    const end = output.indexOf('\n---', start) + 1 || output.length;
    const piece = output.slice(start, end);
    const [head = '', named] = SEPARATOR.exec(piece) ?? [];
    const text = piece.slice(head.length);
    source = named ?? source;
    if (CONTENT.test(text)) documents.push({ source, text });
    start = end;
  }
  return documents;
}

/** Whether the text shows, without being parsed, that it is one object and no List. */
export function isOneObject(text: string): boolean {
  const has = (key: string): boolean => text.startsWith(key) || text.includes(`\n${key}`);
  return has('apiVersion: ') && has('kind: ') && !has('items:');
}

/** The objects of a parsed document. A List stands for its items. Throws a `YamlError` where an installer fails. */
export function objectsIn(value: Json): JsonMap[] {
  if (value === null) return [];
  if (!isMap(value)) throw new YamlError('A document is not a Kubernetes object.', 1);
  const isList = Array.isArray(value.items) || (value.items === null && !value.spec && !value.status);
  if (isList) return listAt(value, 'items').flatMap(objectsIn);
  const missing = ['kind', 'apiVersion'].find((key) => textAt(value, key) === '');
  if (missing) throw new YamlError(`An object has no \`${missing}\`.`, 1);
  return [value];
}

export function mayBeTest(text: string): boolean {
  return text.includes('helm.sh/hook') && /helm\.sh\/hook["']?\s*:[\s"'|>-]*test/i.test(text);
}

/** Whether only `helm test` creates the object. Argo CD prefers its own annotation to Helm's. */
export function isTest(object: JsonMap, installer: Installation['installer']): boolean {
  const annotations = mapAt(object, 'metadata', 'annotations');
  if (installer === 'argocd' && 'argocd.argoproj.io/hook' in annotations) return false;
  const events = textAt(annotations, 'helm.sh/hook').split(',');
  return events.every((event) => /^\s*test(-success)?\s*$/i.test(event));
}

const COMMA = 'a value has a comma, which needs a backslash before it';

/** The cause in Helm's message, without the chain of templates that led to it, and without secrets of the values. */
export function causeIn(stderr: string, values: JsonMap): string {
  const cause = stderr
    .slice(Math.max(0, stderr.search(/^Error: /m)))
    .replace(/^Error: |\s*Use --debug flag.*/g, '')
    .replace(/^.*error calling (?:include|tpl):\s*(?:error during tpl function execution for ".*?": )?/s, '')
    .trim();
  const masked = secretsIn(values, false)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), Buffer.from(secret).toString('base64')])
    .sort((a, b) => b.length - a.length)
    .reduce((text, secret) => text.replaceAll(secret, MASK), cause);
  // Go's YAML reader quotes the start of a value, which no search for the whole value finds.
  const unquoted = masked.replace(/(?<=!!\w+) `[^`]*`/g, '');
  // In `--set`, what follows a comma in a value is taken for a key, and quoted.
  const short = maskMessage(unquoted.replace(/(?<=failed parsing --set[\w-]* data: )key .* has no value.*/s, COMMA));
  return short.length > MAX_CAUSE ? `${short.slice(0, MAX_CAUSE)}...` : short || 'Helm failed without a message.';
}

export function secretsIn(value: Json, isSecret: boolean): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => secretsIn(item, isSecret));
  if (isMap(value)) {
    const holdsOne = (key: string): boolean => namesASecret(key) || /(secrets?|credentials?|stringData)$/i.test(key);
    return Object.entries(value).flatMap(([key, item]) => secretsIn(item, isSecret || holdsOne(key)));
  }
  const text = typeof value === 'boolean' ? '' : textAt(value);
  return text.length >= 4 && (isSecret || isGeneratedSecret(text) || text.includes('PRIVATE KEY')) ? [text] : [];
}
