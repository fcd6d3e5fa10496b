// To Terraform, a release or an object at a new address is one to delete and one to create, in either order. So state
// records the address of each under a name that comes from its place in the cluster, and a plan stops if that differs.
import { repeats } from '../../values/collections';
import { blockName, type Blocks } from '../hcl/blocks';
import { escapeTemplate, interpolate, quote } from '../hcl/syntax';
import type { NamedResource } from './types';

export interface Surroundings {
  /** The address that an addon of this name would have. */
  addressOf(addon: string): string;
  /** Whether nothing declares or forgets an address, so that a `moved` block may name it. */
  isFree(address: string): boolean;
  /** The target's guard against removal. */
  readonly guard: string;
}

export function guardMoves(resources: readonly NamedResource[], blocks: Blocks, around: Surroundings): void {
  const addons = resources.filter(({ releaseName }) => releaseName !== undefined);
  const ambiguous = new Set(repeats(addons, ({ releaseName }) => releaseName as string).flat());
  for (const resource of resources) {
    const { address, identity, releaseName } = resource;
    if (identity === undefined) continue;
    const [plain, renamed, former] = ['address', 'renamed_address', 'former_address'].map(
      (purpose) => `terraform_data.${blockName(purpose, identity)}`,
    ) as [string, string, string];
    const record = (at: string, accepted: string[]): void =>
      addRecord(blocks, at, accepted, resource, releaseName ? [plain, renamed, former] : [plain], around.guard);

    // An addon that is renamed and keeps its `releaseName` had that for a name, so this one move can be made for the user.
    const before = releaseName === undefined ? undefined : around.addressOf(releaseName);
    if (before === undefined || before === address || ambiguous.has(resource) || !around.isFree(before)) {
      record(plain, [address]);
      if (releaseName) blocks.moved(renamed, plain);
      continue;
    }
    blocks.moved(before, address);
    if (resource.guarded) blocks.moved(`${around.guard}["${before}"]`, `${around.guard}["${address}"]`);
    // A record never changes. The old one vouches for this move, and a new one guards against the next.
    blocks.moved(plain, former);
    record(former, [before, address]);
    record(renamed, [address]);
  }
}

function addRecord(
  blocks: Blocks,
  at: string,
  accepted: readonly string[],
  resource: NamedResource,
  records: readonly string[],
  guard: string,
): void {
  const { address, title, guarded, adoption } = resource;
  const forget = [...records, ...(guarded ? [`'\${self.input.guard}["\${self.input.address}"]'`] : [])].join(' ');
  const move = `terraform state mv \${self.input.address} ${address} && terraform state rm ${forget}`;
  const adopt =
    adoption && `terraform state rm \${self.input.address} ${forget} && ${escapeTemplate(adoption(address))}`;
  const steps = adopt
    ? `%{ if startswith(self.input.address, "${resource.type}.") }${move}%{ else }${adopt}%{ endif }`
    : move;
  blocks.resource('terraform_data', at.slice('terraform_data.'.length), {
    input: { address, guard },
    // What has never been created has no address to keep.
    depends_on: [address],
    lifecycle: {
      ignore_changes: ['input'],
      postcondition: [
        {
          condition: interpolate(`contains([${accepted.map(quote).join(', ')}], self.input.address)`),
          error_message: `Terraform would delete ${escapeTemplate(title ?? '')}, which moves from \${self.input.address} to ${address}. Undo that edit, or run this in the stack's folder and deploy again: ${steps}`,
        },
      ],
    },
  });
}
