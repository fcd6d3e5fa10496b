import type { Format } from '../../lib/kubernetes/names';
import { flag, integer, listOf, mapOf, object, oneOf, required, secret } from '../../lib/core/validation/shapes';
import { text, textOrToken, withoutFallback } from '../../lib/core/validation/shapes';
import { BACKEND, CONSUL } from '../../lib/terraform/stack/backend';
import type { ClusterStackProps } from '../../lib/terraform/stack/cluster-stack';
import { CIDR, orOff, PORT } from '../../lib/yandex/cluster/cluster-shapes';
import { SSH_KEYS } from '../../lib/yandex/cluster/kubeadm-shapes';
import { MACHINE, type MachineProps } from '../../lib/yandex/cluster/machine';
import { CLOUD_ID, SSH_DESTINATION } from '../../lib/yandex/formats';

export interface ManagementClusterProps {
  /** A minor version of Kubernetes that Managed Service for Kubernetes offers. @default '1.33' */
  readonly version?: string;
  /** A change replaces the cluster. @default the first of `zones` */
  readonly zone?: string;
  /** @default 2 */
  readonly nodes?: number;
  /** @default 2 cores, 4Gi and a 100Gi network-ssd on standard-v3 */
  readonly machine?: MachineProps;
  /** Gives its API a public address. A change replaces the cluster. @default true */
  readonly publicApi?: boolean;
  /** The networks that may reach its API, which asks for a login in any case. @default all */
  readonly allowFrom?: readonly string[];
  /** A change replaces the cluster. @default '10.112.0.0/16' */
  readonly podCidr?: string;
  /** A change replaces the cluster. @default '10.96.0.0/16' */
  readonly serviceCidr?: string;
  /** @default 'STABLE' */
  readonly releaseChannel?: 'STABLE' | 'REGULAR' | 'RAPID';
}

export interface JumpHostProps {
  /** Public keys that may log in as `ubuntu`. */
  readonly sshKeys: readonly string[];
  /** The networks that may reach its SSH port. @default all */
  readonly allowFrom?: readonly string[];
}

export interface ServiceAccountIds {
  /** The Cluster API provider's. */
  readonly provider?: string;
  /** That of the cloud controller in each cluster. */
  readonly cloudController?: string;
  /** The one with which the management cluster makes its nodes. */
  readonly management?: string;
  /** The one with which those nodes pull images. */
  readonly managementNodes?: string;
}

/** Parts that someone else has made. The stack neither changes nor deletes them. */
export interface ExistingCloud {
  /** The stack adds rules to its default security group, and leaves the other rules alone. */
  readonly networkId?: string;
  /** By zone. Each needs a route to the internet. */
  readonly subnetIds?: Readonly<Record<string, string>>;
  /** A route table with a route to the internet, for the subnets that the stack makes. */
  readonly routeTableId?: string;
  /** Says that the default security group has the clusters' `prerequisites` already. */
  readonly securityGroupRules?: boolean;
  /** These are given no roles. */
  readonly serviceAccountIds?: ServiceAccountIds;
  /** A cluster of Managed Service for Kubernetes, with a route to the network. */
  readonly managementClusterId?: string;
  /** As ssh takes it, such as `ubuntu@192.0.2.1`. */
  readonly jumpHost?: string;
}

export interface YandexCloudStackProps extends Pick<ClusterStackProps, 'backend' | 'consul'> {
  readonly folderId: string;
  /** Each gets a subnet. */
  readonly zones: readonly string[];
  /** Starts the name of all that is created. Service accounts need names that are unique in the cloud. @default the stack's id */
  readonly name?: string;
  /**
   * The range of each zone's subnet. A change replaces the subnet.
   * @default 10.128.0.0/20 for the zone that ends in "a", 10.129.0.0/20 for "b", and so on; none in an existing network
   */
  readonly subnetCidrs?: Readonly<Record<string, string>>;
  /** The `port`s of the clusters, which the security group opens. @default [8443] */
  readonly apiPorts?: readonly number[];
  /** The cluster that manages the others. With `false`, bring your own. @default one master and two nodes */
  readonly management?: ManagementClusterProps | false;
  /** A small machine with a public address, through which you reach the clusters' APIs. @default none */
  readonly jumpHost?: JumpHostProps;
  /** Node images by name, each the URL of a file in Object Storage. `imageId(name)` gives their ids. @default none */
  readonly images?: Readonly<Record<string, string>>;
  readonly existing?: ExistingCloud;
  /** Lets `destroy`, or a change that replaces them, delete the network, the accounts and the management cluster. @default false */
  readonly allowDeletion?: boolean;
}

/** Checked props, with the name filled in. */
export type CloudSettings = YandexCloudStackProps & { readonly name: string; readonly existing: ExistingCloud };

// The cloud takes 63 characters, and the stack joins two such names or adds a suffix.
export const CLOUD_NAME: Format = {
  pattern: /^[a-z]([-a-z0-9]{0,28}[a-z0-9])?$/,
  expected: 'at most 30 lower-case letters, digits and "-", starting with a letter and not ending with "-"',
};
const ZONE: Format = { pattern: /^[a-z][-a-z0-9]*-[a-z]$/, expected: 'a zone such as ru-central1-a' };
const ID = textOrToken(CLOUD_ID);
const NETWORKS = listOf(CIDR, 1);

const MANAGEMENT = object<ManagementClusterProps>({
  version: text({ pattern: /^1\.\d\d$/, expected: "a minor version such as '1.33'" }),
  zone: text(ZONE),
  nodes: integer(1, 100),
  machine: MACHINE,
  publicApi: flag,
  allowFrom: NETWORKS,
  podCidr: CIDR,
  serviceCidr: CIDR,
  releaseChannel: oneOf('STABLE', 'REGULAR', 'RAPID'),
});

export const PROPS = object<YandexCloudStackProps>({
  folderId: required(ID),
  zones: required(listOf(text(ZONE), 1)),
  name: text(CLOUD_NAME),
  subnetCidrs: mapOf(ZONE, CIDR),
  apiPorts: listOf(PORT, 1),
  management: orOff(MANAGEMENT),
  jumpHost: object<JumpHostProps>({ sshKeys: required(SSH_KEYS), allowFrom: NETWORKS }),
  images: mapOf(
    CLOUD_NAME,
    secret(
      textOrToken({
        pattern: /^https:\/\/([-a-z0-9.]+\.)?storage\.yandexcloud\.(net|kz)\/\S+$/,
        expected: 'a URL such as https://storage.yandexcloud.net/bucket/node.qcow2',
      }),
    ),
  ),
  existing: withoutFallback(
    object<ExistingCloud>({
      networkId: ID,
      subnetIds: mapOf(ZONE, ID),
      routeTableId: ID,
      securityGroupRules: flag,
      serviceAccountIds: object<ServiceAccountIds>({
        provider: ID,
        cloudController: ID,
        management: ID,
        managementNodes: ID,
      }),
      managementClusterId: ID,
      jumpHost: textOrToken(SSH_DESTINATION),
    }),
  ),
  allowDeletion: flag,
  backend: BACKEND,
  consul: CONSUL,
});
