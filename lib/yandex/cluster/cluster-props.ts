import type { CloudControllerProps } from '../addons/cloud-controller';
import type { CniProps } from '../addons/cni';
import type { MachineProps } from './machine';

export interface YandexSubnet {
  /** The id of a subnet in the cluster's network. */
  readonly id: string;
  /** The zone that the subnet is in, such as `ru-central1-a`. */
  readonly zone: string;
}

/** A file that is written before kubeadm runs. Give `content` or `fromSecret`. */
export interface NodeFile {
  /** The file's absolute path. */
  readonly path: string;
  /** Text that is no secret: it is written to the output. */
  readonly content?: string;
  /** A Secret in the cluster's namespace on the management cluster. */
  readonly fromSecret?: { readonly name: string; readonly key: string };
  /** In octal, such as `'0640'`. @default '0644' */
  readonly permissions?: string;
  /** A user, or `user:group`. @default 'root:root' */
  readonly owner?: string;
}

/** Additions to a node's bootstrap. cloud-init reads all of them as Jinja, so write a literal `{{` as `{{ '{{' }}`. */
export interface KubeadmProps {
  /** Flags by name, without the leading dashes. */
  readonly kubeletArgs?: Readonly<Record<string, string>>;
  /** Written before any command runs. */
  readonly files?: readonly NodeFile[];
  /** Shell commands that run before kubeadm, once the host name is set. */
  readonly preCommands?: readonly string[];
  /** Shell commands that run after kubeadm. */
  readonly postCommands?: readonly string[];
}

export interface ControlPlaneKubeadmProps extends KubeadmProps {
  /** Flags of kube-apiserver, without the leading dashes. */
  readonly apiServerArgs?: Readonly<Record<string, string>>;
  /** Flags of kube-controller-manager, without the leading dashes. */
  readonly controllerManagerArgs?: Readonly<Record<string, string>>;
  /** Flags of kube-scheduler, without the leading dashes. */
  readonly schedulerArgs?: Readonly<Record<string, string>>;
  /** More names and addresses for the API server's certificate. */
  readonly certSans?: readonly string[];
}

export interface HealthCheckProps {
  /** How long a node may be not Ready before its machine is replaced. @default 5 */
  readonly unhealthyMinutes?: number;
  /** How long a new machine has to join. @default 10 */
  readonly startupMinutes?: number;
  /** Nothing is replaced while more machines than this count, or share such as `'40%'`, are unhealthy. @default no limit */
  readonly maxUnhealthy?: number | string;
}

export interface NodeGroupProps {
  /** @default 2 cores, 4Gi and a 100Gi network-ssd on standard-v3 */
  readonly machine?: MachineProps;
  /** @default the cluster's */
  readonly imageId?: string;
  /** Gives each machine a public address. Without one, the subnet needs a NAT gateway. @default false */
  readonly publicIp?: boolean;
  /** Replaces machines whose nodes stop being Ready. @default false */
  readonly healthCheck?: HealthCheckProps | boolean;
}

export interface ControlPlaneProps extends NodeGroupProps {
  /** An odd number. @default 3 */
  readonly replicas?: number;
  /** A change replaces the machines. @default no additions */
  readonly kubeadm?: ControlPlaneKubeadmProps;
}

export interface NodeTaint {
  readonly key: string;
  readonly value?: string;
  readonly effect: 'NoSchedule' | 'PreferNoSchedule' | 'NoExecute';
}

export interface WorkerPoolProps extends NodeGroupProps {
  /** @default 1, unless there is `autoscaling` */
  readonly replicas?: number;
  /** Bounds for a cluster autoscaler, which then owns the count. It is not installed for you. */
  readonly autoscaling?: { readonly min: number; readonly max: number };
  /** A pool is in one zone. @default the cluster's */
  readonly subnet?: YandexSubnet;
  /**
   * Holds the pool back while the control plane is upgraded. At an older minor version it gets no new machines.
   * @default the cluster's
   */
  readonly version?: string;
  /** A change may replace the machines. @default none */
  readonly nodeLabels?: Readonly<Record<string, string>>;
  /** A change replaces the machines. @default none */
  readonly taints?: readonly NodeTaint[];
  /** A change replaces the machines. @default no additions */
  readonly kubeadm?: KubeadmProps;
  /** Lets a prune or a `destroy` delete the pool and its machines. @default the cluster's */
  readonly allowDeletion?: boolean;
}

export interface YandexClusterProps {
  /** @default the construct's id */
  readonly name?: string;
  /** Where the objects go on the management cluster. @default 'default' */
  readonly namespace?: string;
  /** Where the machines and the balancer are created. */
  readonly folderId: string;
  /** The network that every subnet of the cluster belongs to. */
  readonly networkId: string;
  /** The subnet of the control plane, of its balancer, and of each pool that does not name another. */
  readonly subnet: YandexSubnet;
  /** An image with kubeadm and the kubelet of `version`. */
  readonly imageId: string;
  /** The version of Kubernetes, such as `v1.31.4`. */
  readonly version: string;
  /** @default three machines of the default shape */
  readonly controlPlane?: ControlPlaneProps;
  /** The port of the API, on the balancer and on the nodes. It cannot be changed later. @default 8443 */
  readonly port?: number;
  /** The API's balancer. It cannot be changed later. @default one at an address that the cloud picks */
  readonly loadBalancer?: {
    /** The provider supports only this type of balancer. */
    readonly type?: 'ALB';
    /** A free IPv4 address in `subnet`. @default one that the cloud picks */
    readonly address?: string;
  };
  /** @default '172.25.0.0/16' */
  readonly podCidr?: string;
  /** @default '172.26.0.0/16' */
  readonly serviceCidr?: string;
  /** Yandex Cloud labels. The provider puts them on the balancer only. @default none */
  readonly labels?: Readonly<Record<string, string>>;
  /** Public keys that may log in to every node as `sshUser`, with sudo. @default none */
  readonly sshKeys?: readonly string[];
  /** The user that is created for `sshKeys`. @default 'capi' */
  readonly sshUser?: string;
  /** The host, such as `ubuntu@192.0.2.1`, that `keelson cluster kubeconfig` gives as the way to the API. @default none */
  readonly jumpHost?: string;
  /** Nodes stay tainted until a cloud controller runs, so `false` is for bringing your own. @default on */
  readonly cloudController?: CloudControllerProps | false;
  /** The network plugin. Nodes are not Ready without one, so use `false` only to install your own. @default Cilium */
  readonly cni?: CniProps | false;
  /** Lets a prune or a `destroy` delete the cluster and its machines. @default false */
  readonly allowDeletion?: boolean;
}

/** Options for `fromClusterctlEnv`. Each option overrides the variable for the same setting. */
export interface ClusterctlOptions extends Partial<
  Omit<YandexClusterProps, 'name' | 'folderId' | 'networkId' | 'subnet'>
> {
  /**
   * Takes over a cluster that was made from these variables, without replacing a machine. The cloud controller and the
   * CNI are then off by default. Leave the variables as they were, and make later changes in these options.
   * @default false
   */
  readonly adopt?: boolean;
  /** Changes to the template's one pool, "worker". `false` leaves it out. */
  readonly workers?: WorkerPoolProps | false;
}
