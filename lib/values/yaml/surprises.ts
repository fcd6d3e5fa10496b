// YAML that Go reads differently from how it looks.
import type { ParsedNode, Scalar } from 'yaml';
import { formatPath, type KeyPath } from '../json';
import { namesASecret } from '../secret-heuristics';
import { resolvePlain, toKey } from './scalars';
import { parseTrees, yaml } from './syntax';

export interface TextSurprise {
  readonly check:
    'bare-insertion' | 'duplicate-key' | 'empty-value' | 'merge-key' | 'second-document' | 'yaml-key' | 'yaml-scalar';
  readonly line: number;
  readonly message: string;
  readonly fix: string;
}

/** @param text Values that are known to parse. */
export function yamlSurprises(text: string): TextSurprise[] {
  const { isMap, isScalar, isSeq } = yaml();
  const [tree] = parseTrees(text, true);
  const found = secondDocument(text);
  const add = (check: TextSurprise['check'], node: ParsedNode, message: string, fix: string): unknown =>
    found.push({ check, line: tree?.lineAt(node.range[0]) ?? 1, message, fix });
  const isPlain = (node: Scalar.Parsed): boolean => node.type === 'PLAIN' && !node.tag;

  const walk = (node: ParsedNode | null, path: KeyPath): void => {
    if (isSeq(node)) node.items.forEach((item, index) => walk(item, [...path, index]));
    if (isScalar(node) && isPlain(node) && path.length > 0) {
      const { source } = node;
      const value = resolvePlain(source);
      if (source === '') {
        const fix = 'Write null if you mean that. Otherwise give it a value, or remove the key.';
        add('empty-value', node, `\`${formatPath(path)}\` is empty, so it is null and deletes the default.`, fix);
      } else if (value !== null && typeof value !== 'string' && !looksLike(source, value)) {
        const read = typeof value === 'bigint' ? Number(value) : value;
        const how = namesASecret(String(path.at(-1)))
          ? 'is not read as it is written'
          : `is written ${source} and read as ${read}`;
        const message = `\`${formatPath(path)}\` ${how}.`;
        add('yaml-scalar', node, message, 'Put it in quotes if it is text. Otherwise write it as it is read.');
      }
    }
    if (!isMap(node)) return;
    const keys = new Set<string>();
    for (const { key, value } of node.items) {
      if (!isScalar(key)) continue;
      const name = (isPlain(key) ? toKey(resolvePlain(key.source)) : undefined) ?? key.source;
      if (name !== key.source) add('yaml-key', key, `The key ${key.source} is read as "${name}".`, 'Put it in quotes.');
      if (name === '<<' && keys.size > 0) {
        add('merge-key', key, 'This merge overwrites the keys that stand before it.', 'Move << to the top of its map.');
      } else if (keys.has(name)) {
        const message = `\`${formatPath([...path, name])}\` is given twice, and the first is dropped whole.`;
        add('duplicate-key', key, message, 'Join the two, or remove one.');
      }
      keys.add(name);
      walk(value, [...path, name]);
    }
  };
  walk(tree?.root ?? null, []);
  return found;
}

/** Whether the value is read as it looks. 1.0 is the usual form of a float, so only further zeros count as lost. */
function looksLike(source: string, value: boolean | bigint | number): boolean {
  if (typeof value === 'boolean') return /^(true|false)$/i.test(source);
  return [String(Number(value)), Number(value).toFixed(1)].includes(source) || /^-?\d\.\d+e[-+]\d+$/.test(source);
}

/** Looks only at the document markers, because a document that is dropped does not have to parse. */
function secondDocument(text: string): TextSurprise[] {
  let [started, ended] = [false, false];
  for (const [index, line] of text.split('\n').entries()) {
    const mark = /^(---|\.\.\.)(\s|$)/.test(line);
    if (mark) [started, ended] = [true, started];
    if (/^\s*(#|$)|^%/.test(mark ? line.slice(3) : line)) continue;
    started = true;
    if (!ended) continue;
    const fix = 'Remove the --- before it, or move it to an AddonValue of its own.';
    return [{ check: 'second-document', line: index + 1, message: 'The second YAML document is dropped.', fix }];
  }
  return [];
}
