// The cluster of Managed Service for Kubernetes in which Cluster API runs.
import { Fn, type TerraformStack } from 'cdktf';
import { toGib, toMachineSpec } from '../../lib/yandex/cluster/machine';
import { addAccount } from './accounts';
import { guarded, Lookup, Resource } from './elements';
import type { Network } from './network';
import type { CloudSettings, ManagementClusterProps } from './props';
import { allow, ANYWHERE, asBlocks, NODE_RULES } from './security-rules';

export interface Management {
  readonly kubeconfigCommand: string;
  readonly host: string;
  readonly caCertificate: string;
  /** Not set for an existing cluster. */
  readonly version?: string;
}

type Filled = Required<ManagementClusterProps>;

export function managementSettings({ management, zones }: CloudSettings): Filled {
  return {
    version: '1.33',
    zone: zones[0] ?? '',
    nodes: 2,
    machine: {},
    publicApi: true,
    allowFrom: ANYWHERE,
    podCidr: '10.112.0.0/16',
    serviceCidr: '10.96.0.0/16',
    releaseChannel: 'STABLE',
    ...management,
  };
}

export function addManagement(stack: TerraformStack, settings: CloudSettings, network: Network): Management {
  const given = settings.existing.managementClusterId;
  const own = managementSettings(settings);
  const cluster = given
    ? new Lookup(stack, 'kubernetes_cluster', 'management', { cluster_id: given })
    : addCluster(stack, settings, own, network);
  const id = given ?? cluster.getStringAttribute('id');
  const master = (attribute: string): string => cluster.getStringAttribute(`master[0].${attribute}`);
  const endpoints = [master('external_v4_endpoint'), master('internal_v4_endpoint')];
  return {
    kubeconfigCommand: `yc managed-kubernetes cluster get-credentials --id ${id} --${own.publicApi ? 'external' : 'internal'}`,
    host: Fn.coalesce(own.publicApi ? endpoints : endpoints.slice(1)),
    caCertificate: master('cluster_ca_certificate'),
    version: given ? undefined : own.version,
  };
}

function addCluster(stack: TerraformStack, settings: CloudSettings, own: Filled, network: Network): Resource {
  const { version, zone, podCidr, serviceCidr } = own;
  const name = `${settings.name}-management`;
  const subnetId = network.subnets.get(zone)?.id;
  const [account, nodeAccount] = [
    addAccount(stack, settings, 'management'),
    addAccount(stack, settings, 'managementNodes'),
  ];
  const group = new Resource(stack, 'vpc_security_group', 'management', {
    name,
    network_id: network.id,
    ...asBlocks([
      ...NODE_RULES,
      { ...allow('Pods and services', [podCidr, serviceCidr], 0, 65535), protocol: 'ANY' },
      ...[443, 6443].map((port) => allow('Kubernetes API', own.allowFrom, port)),
    ]),
  });
  const master = {
    version,
    zonal: { zone, subnet_id: subnetId },
    public_ip: own.publicApi,
    security_group_ids: [group.id],
  };
  const cluster = new Resource(
    stack,
    'kubernetes_cluster',
    'management',
    {
      name,
      network_id: network.id,
      cluster_ipv4_range: podCidr,
      service_ipv4_range: serviceCidr,
      release_channel: own.releaseChannel,
      service_account_id: account.id,
      node_service_account_id: nodeAccount.id,
      master,
    },
    { ...guarded(settings), dependsOn: [...account.grants, ...nodeAccount.grants] },
  );

  const { platformID, resources, bootDisk } = toMachineSpec(own.machine);
  const { cores, memory, coreFraction, gpus } = resources;
  new Resource(stack, 'kubernetes_node_group', 'management', {
    name,
    version,
    cluster_id: cluster.id,
    scale_policy: { fixed_scale: { size: own.nodes } },
    allocation_policy: { location: [{ zone }] },
    instance_template: {
      platform_id: platformID,
      resources: { cores, memory: toGib(memory), core_fraction: coreFraction, gpus },
      boot_disk: { type: bootDisk.typeID, size: Math.ceil(toGib(bootDisk.size)) },
      network_interface: [{ subnet_ids: [subnetId], security_group_ids: [group.id] }],
    },
  });
  return cluster;
}
