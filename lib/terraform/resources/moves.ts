// If a release or an object gets a new address, Terraform deletes and creates it, in either order. To prevent that,
// state records each address under a name derived from the identity in the cluster, and a plan fails if it differs.
import { repeats } from '../../values/collections';
import { blockName, type Blocks } from '../hcl/blocks';
import { escapeTemplate, interpolate, quote } from '../hcl/syntax';
import type { NamedResource } from './types';

export interface StackAddresses {
  /** The address that an addon of this name would have. */
  addressOf(addon: string): string;
  /** Whether no block declares or forgets the address, so that a `moved` block may name it. */
  isFree(address: string): boolean;
  /** The address of the target's guard against removal. */
  readonly guard: string;
}

export function guardMoves(resources: readonly NamedResource[], blocks: Blocks, stack: StackAddresses): void {
  const addons = resources.filter(({ releaseName }) => releaseName !== undefined);
  const ambiguous = new Set(repeats(addons, ({ releaseName }) => releaseName as string).flat());
  for (const resource of resources) {
    const { address, identity, releaseName } = resource;
    if (identity === undefined) continue;
    const [plain, renamed, former] = ['address', 'renamed_address', 'former_address'].map(
      (purpose) => `terraform_data.${blockName(purpose, identity)}`,
    ) as [string, string, string];
    const record = (at: string, accepted: string[]): void =>
      addRecord(blocks, at, accepted, resource, releaseName ? [plain, renamed, former] : [plain], stack.guard);

    // A renamed addon that keeps its `releaseName` used to have that name, so keelson can make this move itself.
    const before = releaseName === undefined ? undefined : stack.addressOf(releaseName);
    if (before === undefined || before === address || ambiguous.has(resource) || !stack.isFree(before)) {
      record(plain, [address]);
      if (releaseName) blocks.moved(renamed, plain);
      continue;
    }
    blocks.moved(before, address);
    if (resource.guarded) blocks.moved(`${stack.guard}["${before}"]`, `${stack.guard}["${address}"]`);
    // A record never changes. The old record permits this move, and a new record guards against the next one.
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
    // The record waits for the resource, because a resource that was never created has no address to protect.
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
