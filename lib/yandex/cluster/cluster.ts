import type { Construct } from 'constructs';
import { Addon } from '../../core/constructs/addon';
import type { Draft } from '../../core/model/draft';
import { Manifest, type ManifestProps } from '../../core/constructs/manifest';
import { dependsOn, Member } from '../../core/constructs/component';
import { unlessEmpty } from '../../values/collections';
import { claimBalancer } from './name-conflicts';
import { CloudController } from '../addons/cloud-controller';
import type { ClusterctlOptions, WorkerPoolProps, YandexClusterProps } from './cluster-props';
import { clusterProblems, tokenRequirements } from './cluster-rules';
import { CLUSTER, NAME } from './cluster-shapes';
import { translateEnv, type ClusterctlEnv, type Takeover } from './clusterctl';
import { Cni } from '../addons/cni';
import type { ClusterFacts } from '../addons/workload-cluster';
import { addHealthCheck } from './health-check';
import { controlPlaneConfig } from './kubeadm';
import { prerequisitesFor, type YandexPrerequisites } from './prerequisites';
import { DEFAULT_REPLICAS, DEFAULTS, type ClusterSettings } from './settings';
import { CLUSTER_API, CLUSTER_NAME_LABEL, INFRASTRUCTURE_API, machineSpec, Template } from './template';
import { WorkerPool } from './worker-pool';

type ObjectRef = Pick<ManifestProps, 'apiVersion' | 'kind' | 'name'>;

/** A Kubernetes cluster in Yandex Cloud, as Cluster API objects for the management cluster that the target stands for. */
export class YandexCluster extends Member {
  /** What `clusterctl generate cluster` makes of these variables, with its one pool, "worker". */
  static fromClusterctlEnv(
    scope: Construct,
    name: string,
    env: ClusterctlEnv,
    options: ClusterctlOptions = {},
  ): YandexCluster {
    const { props, workers, takeover, problems } = translateEnv(name, env, options);
    const cluster = new YandexCluster(scope, name, props, takeover);
    problems.forEach(cluster._report);
    if (workers) cluster.addPool('worker', workers, takeover?.workers);
    return cluster;
  }

  readonly name: string;
  /** On the management cluster. */
  readonly namespace: string;
  /** The Secret in `namespace` where Cluster API puts the admin kubeconfig, under the key `value`. */
  readonly kubeconfigSecretName: string;
  readonly prerequisites: YandexPrerequisites;
  /** Missing if it is turned off. */
  readonly cni?: Cni;

  private readonly settings: ClusterSettings;
  private readonly facts: ClusterFacts;
  private readonly groundwork: Construct[];
  private readonly adopt: boolean;

  constructor(scope: Construct, id: string, props: YandexClusterProps);
  /** @internal */
  constructor(scope: Construct, id: string, props: YandexClusterProps, takeover: Takeover | undefined);
  constructor(scope: Construct, id: string, props: YandexClusterProps, takeover?: Takeover) {
    super(scope, id);
    const checked = this._read(CLUSTER, props);
    const name = checked.name ?? this._read(NAME, id, 'name');
    const settings = (this.settings = { ...DEFAULTS, ...checked, name });
    const { namespace, folderId, networkId, podCidr, controlPlane = {}, cloudController = {}, cni = {} } = settings;
    const { replicas = DEFAULT_REPLICAS.controlPlane } = controlPlane;
    const selector = { [CLUSTER_NAME_LABEL]: name };
    const keep = !settings.allowDeletion;
    const fewestNodes = (): number => this.pools().reduce((sum, pool) => sum + pool._fewestNodes, replicas);
    this.facts = { name, namespace, folderId, networkId, podCidr, selector, keep, fewestNodes };
    this.adopt = takeover !== undefined;
    this.name = name;
    this.namespace = namespace;
    this.kubeconfigSecretName = `${name}-kubeconfig`;
    this.prerequisites = prerequisitesFor(settings.port);

    const machines = { name: `${name}-control-plane`, labels: { ...selector, 'cluster.x-k8s.io/control-plane': '' } };
    const template = new Template(this, 'control-plane-machine', {
      kind: 'YandexMachineTemplate',
      name: machines.name,
      namespace,
      spec: machineSpec(controlPlane, settings),
      original: takeover?.controlPlane,
    });
    [...clusterProblems(settings), ...template.nameProblems("the cluster's name")].forEach(this._report);
    claimBalancer(this, name, folderId, cloudController !== false);

    const infrastructure = this.addInfrastructure();
    const plane = this.addControlPlane(machines.name, replicas, template);
    const cluster = this.addCluster(infrastructure, plane);
    const healthChecks = addHealthCheck(this, this.facts, machines, controlPlane.healthCheck);
    const controller = cloudController
      ? new CloudController(this, 'cloud-controller', this.facts, cloudController)
      : undefined;
    this.cni = cni ? new Cni(this, 'cni', this.facts, cni) : undefined;

    // Argo CD starts a wave when the one before is healthy. The cluster is not healthy without its CNI and cloud
    // controller, nor they without it, so all wait for the same passive objects and never for each other.
    this.groundwork = [template, infrastructure, ...(controller?.resources ?? [])];
    for (const object of [cluster, plane, ...healthChecks, controller?.resourceSet, this.cni?._proxy]) {
      if (object) dependsOn(object, ...this.groundwork);
    }
    this._atSynthesis((draft) => {
      for (const requirement of tokenRequirements(settings)) draft.require(this, requirement);
      this.warnOfAddons(draft);
    });
  }

  /** Adds workers of one shape in one zone. Their MachineDeployment is named `<cluster>-<name>`. */
  addWorkerPool(name: string, props: WorkerPoolProps = {}): WorkerPool {
    return this.addPool(name, props);
  }

  private addPool(name: string, props: WorkerPoolProps, original?: object): WorkerPool {
    const id = `pool-${typeof name === 'string' ? name : 'unnamed'}`;
    if (name === 'control-plane' || this.node.tryFindChild(id)) {
      this._report({
        message: `the name "${name}" is taken, so a pool cannot have it.`,
        fix: 'Give the pool another name.',
      });
      // Under a spare name, so that its props are still checked and its objects clash with nothing.
      return this.addPool(`taken-${this.node.children.length}`, props);
    }
    const { settings, facts, groundwork } = this;
    const subnets = [settings.subnet, ...this.pools().map((pool) => pool._subnet)];
    return new WorkerPool(this, id, { name, settings, facts, subnets, groundwork, original }, props);
  }

  private pools(): WorkerPool[] {
    return this.node.children.filter((child) => child instanceof WorkerPool);
  }

  /** Only a warning, since an addon such as the cluster autoscaler may well belong on the management cluster. */
  private warnOfAddons(draft: Draft): void {
    for (const addon of this.node.findAll().filter((part) => part instanceof Addon)) {
      draft.report(addon, {
        severity: 'warning',
        message: `being under the YandexCluster "${this.name}" does not install it in that cluster.`,
        fix: 'Use an AddonClaim with that `cluster`. If it is meant for the management cluster, create it under the target.',
      });
    }
  }

  private addObject(id: string, ref: ObjectRef, body: ManifestProps['body']): Manifest {
    return new Manifest(this, id, {
      ...ref,
      namespace: this.namespace,
      keep: this.facts.keep,
      adopt: this.adopt,
      body,
    });
  }

  private addInfrastructure(): Manifest {
    const { name, folderId, networkId, subnet, labels, loadBalancer } = this.settings;
    // The balancer is immutable, and the provider's template leaves its ports to their defaults.
    const port = this.adopt ? undefined : this.settings.port;
    // No controlPlaneEndpoint: the provider fills it in, and a wrong one can never be mended.
    return this.addObject('infrastructure', { apiVersion: INFRASTRUCTURE_API, kind: 'YandexCluster', name }, () => ({
      spec: {
        folderID: folderId,
        network: { id: networkId },
        labels: unlessEmpty(labels),
        loadBalancer: {
          type: 'ALB',
          backendPort: port,
          listener: { address: loadBalancer?.address, port, subnet: { id: subnet.id, zoneID: subnet.zone } },
        },
      },
    }));
  }

  private addControlPlane(name: string, replicas: number, template: Template): Manifest {
    const { version, port, controlPlane: { kubeadm = {} } = {} } = this.settings;
    const ref = { apiVersion: 'controlplane.cluster.x-k8s.io/v1beta1', kind: 'KubeadmControlPlane', name };
    return this.addObject('control-plane', ref, () => ({
      spec: {
        replicas,
        version,
        machineTemplate: { infrastructureRef: template.ref },
        kubeadmConfigSpec: controlPlaneConfig(kubeadm, port, this.settings),
      },
    }));
  }

  private addCluster(infrastructure: Manifest, controlPlane: Manifest): Manifest {
    const { name, podCidr, serviceCidr } = this.settings;
    const refTo = (object: Manifest): ObjectRef => ({
      apiVersion: object.apiVersion,
      kind: object.kind,
      name: object.name,
    });
    return this.addObject('cluster', { apiVersion: CLUSTER_API, kind: 'Cluster', name }, () => ({
      // Whatever installed a running cluster's CNI may select it by the template's label, and uninstall it without.
      metadata: { labels: { ...this.facts.selector, ...(this.adopt && { cni: 'cilium' }) } },
      spec: {
        clusterNetwork: { pods: { cidrBlocks: [podCidr] }, services: { cidrBlocks: [serviceCidr] } },
        infrastructureRef: refTo(infrastructure),
        controlPlaneRef: refTo(controlPlane),
      },
    }));
  }
}
