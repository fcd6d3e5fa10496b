// The file being written: its names, its imports and the notes about it.
import { describeRef, refOf } from '../../conditions/objects';
import type { CheckName } from '../../core/validation/checks';
import type { Report } from '../../core/validation/findings';
import { remember } from '../../values/collections';
import { compareText, type JsonMap } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import { call, type Code } from './code';

export interface Note {
  /** The very object that was given. */
  readonly object: JsonMap;
  readonly message: string;
}

const RESERVED = `abstract any app applications arguments as async await boolean break case catch class cluster const
  constructor continue debugger declare default delete do else enum eval export exports extends false finally for function
  if implements import in instanceof interface let module namespace new null package private protected public require
  return static super switch this throw true try type typeof unchecked undefined var void while with yield`.split(
  /\s+/,
);

const MODULES: Readonly<Record<string, readonly string[]>> = {
  cdk8s: ['ApiObject', 'Chart', 'JsonPatch'],
  'keelson/gitops': ['AddonOperatorTarget', 'ArgoCdTarget', 'GitOpsApp'],
};

/** Gives out each name once, and a numbered one after that. */
export class Names {
  private readonly taken: Set<string>;
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly separator: string,
    reserved: readonly string[] = [],
  ) {
    this.taken = new Set(reserved);
  }

  take(...wishes: [string, ...string[]]): string {
    let name = wishes.find((wish) => !this.taken.has(wish)) ?? wishes[0];
    while (this.taken.has(name)) {
      const count = (this.counts.get(wishes[0]) ?? 1) + 1;
      this.counts.set(wishes[0], count);
      name = `${wishes[0]}${this.separator}${count}`;
    }
    this.taken.add(name);
    return name;
  }
}

export class Program {
  readonly notes: Note[] = [];
  /** The checks that the manifests would fail. They are imported as they are. */
  readonly skipChecks = new Set<CheckName>();
  readonly ids = new Names('-');
  readonly secretNames = new Names('_');
  private readonly constants = new Names('_', RESERVED);
  private readonly imports = new Map<string, Set<string>>();

  /** Switches off the check that finds a problem. */
  readonly tolerate: Report = ({ check }) => check && this.skipChecks.add(check);

  /** A call of something that has to be imported, such as `new Addon` or `Condition.field`. */
  use(head: string, ...args: unknown[]): Code {
    const symbol = head.replace(/^new |\..*/g, '');
    const module = Object.keys(MODULES).find((name) => MODULES[name]?.includes(symbol)) ?? 'keelson';
    remember(this.imports, module, () => new Set<string>()).add(symbol);
    return call(head, ...args);
  }

  /** A new identifier. It starts in lower case, so it cannot hide an import. */
  constant(name: string, kind: string): string {
    const words = (/^[a-z]/i.test(name) ? name : `${kind} ${name}`).toLowerCase().match(/[a-z\d]+/g) ?? [];
    const camel = (parts: readonly string[]): string =>
      parts.map((word, index) => (index === 0 ? word : word.charAt(0).toUpperCase() + word.slice(1))).join('');
    return this.constants.take(camel(words), camel([...words, kind]));
  }

  note(object: JsonMap, message: string): void {
    this.notes.push({ object, message: maskMessage(`${describeRef(refOf(object))} ${message}`) });
  }

  importLines(): string {
    return [...this.imports]
      .sort(([a], [b]) => compareText(a, b))
      .map(([module, symbols]) => `import { ${[...symbols].sort(compareText).join(', ')} } from '${module}';`)
      .join('\n');
  }
}
