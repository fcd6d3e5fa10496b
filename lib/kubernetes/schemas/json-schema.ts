// JSON Schema validation with errors in plain words. No message repeats a value, since it could be a secret.
import { Ajv, type ErrorObject } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020';
import { getPath, type Json, type JsonMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { suggest } from '../../values/suggest';
import { isUnknown } from '../../values/unknown';
import type { KeyPath } from '../../values/yaml/reader';
import { TYPE_NOUNS } from '../violation';

export interface Violation {
  readonly keyword: string;
  readonly path: KeyPath;
  /** Continues a sentence that starts with the path. */
  readonly problem: string;
  readonly fix: string;
}

export type Validator = (value: Json) => Violation[];

const re2 = lazy(() => (require('re2js') as typeof import('re2js')).RE2JS);
const DIALECTS = { '7': Ajv, '2020': Ajv2020 };
const CHOICES = ['anyOf', 'oneOf'];

/** Helm matches with Go's engine. */
function regExp(pattern: string): { test(text: string): boolean; toString(): string } {
  const compiled = lazy(() => re2().compile(pattern));
  return { test: (text) => compiled().matcher(text).find(), toString: () => pattern };
}
regExp.code = 're2';

/** If the schema is broken, either this function or the validator that it returns throws. */
export function compileSchema(schema: JsonMap, dialect: '7' | '2020'): Validator {
  const validate = new DIALECTS[dialect]({
    allErrors: true,
    verbose: true,
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    ownProperties: true,
    code: { regExp, optimize: false },
  }).compile(schema);
  return (value) =>
    validate(value) ? [] : withoutRedundant(validate.errors ?? []).map((error) => describe(error, value));
}

/** Keeps a failed `anyOf` or `oneOf` without the errors of its branches, and only one error for a wrong type. */
function withoutRedundant(errors: readonly ErrorObject[]): ErrorObject[] {
  const kept: ErrorObject[] = [];
  for (const error of errors) {
    const isChoice = CHOICES.includes(error.keyword);
    while (isChoice && isBranch(kept.at(-1), error)) kept.pop();
    const last = kept.at(-1);
    const repeats = last?.keyword === 'type' && last.instancePath === error.instancePath;
    const open = isChoice ? isUnknown(JSON.stringify(error.data)) : isUnknown(error.data);
    if (!repeats && !open && error.keyword !== 'if') kept.push(error);
  }
  return kept;
}

function isBranch(error: ErrorObject | undefined, choice: ErrorObject): boolean {
  if (!error || !`${error.instancePath}/`.startsWith(`${choice.instancePath}/`)) return false;
  return error.schemaPath.startsWith(`${choice.schemaPath}/`) || /^#\/(\$defs|definitions)\//.test(error.schemaPath);
}

function pathOf(pointer: string, root: Json): KeyPath {
  let value: Json | undefined = root;
  return pointer
    .split('/')
    .slice(1)
    .map((escaped) => {
      const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
      const parent = value;
      value = Array.isArray(parent) ? parent[Number(key)] : getPath(parent, key);
      return Array.isArray(parent) ? Number(key) : key;
    });
}

function describe({ keyword, instancePath, params, data, schema, message }: ErrorObject, root: Json): Violation {
  const path = pathOf(instancePath, root);
  switch (keyword) {
    case 'required':
      return { keyword, path: [...path, String(params.missingProperty)], problem: 'is required', fix: 'Set it.' };
    case 'additionalProperties':
    case 'unevaluatedProperties': {
      const key = String(params.additionalProperty ?? params.unevaluatedProperty);
      return { keyword: 'additionalProperties', path: [...path, key], problem: 'is not allowed', fix: 'Remove it.' };
    }
    case 'type': {
      const types = [schema].flat().map(String);
      const actual = data === null ? 'null' : Array.isArray(data) ? 'array' : typeof data;
      const noun = (type: string): string => TYPE_NOUNS[type] ?? type;
      const quote = types.includes('string') && ['number', 'boolean'].includes(actual);
      const problem = `must be ${types.map(noun).join(' or ')}, but is ${noun(actual)}`;
      return { keyword, path, problem, fix: quote ? 'Put it in quotes.' : 'Give it a value of that type.' };
    }
    case 'enum': {
      const allowed = [schema].flat().map((item) => (typeof item === 'string' && item ? item : JSON.stringify(item)));
      const fix = suggest(typeof data === 'string' ? data : '', allowed);
      return { keyword, path, problem: 'is not one of the allowed values', fix };
    }
    case 'anyOf':
    case 'oneOf': {
      const problem = `must have ${keyword === 'oneOf' ? 'exactly ' : ''}one of the forms that the schema allows`;
      return { keyword, path, problem, fix: `Make it fit one of ${JSON.stringify(schema).slice(0, 300)}.` };
    }
    default:
      return { keyword, path, problem: message ?? `breaks the rule "${keyword}"`, fix: 'Change it to fit.' };
  }
}
