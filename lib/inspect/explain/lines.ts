// The line of a key in the text of some values.
import { catching } from '../../values/catch-error';
import { append } from '../../values/collections';
import type { Json } from '../../values/json';
import { parseDocuments, YamlError, type KeyPath } from '../../values/yaml/reader';

/** Counted from 1. Undefined where it cannot be known. */
export type KeyLines = (path: KeyPath, value: Json) => number | undefined;

export function yamlLines(text: string): KeyLines {
  const documents = catching(YamlError)(() => parseDocuments(text));
  return (path) => (documents instanceof YamlError ? undefined : documents[0]?.lineOf(path));
}

const KEY_LINE = /^( *)(?:"([^"]*)"|'([^']*)'|([^\s#:{"'][^:]*)):(?:\s+(.*))?$/;

/** A template is not YAML, so this goes by indentation. A key that an action prints gets the line of its holder. */
export function templateLines(text: string): KeyLines {
  if (!text.includes('{{')) return yamlLines(text);
  const written = new Map<string, { line: number; rest: string }[]>();
  const open: { indent: number; key: string }[] = [];
  text.split('\n').forEach((content, index) => {
    const [, spaces, double, single, plain, rest = ''] = KEY_LINE.exec(content.trimEnd()) ?? [];
    if (spaces === undefined) return;
    // A list may stand at the indentation of its key.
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
