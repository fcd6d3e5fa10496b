// The operator and Terraform's Helm provider write values with sigs.k8s.io/yaml, which reads its own JSON as YAML. The
// operator's limits come from reading its source, and have not been observed on a running operator.
import { formatPath, isMap, type Tree, type TreeMap } from '../../values/json';
import { hexCode } from '../../values/text';
import type { Problem } from '../validation/findings';
import type { ValuesWriter } from './profile';

export const OPERATOR_WRITER: ValuesWriter = {
  name: 'the operator',
  refusedCharacters: /[\x7f-\x9f\ufffe\uffff]/,
  refusedKey: '<<',
};

/** Caches the last writer that accepted each tree, because many addons share one tree. */
const WRITABLE = new WeakMap<TreeMap, ValuesWriter>();

// YAML's limit for a key on one line with its colon.
const MAX_JSON_KEY = 1024;

interface Unwritable {
  readonly path: (string | number)[];
  readonly what: string;
}

/** The first thing in the values that the writer would refuse or change. */
export function unwritableText(tree: TreeMap, label: string, writer: ValuesWriter | undefined): Problem | undefined {
  if (!writer || WRITABLE.get(tree) === writer) return undefined;
  const found = findUnwritable(tree, writer);
  if (!found) return void WRITABLE.set(tree, writer);
  const place = found.path.length > 0 ? ` at ${formatPath(found.path)}` : '';
  return {
    message: `${label} has ${found.what}${place}, which ${writer.name} cannot pass on.`,
    fix: 'Remove or encode it, or install the addon under an ArgoCdTarget.',
  };
}

function findUnwritable(value: Tree | undefined, writer: ValuesWriter): Unwritable | undefined {
  if (typeof value === 'string') {
    const character = writer.refusedCharacters.exec(value)?.[0];
    return character === undefined ? undefined : { path: [], what: `the character U+${hexCode(character)}` };
  }
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const found = findUnwritable(value[index], writer);
      if (found) return { ...found, path: [index, ...found.path] };
    }
  } else if (isMap(value)) {
    for (const key of Object.keys(value)) {
      const what = findUnwritableInKey(key, writer);
      if (what) return { path: [], what };
      const found = findUnwritable(value[key], writer);
      if (found) return { ...found, path: [key, ...found.path] };
    }
  }
  return undefined;
}

function findUnwritableInKey(key: string, writer: ValuesWriter): string | undefined {
  if (key === writer.refusedKey) return `the key "${key}"`;
  if (key.includes('\x85')) return 'the character U+0085';
  // An escape takes six characters at most.
  if (key.length * 6 + 2 > MAX_JSON_KEY) {
    const json = JSON.stringify(key).replace(/[<>&\u2028\u2029]/g, '\\u0000');
    if ([...json].length > MAX_JSON_KEY) return `a key of more than ${MAX_JSON_KEY} characters as JSON`;
  }
  return findUnwritable(key, writer)?.what;
}
