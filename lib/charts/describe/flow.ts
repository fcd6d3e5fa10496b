// What a template's expression could be, and what the templates were seen to do with each value.
import { remember } from '../../values/collections';

/** Stands for text that is computed, and so for a computed key or for each key in a loop. */
export const ANY = '\0';

export type Use =
  /** Written out with all that is inside it, or given to a function that could read any of that. */
  | 'whole'
  /** Written out as it is, so that `80` and `'80'` give the same. */
  | 'printed'
  | 'quoted'
  | 'tested'
  | 'compared with text'
  | 'converted to a number'
  | 'tpl'
  /** Given to `join`, which takes a list, and also a single text. */
  | 'joined'
  | 'looped over'
  | 'looped over with keys'
  /** Asked whether it is of a type. */
  | `is ${'string' | 'number' | 'boolean' | 'array' | 'object'}`;

/** One position in the values. */
export class Usage {
  readonly keys = new Map<string, Usage>();
  readonly uses = new Set<Use>();

  at(key: string): Usage {
    return remember(this.keys, key, () => new Usage());
  }
}

/** Any of: some of the values, a map or a list that the template built, and text. */
export class Flow {
  readonly values = new Set<Usage>();
  readonly fields = new Map<string, Set<Flow>>();
  readonly texts = new Set<string>();
  /** What this is the YAML or JSON of. It counts as used whole only once it is written out, and not in a checksum. */
  readonly encodes = new Set<Flow>();
  /** The values that this is the text of, and those whose type it names. */
  readonly textOf = new Set<Usage>();
  readonly typeOf = new Set<Usage>();
  /** Whether changing it leaves the release's values as they are. */
  isCopy = false;

  static of(flows: Iterable<Flow>): Flow {
    const result = new Flow();
    for (const flow of flows) result.add(flow);
    return result;
  }

  static text(...texts: string[]): Flow {
    const result = new Flow();
    for (const text of texts) result.texts.add(text);
    return result;
  }

  static value(usage: Usage): Flow {
    const result = new Flow();
    result.values.add(usage);
    return result;
  }

  add(other: Flow): this {
    for (const usage of other.values) this.values.add(usage);
    for (const usage of other.textOf) this.textOf.add(usage);
    for (const usage of other.typeOf) this.typeOf.add(usage);
    for (const text of other.texts) this.texts.add(text);
    for (const flow of other.encodes) this.encodes.add(flow);
    for (const [key, flows] of other.fields) for (const flow of flows) this.set(key, flow);
    this.isCopy ||= other.isCopy;
    return this;
  }

  set(key: string, flow: Flow): this {
    remember(this.fields, key, () => new Set<Flow>()).add(flow);
    return this;
  }

  get(key: string): Flow {
    const matching = [...this.fields].filter(([name]) => name === key || name === ANY || key === ANY);
    const flows = matching.flatMap(([, each]) => [...each]);
    // The same object is returned where possible, so that `set` on it is seen by all who hold it.
    if (flows.length === 1 && this.values.size === 0) return flows[0] as Flow;
    const result = Flow.of(flows);
    for (const usage of this.values) result.values.add(usage.at(key));
    if (this.texts.has(ANY)) result.texts.add(ANY);
    result.isCopy ||= this.isCopy;
    return result;
  }

  /** What it could be as text. */
  asTexts(): string[] {
    return this.values.size > 0 || this.texts.size === 0 ? [...this.texts, ANY] : [...this.texts];
  }

  asKeys(): string[] {
    return [...new Set(this.asTexts().map((text) => (text.includes(ANY) ? ANY : text)))];
  }

  mark(use: Use): this {
    for (const usage of this.values) usage.uses.add(use);
    return this;
  }

  print(): void {
    this.mark('printed');
    for (const flow of this.encodes) flow.passOn();
  }

  passOn(seen = new Set<Flow>()): void {
    // A helper is often given the top context beside its arguments, and that says nothing about the values.
    if (seen.has(this) || this.fields.has('Values')) return;
    seen.add(this);
    this.mark('whole');
    for (const flows of [this.encodes, ...this.fields.values()]) for (const flow of flows) flow.passOn(seen);
  }
}
