// `prevent_destroy` leaves the configuration together with the resource that it guards, and Terraform then deletes the
// resource. These blocks stay, so that removing a construct never deletes what holds data.
import { labelName } from '../core/names';
import { listOf, object, type Fields } from '../core/shapes';
import { resourceName } from './addresses';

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

// Only a name that is known can be forgotten, and these are the ones that keelson's own constructs declare.
const USUAL_NAMESPACES = ['longhorn-system', 'metallb-system', 'traefik'];

interface Settings extends RetentionProps {
  readonly addressPrefix?: string;
  readonly allowNamespaceDeletion?: boolean;
}

export interface Guarded {
  readonly address: string;
  /** False once the user has opted in to its deletion, and undefined if it never needed a guard. */
  readonly guarded?: boolean;
}

/** `inUse` has the addresses of the team's own resources, which a `removed` block must not name. */
export function retentionBlocks(resources: readonly Guarded[], inUse: ReadonlySet<string>, settings: Settings): object {
  const { addressPrefix, allowNamespaceDeletion, leaveInCluster: { namespaces = [], addons = [] } = {} } = settings;
  const namespace = (name: string): string => `kubernetes_namespace.${resourceName(addressPrefix, name)}`;
  const usual = USUAL_NAMESPACES.map(namespace);
  const named = [
    ...namespaces.map(namespace),
    ...addons.map((name) => `helm_release.${resourceName(addressPrefix, name)}`),
  ];
  const present = new Set(resources.map(({ address }) => address));
  const absent = (address: string): boolean => !present.has(address) && !inUse.has(address);
  const forgotten = [...new Set([...(allowNamespaceDeletion ? [] : usual), ...named])].filter(absent);

  // One instance for each other protected resource. Its block stays when the resource goes, and so refuses the plan.
  const others = resources.filter(({ address }) => !usual.includes(address));
  const having = (state: boolean): string[] =>
    others.filter(({ guarded }) => guarded === state).map(({ address }) => address);
  const guard = resourceName(addressPrefix, 'holds-data');
  // Moved to an address that is not declared, an instance is deleted without meeting its `prevent_destroy`.
  const released = [...new Set([...having(false), ...named.filter(absent)])].sort().map((address) => ({
    from: `terraform_data.${guard}["${address}"]`,
    to: `terraform_data.${guard}-released["${address}"]`,
  }));
  const for_each = Object.fromEntries(having(true).map((address) => [address, true]));
  return {
    resource: { terraform_data: { [guard]: { for_each, lifecycle: { prevent_destroy: true } } } },
    ...(released.length > 0 && { moved: released }),
    ...(forgotten.length > 0 && { removed: forgotten.map((from) => ({ from, lifecycle: { destroy: false } })) }),
  };
}
