// Computes `depends_on` between the resources of one target.
import { stepsBefore, unitsOf, type Step, type Unit } from '../../core/model/units';
import { remember } from '../../values/collections';
import { blockName, type Blocks } from '../hcl/blocks';
import { interpolate } from '../hcl/syntax';

/** Maps each local that represents a group of resources to their addresses. */
export type Groups = ReadonlyMap<string, readonly string[]>;

/** If either side of a barrier has at most this many resources, `depends_on` lists them directly. */
const FEW = 4;

export class Dependencies {
  readonly groups = new Map<string, readonly string[]>();
  private readonly followers = new Map<Step, number>();
  private readonly addresses = new Map<Step, readonly string[]>();

  /** @param resources Must contain a unit before `of` is called for any unit that follows it. */
  constructor(
    units: readonly Unit[],
    private readonly resources: ReadonlyMap<Unit, { readonly address: string }>,
    private readonly blocks: Blocks,
  ) {
    for (const step of units.flatMap(stepsBefore)) this.followers.set(step, (this.followers.get(step) ?? 0) + 1);
  }

  of(unit: Unit): Set<string> {
    return new Set(unit.after.flatMap((step) => remember(this.addresses, step, () => this.addressesFor(step))));
  }

  /** Many-to-many dependencies go through a local, which keeps the output linear in size and adds nothing to state. */
  private addressesFor(step: Step): readonly string[] {
    const members = unitsOf(step).flatMap((unit) => this.resources.get(unit)?.address ?? []);
    if (members.length <= FEW || (this.followers.get(step) ?? 0) <= FEW) return members;
    members.sort();
    const ids = members.map((address) => interpolate(`${address}.id`));
    const local = this.blocks.local(blockName('after', members.join()), ids);
    this.groups.set(local, members);
    return [local];
  }
}
