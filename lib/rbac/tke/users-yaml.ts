// The `users` YAML of tke-auth-controller. Scalars are read as written, since YAML takes 012345670123 for an octal number.
import type { Node, ParsedNode } from 'yaml';
import type { Problem } from '../../extend';
import { describe } from '../../values/describe';
import { compareText } from '../../values/json';
import { suggest } from '../../values/suggest';
import { TextError } from '../../values/text';
import { parseTrees, yaml, type SyntaxTree } from '../../values/yaml/syntax';
import { readSubject, type Subject, type TkeSubject } from '../subjects';

const TYPES: readonly TkeSubject['type'][] = ['subAccountId', 'email'];
const NULL = /^(~|null|Null|NULL|)$/;
const NEEDS_USERS = 'Give a list `users`, whose items have a `type` and a `value`. For nobody, write `users: []`.';

export interface Users {
  readonly subjects: Subject[];
  readonly problems: Problem[];
}

/** `source` names the text in messages. `load` may throw a TextError. */
export function readUsers(source: string, load: () => string): Users {
  const problems: Problem[] = [];
  const report = (line: number, { message, fix }: Problem): void => {
    problems.push({ message: `${source}:${line}: ${message}`, fix });
  };
  try {
    const trees = parseTrees(load(), false).filter(({ root }) => !isNull(root));
    const [tree, second] = trees;
    if (second) {
      report(second.lineAt(second.root.range[0]), {
        message: 'a second YAML document starts here.',
        fix: 'Put all users in one list.',
      });
    }
    if (!tree) report(1, { message: 'it is empty.', fix: NEEDS_USERS });
    return { subjects: tree ? new UsersReader(tree, report).read() : [], problems };
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    report(error.line, { message: error.message, fix: 'Mend the text there.' });
    return { subjects: [], problems };
  }
}

/** The `users` key of a ConfigMap. JSON's strings are valid YAML, and keep every id quoted. */
export function writeUsers(subjects: readonly TkeSubject[]): string {
  const entries = subjects.map(({ type, name }) => `  - type: ${type}\n    value: ${JSON.stringify(name)}\n`);
  return `defaultUserValueType: subAccountId\nusers:\n${entries.sort(compareText).join('')}`;
}

function isNull(node: Node | undefined): boolean {
  return !node || (yaml().isScalar(node) && (node.type ?? 'PLAIN') === 'PLAIN' && NULL.test(node.source ?? ''));
}

class UsersReader {
  private readonly targets = new Map<Node, Node | undefined>();

  constructor(
    private readonly tree: SyntaxTree,
    private readonly reportAt: (line: number, problem: Problem) => void,
  ) {
    const anchors = new Map<string, Node>();
    yaml().visit(tree.root, {
      Node: (_, node) => {
        if (yaml().isAlias(node)) this.targets.set(node, anchors.get(node.source));
        else if (node.anchor) anchors.set(node.anchor, node);
      },
    });
  }

  read(): Subject[] {
    const { root } = this.tree;
    const fields = this.fields(root, ['defaultUserValueType', 'users']);
    if (!fields) return [];
    const fallback = fields.get('defaultUserValueType');
    if (fallback) this.type(fallback);
    const users = fields.get('users');
    if (yaml().isSeq<ParsedNode>(users)) return users.items.flatMap((item) => this.user(item, fallback) ?? []);
    if (users) this.report(users, '`users` is not a list.', NEEDS_USERS);
    else if (!fields.has('users')) this.report(root, '`users` is missing.', NEEDS_USERS);
    return [];
  }

  private user(item: Node, fallback: Node | undefined): Subject | undefined {
    const fields = this.fields(item, ['type', 'value']);
    if (!fields) return undefined;
    const own = fields.get('type');
    const typeNode = own && this.text(own) !== '' ? own : fallback;
    if (!typeNode) {
      return this.report(item, 'this user has no type.', 'Give it a `type`, or set `defaultUserValueType`.');
    }
    const type = this.type(typeNode);
    const value = fields.get('value');
    const name = value ? this.text(value) : '';
    if (name === undefined) return this.report(item, '`value` is not text.', 'Give each user an item of its own.');
    const report = ({ message, fix }: Problem): void => this.report(value ?? item, message, fix);
    return type && readSubject({ kind: 'Tke', type, name }, 'value', report);
  }

  private type(node: Node): TkeSubject['type'] | undefined {
    const given = this.text(node) ?? '';
    const type = TYPES.find((known) => known === given);
    return type ?? this.report(node, `${describe(given)} is not a known user type.`, suggest(given, TYPES));
  }

  /** A key that has no value maps to `undefined`. */
  private fields(given: Node, names: readonly string[]): Map<string, Node | undefined> | undefined {
    const node = this.follow(given);
    if (!yaml().isMap<ParsedNode, ParsedNode | null>(node)) {
      return this.report(given, 'this is not a map.', `It must have the keys \`${names.join('` and `')}\`.`);
    }
    const fields = new Map<string, Node | undefined>();
    for (const { key, value } of node.items) {
      const name = this.text(key) ?? '';
      if (!names.includes(name)) this.report(key, `${describe(name)} is not a known key.`, suggest(name, names));
      else if (fields.has(name))
        this.report(key, `\`${name}\` is given twice.`, 'Keep one. Each user starts with "-".');
      const content = value ? this.follow(value) : undefined;
      fields.set(name, isNull(content) ? undefined : content);
    }
    return fields;
  }

  private text(node: Node): string | undefined {
    return yaml().isScalar(node) ? (node.source ?? '').trim() : undefined;
  }

  private follow(node: Node): Node | undefined {
    if (!yaml().isAlias(node)) return node;
    const message = 'a value that starts with * is an alias, and this one has no anchor before it.';
    return this.targets.get(node) ?? this.report(node, message, 'If it is text, quote it.');
  }

  private report(node: Node, message: string, fix: string): undefined {
    this.reportAt(this.tree.lineAt(node.range?.[0] ?? 0), { message, fix });
    return undefined;
  }
}
