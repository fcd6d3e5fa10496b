// The file being written: its names, its imports and the notes about it.
import { describeRef, refOf } from '../../conditions/objects';
import type { CheckName } from '../../core/validation/checks';
import type { Report } from '../../core/validation/findings';
import { remember } from '../../values/collections';
import { compareText, type JsonMap } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import { toYaml } from '../../values/yaml/writer';
import { call, type Code } from './code';
import { mayHoldSecret } from './inline-secrets';

export interface Note {
  /** The input object itself, not a copy. */
  readonly object: JsonMap;
  readonly message: string;
}

/** One statement, or several that belong together. */
export interface Block {
  readonly text: string;
  /** Set if it needs nothing but the target, and so can go to another file. */
  readonly about?: Subject;
}

export interface Subject {
  readonly object: JsonMap;
  readonly origin?: { readonly file: string };
}

export interface ImportOptions {
  /** The folder that a target wrote the objects to. The new target gets that name if possible. */
  readonly folder?: string;
  /** The path by which the app finds a file of the checkout. */
  readonly pathOf?: (file: string) => string;
  /** The path by which the app finds a file beside its main file. Without it, no such file is written. */
  readonly beside?: (file: string) => string;
  readonly mainFile?: string;
}

const RESERVED = `abstract any app applications arguments as async await boolean break case catch class cluster const
  constructor continue debugger declare default delete dependsOn do else enum eval export exports extends false finally for function
  if implements import in instanceof interface let module namespace new null package private protected public require
  return static super switch this throw true try type typeof unchecked undefined var void while with yield`.split(
  /\s+/,
);

const MODULES: Readonly<Record<string, readonly string[]>> = {
  cdk8s: ['ApiObject', 'Chart', 'JsonPatch'],
  'keelson/gitops': ['AddonOperatorTarget', 'ArgoCdTarget', 'FluxTarget', 'GitOpsApp'],
  constructs: ['Construct'],
};

/** Gives out unique names. A name that is taken gets a number. */
export class Names {
  private readonly taken: Set<string>;
  private readonly counts = new Map<string, number>();

  constructor(
    private readonly separator: string,
    reserved: readonly string[] = [],
  ) {
    this.taken = new Set(reserved);
  }

  take(...candidates: [string, ...string[]]): string {
    let name = candidates.find((candidate) => !this.taken.has(candidate)) ?? candidates[0];
    while (this.taken.has(name)) {
      const count = (this.counts.get(candidates[0]) ?? 1) + 1;
      this.counts.set(candidates[0], count);
      name = `${candidates[0]}${this.separator}${count}`;
    }
    this.taken.add(name);
    return name;
  }
}

export class Program {
  readonly notes: Note[] = [];
  /** The checks to switch off, because the manifests would fail them and are imported unchanged. */
  readonly skipChecks = new Set<CheckName>();
  /** Those of the target that is being written. */
  ids = new Names('-');
  readonly secretNames = new Names('_');
  private readonly constants = new Names('_', RESERVED);
  private readonly imports = new Map<string, Set<string>>();

  /** The files to write beside the main one. */
  readonly files = new Map<string, string>();

  constructor(readonly options: ImportOptions = {}) {}

  /** Switches off the check that reported the problem. */
  readonly tolerate: Report = ({ check }) => check && this.skipChecks.add(check);

  /** Builds a call, such as `new Addon` or `Condition.field`, and adds the import that it needs. */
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

  /** Keeps values that may hold a secret out of the code. Returns the path of their file, if it writes one. */
  setAside(object: JsonMap, name: string, values: JsonMap): string | undefined {
    if (!mayHoldSecret(values)) return undefined;
    const file = `values/${name}.yaml`;
    const path = this.options.beside?.(file);
    if (path === undefined) {
      this.note(object, 'may have a secret in its values. With --out, they go to a file of their own.');
      return undefined;
    }
    this.files.set(file, toYaml(values));
    this.note(object, `may have a secret in its values, so they are in ${path}, and not in the code.`);
    return path;
  }

  note(object: JsonMap, message: string): void {
    this.notes.push({ object, message: maskMessage(`${describeRef(refOf(object))} ${message}`) });
  }

  importLines(code: string): string[] {
    const isUsed = (symbol: string): boolean =>
      [`new ${symbol}(`, `\n${symbol}(`, `${symbol}.`].some((use) => `\n${code}`.includes(use));
    return [...this.imports]
      .map(([module, symbols]) => [module, [...symbols].filter(isUsed)] as const)
      .filter(([, symbols]) => symbols.length > 0)
      .sort(([a], [b]) => compareText(a, b))
      .map(([module, symbols]) => `import { ${symbols.sort(compareText).join(', ')} } from '${module}';`);
  }
}
