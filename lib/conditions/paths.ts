import { remember } from '../values/collections';
import { getKey, isMap, type Json, type JsonMap } from '../values/json';
import { lazy } from '../values/lazy';
import type { Reading } from './types';

const jsonPath = lazy(() => require('json-p3') as typeof import('json-p3'));

type Query = (root: JsonMap) => Json | undefined;

const queries = new Map<string, Query>();

// Limits a path, because parsing takes quadratic time at worst, and json-p3 recurses once for each step.
const MAX_LENGTH = 2000;

/**
 * Returns the first match of a path. A `null` counts as found. Throws if the path cannot be followed.
 * A path that starts with a dot uses the syntax of a values source. Any other path is JSONPath (RFC 9535).
 */
export function readPath(object: JsonMap, path: string): Reading {
  if (path.length > MAX_LENGTH) throw new Error(`it is longer than ${MAX_LENGTH} characters`);
  const query = remember(queries, path, () => (path.startsWith('.') ? sourceQuery(path) : criterionQuery(path)));
  const value = query(object);
  return value === undefined ? { is: 'no field' } : { is: 'found', value };
}

/** Why the operator cannot follow a path, as a sentence. */
export function pathProblem(path: string, syntax: 'criterion' | 'source'): string | undefined {
  if (path.length > MAX_LENGTH) {
    return `The path that starts with ${JSON.stringify(path.slice(0, 40))} must have at most ${MAX_LENGTH} characters.`;
  }
  const subject = `The path ${JSON.stringify(path)}`;
  if (syntax === 'source') {
    if (!path.startsWith('.')) return `${subject} must start with a dot, as in ".data.key".`;
    const steps = sourceSteps(path);
    if (steps.includes(undefined)) return `${subject} has a bracket that is not closed.`;
    const selects = /\[(\*\]|\?|-\d|-?\d*:)/.test(withoutStrings(path));
    return selects ? `${subject} can hold only keys and indexes from 0: no wildcard, filter or slice.` : undefined;
  }
  if (path !== '' && !path.startsWith('$')) return `${subject} must start with "$", as in "$.status.phase".`;
  try {
    remember(queries, path, () => criterionQuery(path));
    return undefined;
  } catch (error) {
    return `${subject} is not valid JSONPath: ${(error as Error).message}.`;
  }
}

function withoutStrings(path: string): string {
  return path.replace(/'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/g, "''");
}

function criterionQuery(path: string): Query {
  const plain = plainQuery(path || '$');
  if (plain) return plain;
  // json-p3 accepts a hyphen in a bare key, but RFC 9535 and the operator do not.
  const hyphenated = /\.([A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*-[\w-]*)/.exec(withoutStrings(path));
  if (hyphenated) throw new Error(`a key with a hyphen needs brackets, as in ['${hyphenated[1]}']`);
  const compiled = jsonPath().compile(path);
  return (root) => compiled.match(root)?.value as Json | undefined;
}

const NAME = String.raw`[A-Za-z_]\w*`;
const TEXT = String.raw`'([\w ./-]*)'`;
const EQUALS = String.raw`@\.(${NAME}) ?== ?${TEXT}`;
const PLAIN_STEP = new RegExp(String.raw`\.(${NAME})|\[${TEXT}\]|\[\?\(${EQUALS}\)\]|\[\?${EQUALS}\]`, 'gy');

/** Handles keys and `[?(@.key=='text')]`, which cover nearly every real path, without loading the JSONPath library. */
function plainQuery(path: string): Query | undefined {
  const matches = [...path.slice(1).matchAll(PLAIN_STEP)];
  if (`$${matches.map(([text]) => text).join('')}` !== path) return undefined;
  const steps = matches.map((match) => match.slice(1).filter((group) => group !== undefined) as [string, string?]);
  const follow = (node: Json | undefined, depth: number): Json | undefined => {
    const step = steps[depth];
    if (!step) return node;
    if (typeof node !== 'object' || node === null) return undefined;
    const [key, text] = step;
    if (text === undefined) return Array.isArray(node) ? undefined : follow(getKey(node, key), depth + 1);
    for (const item of Object.values(node)) {
      const found = isMap(item) && getKey(item, key) === text ? follow(item, depth + 1) : undefined;
      if (found !== undefined) return found;
    }
    return undefined;
  };
  return (root) => follow(root, 0);
}

function sourceQuery(path: string): Query {
  const steps = sourceSteps(path);
  return (root) => {
    let node: Json | undefined = root;
    for (const step of steps) {
      if (node === undefined) break;
      if (step === undefined) throw new Error('a bracket is not closed');
      if (!Array.isArray(node)) node = isMap(node) ? getKey(node, step) : undefined;
      else if (/^[+-]?\d+$/.test(step)) node = node[Number(step)];
      else throw new Error(`a list needs an index, and ${JSON.stringify(step)} is not one`);
    }
    return node;
  };
}

/** The keys and indexes of a source's path. The last is `undefined` if its bracket is not closed. */
function sourceSteps(path: string): (string | undefined)[] {
  const steps: (string | undefined)[] = [];
  let rest = path.slice(1);
  while (rest !== '') {
    const bracketed = rest.startsWith('[');
    const end = bracketed ? afterBracket(rest) : rest.search(/[.[]|$/);
    if (end === undefined) return [...steps, undefined];
    steps.push(bracketed ? rest.slice(1, end - 1).replace(/^["']+|["']+$/g, '') : rest.slice(0, end));
    rest = rest.slice(end).replace(/^\./, '');
  }
  return steps;
}

function afterBracket(text: string): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"]*"?|'[^']*'?|[[\]]/g)) {
    if (token === '[') depth++;
    else if (token === ']' && --depth === 0) return index + 1;
  }
  return undefined;
}
