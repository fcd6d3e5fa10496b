import { catching } from '../../values/catch-error';
import { append } from '../../values/collections';
import type { Json } from '../../values/json';
import { parseDocuments, YamlError, type KeyPath } from '../../values/yaml/reader';

/** Finds the line of a key, counted from 1. Returns `undefined` if the line is not known. */
export type KeyLines = (path: KeyPath, value: Json) => number | undefined;

export function yamlLines(text: string): KeyLines {
  const documents = catching(YamlError)(() => parseDocuments(text));
  return (path) => (documents instanceof YamlError ? undefined : documents[0]?.lineOf(path));
}

const KEY_LINE = /^( *)(?:"([^"]*)"|'([^']*)'|([^\s#:{"'][^:]*)):(?:\s+(.*))?$/;

/** Goes by indentation, because a template is not YAML. A key that an action prints gets the line of its parent. */
export function templateLines(text: string): KeyLines {
  if (!text.includes('{{')) return yamlLines(text);
  const written = new Map<string, { line: number; rest: string }[]>();
  const open: { indent: number; key: string }[] = [];
  text.split('\n').forEach((content, index) => {
    const [, spaces, double, single, plain, rest = ''] = KEY_LINE.exec(content.trimEnd()) ?? [];
    if (spaces === undefined) return;
    // A list item may have the same indentation as its parent key.
    const indent = spaces.length + (plain?.startsWith('- ') ? 1 : 0);
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    open.push({ indent, key: double ?? single ?? plain ?? '' });
    append(written, JSON.stringify(open.map(({ key }) => key)), { line: index + 1, rest });
  });
  return (path, value) => {
    for (let length = path.length; length > 0; length--) {
      const found = written.get(JSON.stringify(path.slice(0, length)));
      if (!found) continue;
      // The branches of an `if` may each have the key.
      const fitting = found.filter(({ rest }) => rest.includes('{{') || rest.replace(/["']/g, '') === String(value));
      const [only, second] = found.length === 1 ? found : fitting;
      return second ? undefined : only?.line;
    }
    return undefined;
  };
}
