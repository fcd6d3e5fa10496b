// The Go templates of an ApplicationSet. Their data is a map, and Argo CD adds a few functions to sprig's.
import { catching } from '../catch-error';
import type { Json, JsonMap } from '../json';
import { parseDocuments, YamlError } from '../yaml/reader';
import { toYaml } from '../yaml/writer';
import { fromBytes, toBytes } from './bytes';
import { fail } from './errors';
import { findFunction } from './functions';
import { execute } from './interpreter';
import { resetMeter } from './limits';
import { fromJson, func, type Func, type Value } from './model';
import { parse } from './parser';

/** A name as Argo CD makes it fit for an object. */
export function normalized(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z\d.]/g, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');
}

function yamlOf(value: Value): string {
  const json = findFunction('toRawJson').run(value) as string;
  return toBytes(toYaml(JSON.parse(fromBytes(json)) as Json).replace(/\n$/, ''));
}

function fromYaml(text: string, empty: Json): Value {
  const documents = catching(YamlError)(() => parseDocuments(fromBytes(text)));
  if (documents instanceof YamlError) fail('the text is not valid YAML');
  return fromJson(documents[0]?.value ?? empty, true);
}

const ADDED = new Map<string, Func>([
  ['normalize', func('s', (name) => normalized(fromBytes(name)))],
  ['toYaml', func('a', yamlOf)],
  ['fromYaml', func('s', (text) => fromYaml(text, {}))],
  ['fromYamlArray', func('s', (text) => fromYaml(text, []))],
]);

/** @param options The ApplicationSet's `goTemplateOptions`. */
export function renderSetTemplate(text: string, parameters: JsonMap, options: readonly string[]): string {
  if (!text.includes('{{')) return text;
  resetMeter();
  const program = parse(text, (name) => ADDED.get(name) ?? findFunction(name));
  return fromBytes(execute(program, fromJson(parameters, true), options.at(-1) === 'missingkey=error'));
}
