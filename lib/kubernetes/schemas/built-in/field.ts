// A place in a decoded object, as the rules see it.
import { describe } from '../../../values/describe';
import type { KeyPath, Tree, TreeMap } from '../../../values/json';
import { isMeantAsSecret } from '../../secret-fields';
import type { ObjectViolation } from '../../violation';
import type { Versions } from './versions';

/** The state of judging one object. */
export interface Review {
  readonly cluster: Versions;
  readonly violations: ObjectViolation[];
  /** Set while the rules that run are ones which some of the cluster's versions do not enforce. */
  lenient: boolean;
}

export type Rule = (field: Field) => void;

/** The types and maps whose texts no message quotes. */
export const PRIVATE = [
  'EnvVar',
  'HTTPHeader',
  'admissionregistration.WebhookClientConfig',
  'apiextensions.WebhookClientConfig',
  'binaryData',
];

const UNDECIDED = Symbol('undecided');

/** Runs a rule. It ends without a verdict at the first open field that it reads. */
export function attempt(rule: Rule, field: Field): void {
  try {
    rule(field);
  } catch (error) {
    if (error !== UNDECIDED) throw error;
  }
}

/** A field that is absent reads as Go's zero value: the empty text, 0, false or the empty list. */
export class Field {
  /** The row of the table of types, if the field holds such a map. */
  type?: string;
  /** The values that the field may have, if it is an enum. */
  allowed?: readonly string[];
  /** The value is a token, or it has been refused already. So tokens raise nothing, and a mistake is reported once. */
  open = false;
  /** Some of the cluster's versions do not validate what the field holds. */
  unenforced = false;
  readonly children: Field[] = [];

  constructor(
    readonly review: Review,
    readonly parent: Field | undefined,
    readonly key: string | number,
    /** The value as it was given. Unlike the getters, it can be read when the field is open. */
    readonly raw?: Tree,
  ) {}

  get value(): Tree | undefined {
    if (this.open) throw UNDECIDED;
    return this.raw;
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  /** Whether it is more than absent, the empty text or the empty list. */
  get isSet(): boolean {
    const { value } = this;
    return value !== undefined && value !== '' && !(Array.isArray(value) && value.length === 0);
  }

  get text(): string {
    const { value } = this;
    return typeof value === 'string' ? value : '';
  }

  get number(): number {
    const { value } = this;
    return typeof value === 'number' ? value : 0;
  }

  get isTrue(): boolean {
    return this.value === true;
  }

  /** The items of a list, or the entries of a map. */
  get items(): readonly Field[] {
    return this.exists ? this.children : [];
  }

  get texts(): string[] {
    return this.items.map(({ text }) => text);
  }

  get path(): KeyPath {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  get root(): Field {
    return this.parent?.root ?? this;
  }

  /** The nearest field of this type that holds this one. */
  inside(type: string): Field | undefined {
    return this.parent?.type === type ? this.parent : this.parent?.inside(type);
  }

  /** The field with this key, if it is there. */
  find(key: string): Field | undefined {
    if (this.open) throw UNDECIDED;
    for (const child of this.children) if (child.key === key) return child;
    return undefined;
  }

  at(key: string, ...more: string[]): Field {
    let field = this.find(key) ?? new Field(this.review, this, key);
    for (const next of more) field = field.at(next);
    return field;
  }

  /** Reports what the API server refuses. `problem` continues a sentence that starts with the field's path. */
  refuse(problem: string, fix: string): void {
    if (this.open) return;
    if (this.review.lenient)
      this.warn(problem, `${fix} Older API servers accept the object, but this part cannot work.`);
    else this.review.violations.push({ check: 'object-schema', path: this.path, problem, fix });
    this.leaveOpen();
  }

  /** Refuses a text, and quotes it unless it may be a secret. `problem` continues a sentence, as in "must be short". */
  refuseText(problem: string, fix: string): void {
    const mayBeSecret =
      PRIVATE.includes(this.parent?.type ?? String(this.parent?.key)) || isMeantAsSecret(this.root.raw as TreeMap);
    this.refuse(mayBeSecret ? problem : `is ${describe(this.text)}, and ${problem}`, fix);
  }

  warn(problem: string, fix: string): void {
    this.review.violations.push({ check: 'object-schema', severity: 'warning', path: this.path, problem, fix });
  }

  leaveOpen(): void {
    this.open = true;
    if (this.raw === undefined) this.parent?.children.push(this);
  }
}
