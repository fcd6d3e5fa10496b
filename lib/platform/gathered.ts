import type { Draft, TargetCheck } from '../core/model/draft';

/** What constructs hand in one by one, for a check that needs all of their target's. */
export class Gathered<T> {
  private readonly items = new WeakMap<Draft, T[]>();

  constructor(private readonly check: TargetCheck) {}

  add(draft: Draft, item: T): void {
    this.items.set(draft, [...this.of(draft), item]);
    draft.checks.add(this.check);
  }

  of(draft: Draft): readonly T[] {
    return this.items.get(draft) ?? [];
  }
}
