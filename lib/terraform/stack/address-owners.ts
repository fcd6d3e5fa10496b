// CDKTF silently merges two resources with the same address, and Terraform lets two addresses manage one object.
import type { IConstruct } from 'constructs';
import { toFinding, type Finding } from '../../core/validation/findings';
import type { NamedResource } from '../resources/types';
import { addressOf, type StackContents } from './contents';

/** Tracks which construct owns each address of a stack, and each release and object in its clusters. */
export class AddressOwners {
  readonly findings: Finding[] = [];
  /** The keys of the blocks that a target has added to the stack. */
  readonly written = new Set<string>();
  private readonly team: ReadonlyMap<string, IConstruct>;
  private readonly addresses = new Map<string, IConstruct>();
  private readonly objects = new Map<string, IConstruct>();

  constructor({ resources }: StackContents) {
    this.team = new Map(resources.map((resource) => [addressOf(resource), resource]));
  }

  has(address: string): boolean {
    return this.ownerOf(address) !== undefined;
  }

  /** Only the user's resources can conflict with a guard. Targets may share one, and their instances are merged. */
  claimGuard(address: string, target: IConstruct): void {
    const other = this.team.get(address);
    if (other) this.refuseAddress(address, target, other);
  }

  claim(resource: NamedResource): void {
    const { address, construct, title, identity } = resource;
    const other = this.ownerOf(address);
    if (other) return this.refuseAddress(address, construct, other);
    this.addresses.set(address, construct);
    if (identity === undefined) return;

    const earlierOwner = this.objects.get(identity);
    this.objects.set(identity, construct);
    if (!earlierOwner) return;
    const message = `${earlierOwner.node.path} deploys ${title} too, through the same provider.`;
    const fix = "Remove one of them, or give each target its own cluster's `helmProvider` and `kubernetesProvider`.";
    this.findings.push(toFinding(construct, { message, fix }));
  }

  private ownerOf(address: string): IConstruct | undefined {
    return this.addresses.get(address) ?? this.team.get(address);
  }

  private refuseAddress(address: string, construct: IConstruct, other: IConstruct): void {
    const message = `the Terraform address ${address} is taken by ${other.node.path}.`;
    const fix = 'Remove one of them, or give the target an `addressPrefix`.';
    this.findings.push(toFinding(construct, { message, fix }));
  }
}
