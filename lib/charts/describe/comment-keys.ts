// The keys that a values.yaml has only as comments, such as `# storageClass: fast`.
import { unlessThrows } from '../../values/catch-error';
import { remember } from '../../values/collections';
import type { Json } from '../../values/json';
import { parseValues } from '../../values/yaml/reader';

export class Commented {
  readonly keys = new Map<string, Commented>();
  /** The values that the comments give the key. A list or a map stands here without its contents. */
  readonly examples: Json[] = [];
  /** Whether a comment holds the key. If not, it only leads to one that does. */
  isComment = false;
}

const LINE = /^( *)(#+ ?)?( *)(?:(- )|["']?([\w][\w./-]*)["']?:(?: +(.*))?$)/;
/** Words that start a remark, and not a line of YAML. */
const REMARK = /^(refs?|see|examples?|e\.?g\.?|i\.e\.?|notes?|default|docs?|[A-Z][a-z]+|NOTE|TODO|WARNING|DEPRECATED)$/;

interface Open {
  readonly indent: number;
  readonly node: Commented;
  /** Whether lines below can belong to it: it has no value, or an empty one. */
  readonly isEmpty: boolean;
}

export function commentedKeys(text: string): Commented {
  const root = new Commented();
  // The keys that enclose the current line. Comments never close a real key, since they may start in any column.
  let real: Open[] = [];
  let all: Open[] = [];
  for (const line of text.split(/\r?\n/)) {
    const [matched, before = '', hash, after = '', dash, key, rest = ''] = LINE.exec(line.trimEnd()) ?? [];
    const value = rest.replace(/(^| +)#.*/, '');
    const isComment = hash !== undefined;
    if (!matched || (isComment && key && (REMARK.test(key) || /^[^"'[{]\S* \S+ \S+ /.test(value)))) continue;
    const indent = before.length + after.length;
    const last = all.at(-1);
    const stack = (isComment ? all : real).filter((open) => open.indent < indent + (dash && open.isEmpty ? 1 : 0));
    const parent = stack.at(-1);
    let node = new Commented();
    if (key === undefined) {
      if (isComment && parent?.isEmpty) parent.node.examples.push([]);
    } else if (parent?.isEmpty !== false) {
      node = remember((parent?.node ?? root).keys, key, () => node);
      if (isComment) {
        node.isComment = true;
        const example = value && unlessThrows(() => parseValues(`a: ${value}`).a);
        if (value && example !== undefined) node.examples.push(example);
        if (last === parent && indent > before.length) parent?.node.examples.push({});
      }
    }
    const isEmpty = key !== undefined && /^(&\S+|\{\}|\[\]|~|null|""|'')?$/.test(value);
    all = [...stack, { indent: indent + (dash ? 1 : 0), node, isEmpty }];
    if (!isComment) real = all;
  }
  return pruned(root);
}

function pruned(node: Commented): Commented {
  for (const [key, inner] of node.keys) {
    if (pruned(inner).keys.size === 0 && !inner.isComment && inner.examples.length === 0) node.keys.delete(key);
  }
  return node;
}
