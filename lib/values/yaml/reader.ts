// Reads YAML as sigs.k8s.io/yaml does, which is how both kubectl and the operator see it.
import type { Alias, Pair, ParsedNode, Scalar, YAMLMap } from 'yaml';
import { unlessThrows } from '../catch-error';
import { isMap, setKey, type Json, type JsonMap, type KeyPath } from '../json';
import { lazy } from '../lazy';
import { lineFinder } from '../text';
import { resolvePlain, resolveTagged, toKey, type GoScalar } from './scalars';
import { parseTrees, tooDeep, yaml, YAML_LIMITS, YamlError, type SyntaxTree } from './syntax';

export { YAML_LIMITS, YamlError, type KeyPath };

export interface YamlDocument {
  readonly value: Json;
  /** Where its content starts, counted from 1. */
  readonly line: number;
  /** The line of a key or a list item. If the path does not exist, it is the line of the nearest parent. */
  lineOf(path: KeyPath): number;
}

/** The message omits the alias's name, which may be an unquoted password that starts with "*". */
const UNKNOWN_ALIAS =
  'A value that starts with * is an alias, and this one has no anchor before it. If it is text, quote it.';

/** JSON that Go's YAML parser refuses or reads in its own way: escapes, huge numbers, long keys, line breaks. */
const UNLIKE_YAML = /[^\n\x20-\x7e]|\\u[dD]|\\\/|\d[eE]\+?\d{3}|\d{200}|-0\b|"\s+:|"[^"]{1000}/;

/** Parses an AddonValue's text. Only the first document counts, and an empty document is an empty map. */
export function parseValues(text: string): JsonMap {
  checkSize(text);
  const json = text.startsWith('{') && !UNLIKE_YAML.test(text) ? jsonDocuments(text) : undefined;
  const [document] = json?.length === 1 ? json : yamlDocuments(text, true);
  if (!document) return {};
  if (isMap(document.value)) return document.value;
  const kind = Array.isArray(document.value) ? 'a list' : `a single ${typeof document.value}`;
  throw new YamlError(`Values must be a map of keys, and this is ${kind}.`, document.line);
}

/** Parses YAML documents, or JSON values that follow each other, and leaves out the empty ones. */
export function parseDocuments(text: string): YamlDocument[] {
  checkSize(text);
  return jsonDocuments(text) ?? yamlDocuments(text, false);
}

function checkSize(text: string): void {
  if (text.length <= YAML_LIMITS.characters) return;
  throw new YamlError(`The text is longer than ${YAML_LIMITS.characters / 2 ** 20} MiB, which is the limit.`, 1);
}

/** `undefined` if the text is not JSON. */
function jsonDocuments(text: string): YamlDocument[] | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined;
  const lines = lazy(() => lineFinder(text));
  const documents: YamlDocument[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0, quoted = false; at < text.length; at++) {
    const char = text.charAt(at);
    if (quoted) {
      if (char === '\\') at++;
      else quoted = char !== '"';
    } else if (char === '{' || char === '[') {
      if (depth++ === 0) start = at;
      if (depth > YAML_LIMITS.depth) return undefined;
    } else if (depth === 0) {
      if (/\S/.test(char)) return undefined;
    } else if (char === '"') {
      quoted = true;
    } else if ((char === '}' || char === ']') && --depth === 0) {
      const document = jsonDocument(text.slice(start, at + 1), start === 0 ? 1 : lines()(start));
      if (!document) return undefined;
      documents.push(document);
    }
  }
  return depth === 0 ? documents : undefined;
}

function jsonDocument(text: string, line: number): YamlDocument | undefined {
  // Only the YAML parser knows lines. If it refuses this JSON, every key gets the document's first line.
  const located = lazy(() => unlessThrows(() => yamlDocuments(text, true)[0]));
  const value = unlessThrows(() => JSON.parse(text) as Json);
  return value === undefined ? undefined : { value, line, lineOf: (path) => line - 1 + (located()?.lineOf(path) ?? 1) };
}

function yamlDocuments(text: string, firstOnly: boolean): YamlDocument[] {
  const expanded = { values: 0, characters: 0 };
  return parseTrees(text, firstOnly).flatMap((tree) => {
    const reader = new TreeReader(tree, expanded);
    const value = reader.read(tree.root, 0);
    if (value === null) return [];
    return { value, line: tree.lineAt(tree.root.range[0]), lineOf: (path: KeyPath) => reader.lineOf(path) };
  });
}

type Entry = Pair<ParsedNode, ParsedNode | null>;

class TreeReader {
  private readonly yaml = yaml();
  private readonly anchors = new Map<string, ParsedNode>();
  private readonly targets = new Map<Alias, ParsedNode>();
  /** The outermost alias that is being expanded. */
  private expanding?: Alias.Parsed;

  constructor(
    private readonly tree: SyntaxTree,
    private readonly expanded: { values: number; characters: number },
  ) {}

  read(node: ParsedNode | null, depth: number): Json {
    if (node === null) return null;
    if (this.yaml.isAlias(node)) {
      const outer = this.expanding;
      const target = this.follow(node);
      this.expanding ??= node;
      // Each alias gets its own copy, so that changing one place never changes another.
      const value = this.read(target, depth);
      this.expanding = outer;
      return value;
    }
    this.enter(node);
    if (this.yaml.isScalar(node)) return this.json(node);
    if (depth >= YAML_LIMITS.depth) throw tooDeep(this.tree.lineAt(node.range[0]));
    if (this.yaml.isMap(node)) return this.map(node, depth + 1);
    return node.items.map((item) => this.read(item, depth + 1));
  }

  lineOf(path: KeyPath): number {
    let [node, place]: [ParsedNode | null, ParsedNode] = [this.tree.root, this.tree.root];
    for (const step of path) {
      const parent: ParsedNode | null = node && this.follow(node);
      const item: ParsedNode | undefined = this.yaml.isSeq(parent) ? parent.items[Number(step)] : undefined;
      const entry: Pick<Entry, 'key' | 'value'> | undefined = item
        ? { key: item, value: item }
        : this.find(parent, String(step));
      if (!entry) break;
      [node, place] = [entry.value, entry.key];
    }
    return this.tree.lineAt(place.range[0]);
  }

  /** The entry that gives a key its value: the last one, also through merges. */
  private find(node: ParsedNode | null, key: string): Entry | undefined {
    if (!this.yaml.isMap(node)) return undefined;
    for (const entry of node.items.toReversed()) {
      if (!this.isMerge(entry.key)) {
        if (this.key(entry.key) === key) return entry;
        continue;
      }
      for (const source of this.mergeSources(entry)) {
        const found = this.find(source && this.follow(source), key);
        if (found) return found;
      }
    }
    return undefined;
  }

  private enter(node: ParsedNode): void {
    if (!this.expanding) {
      if (node.anchor) this.anchors.set(node.anchor, node);
      return;
    }
    this.expanded.values++;
    if (this.yaml.isScalar(node)) this.expanded.characters += node.source.length;
    if (this.expanded.values > YAML_LIMITS.aliasValues || this.expanded.characters > YAML_LIMITS.aliasCharacters) {
      const limit = `${YAML_LIMITS.aliasValues} values or ${YAML_LIMITS.aliasCharacters / 2 ** 20} MiB`;
      this.fail(this.expanding, `Aliases expand to more than ${limit}, which is the limit.`);
    }
  }

  private follow(node: ParsedNode): ParsedNode {
    if (!this.yaml.isAlias(node)) return node;
    const target = this.targets.get(node) ?? this.anchors.get(node.source);
    if (!target) this.fail(node, UNKNOWN_ALIAS);
    if (node.range[0] < target.range[1]) this.fail(node, 'The anchor that this alias names contains itself.');
    this.targets.set(node, target);
    return target;
  }

  private map(node: YAMLMap.Parsed, depth: number): JsonMap {
    const map: JsonMap = {};
    for (const entry of node.items) {
      if (!this.isMerge(entry.key)) {
        if (!this.yaml.isAlias(entry.key)) this.enter(entry.key);
        setKey(map, this.key(entry.key), this.read(entry.value, depth));
        continue;
      }
      // Against the YAML specification, Go lets a merge overwrite the keys that stand before it.
      const sources = this.mergeSources(entry).map((source) => this.read(source, depth));
      for (const source of sources.reverse()) {
        if (!isMap(source)) this.fail(entry.key, 'The merge key << takes a map, or a list of maps.');
        for (const [key, value] of Object.entries(source)) setKey(map, key, value);
      }
    }
    return map;
  }

  private isMerge(key: ParsedNode): boolean {
    if (!this.yaml.isScalar(key) || key.source !== '<<') return false;
    return key.tag ? key.tag === 'tag:yaml.org,2002:merge' : key.type === 'PLAIN';
  }

  private mergeSources({ value }: Entry): (ParsedNode | null)[] {
    return this.yaml.isSeq(value) ? value.items : [value];
  }

  private key(node: ParsedNode): string {
    const target = this.follow(node);
    if (!this.yaml.isScalar(target)) {
      this.fail(node, 'A map or a list cannot be a key. If this is text that starts with {{, quote it.');
    }
    return toKey(this.scalar(target)) ?? this.fail(node, 'A key cannot be null or a number beyond 63 bits. Quote it.');
  }

  private json(node: Scalar.Parsed): Json {
    const value = this.scalar(node);
    if (typeof value === 'number' && !Number.isFinite(value)) {
      this.fail(node, `JSON has no number ${node.source}. If it is text, quote it.`);
    }
    return typeof value === 'bigint' ? Number(value) : value;
  }

  private scalar(node: Scalar.Parsed): GoScalar {
    if (!node.tag) return node.type === 'PLAIN' || !node.type ? resolvePlain(node.source) : node.source;
    const value = resolveTagged(node.source, node.tag);
    if (value === undefined) this.fail(node, `The value does not fit its tag !!${node.tag.replace(/.*:/, '')}.`);
    return value;
  }

  private fail(node: ParsedNode, message: string): never {
    throw new YamlError(message, this.tree.lineAt(node.range[0]));
  }
}
