import type { TerraformStack } from 'cdktf';
import { prerequisitesFor } from '../../lib/yandex/cluster/prerequisites';
import { guarded, Resource } from './elements';
import type { CloudSettings, ServiceAccountIds } from './props';

/** Each account's name, and its roles on the folder. */
const ACCOUNTS: Record<keyof ServiceAccountIds, readonly [name: string, roles: readonly string[]]> = {
  provider: ['provider', prerequisitesFor(0).roles],
  // Its key can be read in each cluster, so it cannot change a machine.
  cloudController: ['cloud-controller', ['compute.viewer', 'load-balancer.admin']],
  management: ['management', ['k8s.clusters.agent', 'vpc.publicAdmin']],
  managementNodes: ['management-nodes', ['container-registry.images.puller']],
};

export interface Account {
  readonly id: string;
  /** What acts as the account depends on these, so that it can still clean up during a `destroy`. */
  readonly grants: Resource[];
}

export function addAccount(stack: TerraformStack, settings: CloudSettings, purpose: keyof ServiceAccountIds): Account {
  const given = settings.existing.serviceAccountIds?.[purpose];
  if (given !== undefined) return { id: given, grants: [] };
  const [name, roles] = ACCOUNTS[purpose];
  const attributes = { name: `${settings.name}-${name}` };
  const { id } = new Resource(stack, 'iam_service_account', name, attributes, guarded(settings));
  // A member is added to a role. A binding would take the role from everyone else.
  const grant = (role: string): Resource =>
    new Resource(stack, 'resourcemanager_folder_iam_member', `${name}_${role.replaceAll('.', '-')}`, {
      folder_id: settings.folderId,
      role,
      member: `serviceAccount:${id}`,
    });
  return { id, grants: roles.map(grant) };
}
