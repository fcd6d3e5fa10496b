import { describe } from '../../values/describe';
import { formatPath, isMap, lastKey, Placeholder, setKey, type Tree, type TreeMap } from '../../values/json';
import { findExcess, MAX_DEPTH, type Excess } from '../../values/size-limits';
import { hasExampleUrls, holdsCredentials } from '../../values/url-credentials';
import { Deferred, isDeferred } from '../tokens/deferred';
import { holdsSecretRef, SecretRef } from '../tokens/secret-ref';
import { SecretValue } from '../tokens/secret-value';
import { FOREIGN_VALUE_REF, isForeignValueRef, ValueRef } from '../tokens/value-ref';
import { credentialsIn, type Problem, type Report } from './findings';

/**
 * How much is copied before the size of the whole map is checked. Ordinary values are smaller, so they skip that check.
 * A character counts as one, and a value as `VALUE_SIZE`.
 */
export const UNMEASURED = 2 ** 20;
const VALUE_SIZE = 64;
const MAY_BE_SPECIAL = /TfToken\[|Ref\[|e\+298|[@=\ud800-\udfff]/;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** A checked copy of a map of values. */
export interface Captured {
  readonly tree: TreeMap;
  /** The leaves that are not known yet, with their paths. */
  readonly placeholders: readonly (readonly [path: string, value: Placeholder])[];
  /** Its characters, and 64 more for each value. */
  readonly roughSize?: number;
  /** Set if it has no placeholder, and nothing was reported. @internal */
  readonly isPlain?: boolean;
}

export interface CaptureOptions {
  /** Whether an `undefined` in a list stands for `null`. */
  readonly holesAreNull?: boolean;
  /** Whether text may hold a `SecretRef`. */
  readonly takesSecrets?: boolean;
}

const NONE: Captured['placeholders'] = [];

/** What one value adds to a rough size, without what it holds. */
export function sizeOf(value: unknown): number {
  return typeof value === 'string' ? VALUE_SIZE + value.length : VALUE_SIZE;
}

/** Whether `capture` takes a scalar or a key as it is, without a closer look. */
export function isOrdinary(value: unknown): boolean {
  if (typeof value === 'string') return !MAY_BE_SPECIAL.test(value);
  return typeof value === 'boolean' || (typeof value === 'number' && Math.abs(value) < 1e280);
}

/** Copies a user's map, leaving out what is `undefined` and reporting what JSON cannot hold. */
export function capture(map: object, label: string, report: Report, options: CaptureOptions = {}): Captured {
  const copier = new Copier(map, label, options);
  const tree = copier.map(map as Record<string, unknown>);
  if (copier.excess) {
    report({ message: `${label}: ${copier.excess.what}.`, fix: copier.excess.fix });
    return { tree: {}, placeholders: NONE };
  }
  const { problems, placeholders, size } = copier;
  problems?.forEach((problem) => report(problem));
  return { tree, placeholders: placeholders ?? NONE, roughSize: size, isPlain: !problems && !placeholders };
}

class Copier {
  placeholders?: [string, Placeholder][];
  problems?: Problem[];
  /** The size limit that the map exceeds. Once this is set, nothing more is copied. */
  excess?: Excess;
  size = 0;
  private isMeasured = false;
  private readonly path: (string | number)[] = [];
  private readonly parents: object[] = [];

  constructor(
    private readonly root: object,
    private readonly label: string,
    private readonly options: CaptureOptions,
  ) {}

  map(source: Record<string, unknown>): TreeMap {
    // A spread and `for...in` are much faster than building the copy key by key.
    const copy = { ...source };
    this.parents.push(source);
    for (const key in copy) {
      const value = copy[key];
      this.size += key.length;
      const size = this.size + sizeOf(value);
      if (size > UNMEASURED || MAY_BE_SPECIAL.test(key)) this.entry(copy, key, value);
      else if (isOrdinary(value)) this.size = size;
      else if (this.isOrdinaryMap(value)) {
        this.size = size;
        this.path.push(key);
        copy[key] = this.map(value);
        this.path.pop();
      } else this.entry(copy, key, value);
    }
    this.parents.pop();
    return copy as TreeMap;
  }

  private isOrdinaryMap(value: unknown): value is Record<string, unknown> {
    return isMap(value) && this.path.length < MAX_DEPTH && !this.parents.includes(value) && !isDeferred(value);
  }

  private entry(copy: Record<string, unknown>, key: string, value: unknown): void {
    if (value === undefined) return void Reflect.deleteProperty(copy, key);
    this.path.push(key);
    if (MAY_BE_SPECIAL.test(key) && this.text(key) instanceof Placeholder) {
      this.refuse('has a Terraform token or a reference in its key', 'Use a key that is known at synthesis.');
    }
    setKey(copy, key, this.value(value));
    this.path.pop();
  }

  private list(source: readonly unknown[]): Tree[] {
    this.parents.push(source);
    const copy = Array.from(source, (item, index) => {
      this.path.push(index);
      const value = item === undefined && this.options.holesAreNull ? null : this.value(item);
      this.path.pop();
      return value;
    });
    this.parents.pop();
    return copy;
  }

  private value(value: unknown): Tree {
    this.size += sizeOf(value);
    if (this.size > UNMEASURED && !this.isMeasured) [this.excess, this.isMeasured] = [findExcess(this.root), true];
    if (this.excess) return null;
    if (isOrdinary(value) || value === null) return value as Tree;
    if (typeof value === 'string') return this.text(value);
    if (isDeferred(value)) return this.placeholder(new Deferred(value));
    if (typeof value === 'number' && Number.isFinite(value)) return value;
    if (isMap(value) || Array.isArray(value)) {
      if (this.parents.includes(value)) return this.refuse('contains itself', 'Break the circular reference.');
      if (this.path.length > MAX_DEPTH) return this.refuse(`is nested more than ${MAX_DEPTH} deep`, 'Flatten it.');
      return Array.isArray(value) ? this.list(value) : this.map(value);
    }
    if (value instanceof Placeholder) return this.placeholder(value);
    if (SecretRef._isSecretRef(value)) return this.text(String(value));
    if (isForeignValueRef(value)) return this.refuse(`is ${FOREIGN_VALUE_REF}`, 'Make the program use one copy.');
    return this.refuse(
      `is ${describe(value)}, which JSON cannot hold`,
      'Use text, a finite number, a boolean, null, a list or a plain object.',
    );
  }

  private text(text: string): Tree {
    this.checkUrls(text);
    // A key is checked with its own name at the end of the path.
    const takesSecret = this.options.takesSecrets && this.path.at(-1) !== text && !ValueRef._fromText(text);
    if (holdsSecretRef(text)) {
      if (takesSecret) return this.placeholder(new SecretValue(text));
      return this.refuse(
        'holds a SecretRef, and would show the secret in plans, state or Git',
        'Put it in a ManagedSecret, and refer to that Secret by name.',
      );
    }
    if (LONE_SURROGATE.test(text)) {
      return this.refuse('holds half of a surrogate pair, which UTF-8 cannot encode', 'Cut text between characters.');
    }
    const ref = ValueRef._fromText(text);
    if (!isDeferred(text)) return ref ? this.placeholder(ref) : text;
    if (ref) return this.refuse('holds a Terraform token and a ValueRef in one text', 'Use one kind in a text.');
    return this.placeholder(new Deferred(text));
  }

  private checkUrls(text: string): void {
    if (!holdsCredentials(text, lastKey(this.path)) || hasExampleUrls(this.root)) return;
    (this.problems ??= []).push(credentialsIn(`${this.label}: ${formatPath(this.path)}`));
  }

  private placeholder(value: Placeholder): Placeholder {
    (this.placeholders ??= []).push([formatPath(this.path), value]);
    return value;
  }

  private refuse(what: string, fix: string): null {
    (this.problems ??= []).push({ message: `${this.label}: ${formatPath(this.path)} ${what}.`, fix });
    return null;
  }
}

/** Makes a deep copy of maps and lists. Terraform tokens are not copied. */
export function copyTree<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyTree) as T;
  if (!isMap(value) || isDeferred(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, copyTree(item)])) as T;
}
