// `prevent_destroy` is removed together with the resource that it guards, and Terraform then deletes the resource.
// The blocks in this file stay in the configuration, so that removing a construct never deletes data.
import type { Problem } from '../../core/validation/findings';
import { labelName, listOf, object, type Fields } from '../../core/validation/shapes';
import { BUILT_IN_NAMESPACES } from '../../kubernetes/kinds';
import { resourceName } from './addresses';
import type { Lowered } from './lower';
import { guardMoves } from './moves';
import type { NamedResource } from './types';

export interface RetentionProps {
  /**
   * What has left the model and is to stay in the cluster. Terraform forgets it. An entry is needed for one deploy.
   */
  readonly leaveInCluster?: { readonly namespaces?: readonly string[]; readonly addons?: readonly string[] };
}

export const RETENTION_FIELDS: Fields<RetentionProps> = {
  leaveInCluster: object<NonNullable<RetentionProps['leaveInCluster']>>({
    namespaces: listOf(labelName),
    addons: listOf(labelName),
  }),
};

// A `removed` block needs a known address. These are the namespaces that keelson's own constructs declare.
const USUAL_NAMESPACES = ['longhorn-system', 'metallb-system', 'traefik'];

interface Settings extends RetentionProps {
  readonly addressPrefix?: string;
  readonly allowNamespaceDeletion?: boolean;
}

export function guardName({ addressPrefix }: Settings): string {
  return resourceName(addressPrefix, 'holds-data');
}

function addressOf(type: 'kubernetes_namespace' | 'helm_release', name: string, { addressPrefix }: Settings): string {
  return `${type}.${resourceName(addressPrefix, name)}`;
}

function addressesToLeave(settings: Settings): string[] {
  const { namespaces = [], addons = [] } = settings.leaveInCluster ?? {};
  return [
    ...namespaces.map((name) => addressOf('kubernetes_namespace', name, settings)),
    ...addons.map((name) => addressOf('helm_release', name, settings)),
  ];
}

/** These are only warnings, because stacks may share one list while some of them still deploy what it names. */
export function retentionProblems(resources: readonly NamedResource[], settings: Settings): Problem[] {
  const named = addressesToLeave(settings);
  return resources
    .filter(({ address, keep }) => !keep && named.includes(address))
    .map(({ title, construct }) => ({
      severity: 'warning',
      message: `\`leaveInCluster\` names ${title}, which ${construct.node.path} still deploys, so \`destroy\` would delete it.`,
      fix: 'Remove it from the model to have Terraform forget it.',
    }));
}

/** `inUse` tells whether the stack declares an address. A `removed` or `moved` block must not name such an address. */
export function addRetention(
  { resources, namespaces, blocks }: Lowered,
  inUse: (address: string) => boolean,
  settings: Settings,
): void {
  const usual = USUAL_NAMESPACES.map((name) => addressOf('kubernetes_namespace', name, settings));
  const absent = (address: string): boolean => !inUse(address);
  // A namespace that is no longer declared stays while anything is in it.
  const occupied = [...namespaces].filter((name) => !BUILT_IN_NAMESPACES.includes(name)).sort();
  const stillUsed = occupied.map((name) => addressOf('kubernetes_namespace', name, settings));
  const left = [...addressesToLeave(settings), ...stillUsed].filter(absent);
  const forgotten = new Set([...(settings.allowNamespaceDeletion ? [] : usual.filter(absent)), ...left]);
  for (const address of forgotten) blocks.forget(address);

  // The guard has an instance for each other protected resource. Removing the resource would destroy it, which fails.
  const others = resources.filter(({ address }) => !usual.includes(address));
  const having = (state: boolean): string[] =>
    others.filter(({ guarded }) => guarded === state).map(({ address }) => address);
  const name = guardName(settings);
  const guard = `terraform_data.${name}`;
  const path = ['resource', 'terraform_data', name];
  blocks.add([...path, 'lifecycle'], { prevent_destroy: true });
  blocks.add([...path, 'for_each'], {});
  for (const address of having(true)) blocks.add([...path, 'for_each', address], true);
  // An instance that is moved to an undeclared address is deleted without triggering `prevent_destroy`.
  for (const address of [...having(false), ...left].sort())
    blocks.moved(`${guard}["${address}"]`, `${guard}-released["${address}"]`);

  guardMoves(resources, blocks, {
    guard,
    addressOf: (addon) => addressOf('helm_release', addon, settings),
    isFree: (address) => absent(address) && !forgotten.has(address),
  });
}
