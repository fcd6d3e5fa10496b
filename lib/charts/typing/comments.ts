// Finds the comment on each key of a values.yaml, in the styles of helm-docs, of Bitnami, and of no tool at all.
import type { ParsedNode } from 'yaml';
import { remember } from '../../values/collections';
import { parseTrees, yaml } from '../../values/yaml/syntax';

export interface Comments {
  text?: string;
  readonly keys: Map<string, Comments>;
}

/** A key at the start of a line. */
interface Key {
  readonly comments: Comments;
  readonly line: number;
  readonly column: number;
  /** The comment after its value, on the same line. */
  readonly trailing?: string;
}

/** Bitnami's `## @param a.b [type] Text` and helm-docs' `# a.b -- Text` name their key, and may stand anywhere. */
const NAMED = /^\s*#+\s*(?:@(?:param|extra)\s+(\S+)\s+(?:\[[^\]]*\]\s*)?|([\w.-]+) -- )(.*)/;
/** A key that is commented out. Prose such as "Note: ..." starts with a capital, or has several words after the colon. */
const DISABLED =
  /^(\s*)#+ ?(\s*)(?!(?:refs?|see|example|e\.g\.?|note):)([a-z][\w./-]*):(?:\s+(?:\S+|["'[{].*))?\s*(?:#\s*(.*))?$/;
/** Lines that are meant for a tool, and lines that only divide the file. */
const DIRECTIVE =
  /^(@(schema|default|section|skip|ignored?|raw|notationType|param|extra)\b|\+docs:|yaml-language-server:|renovate:|[-=#*_]{3,}$)/;

/** @param text Values that are known to parse. */
export function readComments(text: string): Comments {
  const root: Comments = { keys: new Map() };
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|[\n\x85]/);
  const [tree] = parseTrees(text, true);
  const keys: Key[] = [];
  const visit = (node: ParsedNode | null, parent: Comments): void => {
    if (!tree || !yaml().isMap(node)) return;
    for (const { key, value } of node.items) {
      if (!yaml().isScalar(key)) continue;
      const comments = child(parent, String(key.value));
      const line = tree.lineAt(key.range[0]) - 1;
      if (value && yaml().isScalar(value) && /^BLOCK/.test(value.type ?? ''))
        lines.fill('text', line + 1, tree.lineAt(value.range[1] - 1));
      if (!node.flow) keys.push({ comments, line, ...layoutOf(lines[line] ?? '') });
      visit(value, comments);
    }
  };
  visit(tree?.root ?? null, root);
  readNamed(lines, root);
  readPlaced(lines, keys, root);
  return root;
}

function child(parent: Comments, key: string): Comments {
  return remember(parent.keys, key, () => ({ keys: new Map() }));
}

function layoutOf(line: string): Pick<Key, 'column' | 'trailing'> {
  const unquoted = line.replace(/(?<=^|[\s[{,])("(\\.|[^"\\])*"|'[^']*')|(\s#.*)/g, '$3');
  return { column: line.search(/\S/), trailing: /\s#+\s*(?:-- )?(.*)/.exec(unquoted)?.[1] };
}

function readNamed(lines: readonly string[], root: Comments): void {
  lines.forEach((line, index) => {
    const [, bitnami, helmDocs, first = ''] = NAMED.exec(line) ?? [];
    const path = bitnami ?? helmDocs;
    if (path === undefined) return;
    let end = index + 1;
    while (isComment(lines[end]) && !NAMED.test(lines[end] ?? '')) end++;
    path.split('.').reduce(child, root).text ||= prose([`# ${first}`, ...lines.slice(index + 1, end)]);
  });
}

/** Reads the comments above, beside and below each key. A key that is commented out counts as a key. */
function readPlaced(lines: readonly string[], keys: readonly Key[], root: Comments): void {
  const byLine = new Map(keys.map((key) => [key.line, key]));
  let parents: Key[] = [];
  let realParents: Key[] = [];
  let block: string[] = [];
  const disabled = new Map<Comments, string>();
  lines.forEach((text, line) => {
    const real = byLine.get(line);
    if (real) {
      // A comment that is indented more belongs to the key before.
      const start = block.findLastIndex((each) => each.indexOf('#') > real.column) + 1;
      real.comments.text ||= prose(block.slice(start)) || prose([`# ${real.trailing ?? ''}`]);
      const previous = realParents.at(-1);
      if (previous && start > 0 && block[0] === lines[previous.line + 1])
        previous.comments.text ||= prose(block.slice(0, start));
      parents = realParents = [...realParents.filter(({ column }) => column < real.column), real];
    }
    const [, before, after = '', name, trailing = ''] = DISABLED.exec(text) ?? [];
    if (before !== undefined && name !== undefined) {
      const column = before.length + after.length;
      parents = parents.filter((parent) => parent.column < column);
      const comments = child(parents.at(-1)?.comments ?? root, name);
      const start = block.findLastIndex((each) => DISABLED.test(each)) + 1;
      disabled.set(comments, prose(block.slice(start)) || trailing);
      parents.push({ comments, line, column });
    }
    block = isComment(text) ? [...block, text] : [];
  });
  for (const [comments, text] of disabled) comments.text ||= text;
}

function isComment(line = ''): boolean {
  return /^\s*#/.test(line);
}

/** The text of comment lines. With helm-docs it starts at `# --`. */
function prose(block: readonly string[]): string {
  let inSchema = false;
  const lines = block.flatMap((line) => {
    const text = line.replace(/^\s*#+ ?/, '').trimEnd();
    if (text === '@schema') inSchema = !inSchema;
    return inSchema || NAMED.test(line) || DIRECTIVE.test(text.trim()) ? [] : [text.replace(/\s*#? ?@schema .*/, '')];
  });
  const start = Math.max(
    0,
    lines.findLastIndex((line) => /^\s*--( |$)/.test(line)),
  );
  return lines
    .slice(start)
    .join('\n')
    .replace(/^\s*--(\s+(\([\w/]+\) ?)?|$)/, '')
    .trim();
}
