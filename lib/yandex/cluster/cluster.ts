import type { Construct, IConstruct } from 'constructs';
import {
  Addon,
  addRule,
  Component,
  dependsOn,
  isComplete,
  onSynthesis,
  PlainObject,
  readProps,
  reporter,
} from '../../extend';
import type { PlainObjectProps, RuleContext, SynthesisContext } from '../../extend';
import { compact, unlessEmpty } from '../../values/collections';
import { CloudController } from '../addons/cloud-controller';
import { Cni } from '../addons/cni';
import type { ClusterFacts } from '../addons/workload-cluster';
import { JUMP_HOST_ANNOTATION } from '../formats';
import { YandexProviderCredentials } from '../provider/credentials';
import { YandexProvider } from '../provider/provider';
import type { ClusterctlOptions, WorkerPoolProps, YandexClusterProps } from './cluster-props';
import { clusterProblems, tokenRequirements } from './cluster-rules';
import { CLUSTER, NAME } from './cluster-shapes';
import { translateEnv, type ClusterctlEnv, type Translation } from './clusterctl';
import { addHealthCheck } from './health-check';
import { controlPlaneConfig } from './kubeadm';
import { nameConflicts, type CloudName } from './name-conflicts';
import { prerequisitesFor, type YandexPrerequisites } from './prerequisites';
import { DEFAULT_REPLICAS, DEFAULTS, type ClusterSettings } from './settings';
import { CLUSTER_API, CLUSTER_NAME_LABEL, INFRASTRUCTURE_API, machineSpec, Template } from './template';
import { WorkerPool } from './worker-pool';

type ObjectRef = Pick<PlainObjectProps, 'apiVersion' | 'kind' | 'name'>;

/** A Kubernetes cluster in Yandex Cloud, as Cluster API objects. Its target is the management cluster. */
export class YandexCluster extends Component {
  /** Creates the cluster that `clusterctl generate cluster` would make from these variables, with its pool "worker". */
  static fromClusterctlEnv(
    scope: Construct,
    name: string,
    env: ClusterctlEnv,
    options: ClusterctlOptions = {},
  ): YandexCluster {
    const translation = translateEnv(name, env, options);
    const { props, workers, takeover } = translation;
    const cluster = new YandexCluster(scope, name, props, translation);
    if (workers) cluster.addPool('worker', workers, takeover?.workers);
    return cluster;
  }

  readonly name: string;
  /** The namespace of the cluster's objects on the management cluster. */
  readonly namespace: string;
  /** The Secret in `namespace` where Cluster API puts the admin kubeconfig, under the key `value`. */
  readonly kubeconfigSecretName: string;
  readonly prerequisites: YandexPrerequisites;
  /** The network plugin. Not set if it is turned off. */
  readonly cni?: Cni;

  /** @internal */
  readonly _settings: ClusterSettings;
  private readonly facts: ClusterFacts;
  private readonly sharedDependencies: Construct[];
  private readonly adopt: boolean;
  private readonly cloudName: CloudName;

  constructor(scope: Construct, id: string, props: YandexClusterProps);
  /** @internal */
  constructor(scope: Construct, id: string, props: YandexClusterProps, translation: Translation);
  constructor(scope: Construct, id: string, props: YandexClusterProps, translation?: Translation) {
    super(scope, id);
    const takeover = translation?.takeover;
    const checked = readProps(this, translation?.shape ?? CLUSTER, props);
    const name = checked.name ?? readProps(this, NAME, id, 'name');
    const settings = (this._settings = { ...DEFAULTS, ...checked, name });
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
    [...clusterProblems(settings), ...template.nameProblems("the cluster's name")].forEach(reporter(this));
    this.cloudName = { construct: this, name, folderId, hasCloudController: cloudController !== false };

    const infrastructure = this.addInfrastructure();
    const plane = this.addControlPlane(machines.name, replicas, template);
    const cluster = this.addCluster(infrastructure, plane);
    const healthChecks = addHealthCheck(this, this.facts, machines, controlPlane.healthCheck);
    const controller = cloudController
      ? new CloudController(this, 'cloud-controller', this.facts, cloudController)
      : undefined;
    this.cni = cni ? new Cni(this, 'cni', this.facts, cni) : undefined;

    // Argo CD starts a wave when the one before is healthy. The cluster, its CNI and its cloud controller become
    // healthy only together, so they all depend on the same passive objects, and never on each other.
    this.sharedDependencies = [template, infrastructure, ...(controller?.resources ?? [])];
    const members = compact([plane, ...healthChecks, controller?.resourceSet, this.cni?._proxy]);
    for (const object of [cluster, ...members]) dependsOn(object, ...this.sharedDependencies);
    onSynthesis(this, (context) => this.order(context, cluster, members));
    addRule(this, YandexCluster.checkNames);
    addRule(this, (context) => {
      context.require(this, tokenRequirements(settings));
      this.warnOfAddons(context);
      this.checkProvider(context);
    });
  }

  /** Adds workers of one shape in one zone. Their MachineDeployment is named `<cluster>-<name>`. */
  addWorkerPool(name: string, props: WorkerPoolProps = {}): WorkerPool {
    return this.addPool(name, props);
  }

  private addPool(name: string, props: WorkerPoolProps, original?: object): WorkerPool {
    const id = `pool-${typeof name === 'string' ? name : 'unnamed'}`;
    if (name === 'control-plane' || this.node.tryFindChild(id)) {
      reporter(this)({
        message: `the name "${name}" is taken, so a pool cannot have it.`,
        fix: 'Give the pool another name.',
      });
      // The pool is created under a spare name, so that its props are still checked and its objects do not clash.
      return this.addPool(`taken-${this.node.children.length}`, props);
    }
    const { _settings: settings, facts, sharedDependencies } = this;
    const subnets = [settings.subnet, ...this.pools().map((pool) => pool._subnet)];
    return new WorkerPool(this, id, { name, settings, facts, subnets, sharedDependencies, original }, props);
  }

  private pools(): WorkerPool[] {
    return this.node.children.filter((child) => child instanceof WorkerPool);
  }

  /** Removal runs in the opposite order: first the Cluster, then what is left of it, and then the provider. */
  private order(context: SynthesisContext, cluster: Construct, members: readonly Construct[]): void {
    const providers = context.components.filter(
      (each) => each instanceof YandexProvider || each instanceof YandexProviderCredentials,
    );
    context.deployAfter(
      this.node.findAll(),
      providers.flatMap((each) => each.node.findAll()),
    );
    context.deployNotBefore([cluster], [...members, ...this.pools().flatMap((pool) => pool._members)]);
  }

  private checkProvider({ components, report }: RuleContext): void {
    const deletable = components.find((each) => each instanceof YandexProvider && each._allowsDeletion);
    if (!deletable || !this.facts.keep) return;
    report(this, {
      message: `it is protected, but ${deletable.node.path} may be deleted, and without its CRDs the cluster's machines would be stranded.`,
      fix: 'Set `allowDeletion` on the cluster too, or remove it from the provider.',
    });
  }

  private static checkNames({ components, report }: RuleContext): void {
    const namesOf = (constructs: readonly IConstruct[] = []): CloudName[] =>
      constructs.flatMap((each) => (each instanceof YandexCluster && isComplete(each) ? each.cloudName : []));
    const all = namesOf(components[0]?.node.root.node.findAll());
    for (const own of namesOf(components)) report(own.construct, nameConflicts(own, all));
  }

  /** Only a warning, since an addon such as the cluster autoscaler may well belong on the management cluster. */
  private warnOfAddons(context: RuleContext): void {
    for (const addon of this.node.findAll().filter((part) => part instanceof Addon)) {
      context.report(addon, {
        severity: 'warning',
        message: `being under the YandexCluster "${this.name}" does not install it in that cluster.`,
        fix: 'Use an AddonClaim with that `cluster`. If it is meant for the management cluster, create it under the target.',
      });
    }
  }

  /** Cluster API deletes the others itself, in order. Machines whose YandexCluster went first would run on, billed. */
  private addObject(id: string, ref: ObjectRef, body: PlainObjectProps['body']): PlainObject {
    const { namespace, keep } = this.facts;
    const linger = ref.kind !== 'Cluster';
    return new PlainObject(this, id, { ...ref, namespace, keep, linger, adopt: this.adopt, body });
  }

  private addInfrastructure(): PlainObject {
    const { name, folderId, networkId, subnet, labels, loadBalancer } = this._settings;
    // The port variable of the provider's template reaches kubeadm but not the balancer, so keelson sets both. An
    // adopted balancer keeps the template's default ports, because a balancer is immutable.
    const port = this.adopt ? undefined : this._settings.port;
    // controlPlaneEndpoint is left out: the provider fills it in, and a wrong value can never be corrected.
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

  private addControlPlane(name: string, replicas: number, template: Template): PlainObject {
    const { version, port, controlPlane: { kubeadm = {} } = {} } = this._settings;
    const ref = { apiVersion: 'controlplane.cluster.x-k8s.io/v1beta1', kind: 'KubeadmControlPlane', name };
    return this.addObject('control-plane', ref, () => ({
      spec: {
        replicas,
        version,
        machineTemplate: { infrastructureRef: template.ref },
        kubeadmConfigSpec: controlPlaneConfig(kubeadm, port, this._settings),
      },
    }));
  }

  private addCluster(infrastructure: PlainObject, controlPlane: PlainObject): PlainObject {
    const { name, podCidr, serviceCidr, jumpHost } = this._settings;
    const refTo = ({ apiVersion, kind, name }: PlainObject): ObjectRef => ({ apiVersion, kind, name });
    return this.addObject('cluster', { apiVersion: CLUSTER_API, kind: 'Cluster', name }, () => ({
      // The template's `cni` label is left out, because the CNI may be Calico. An adopted cluster keeps the label:
      // whatever installed its CNI may select the cluster by it, and would otherwise uninstall the CNI.
      metadata: {
        labels: { ...this.facts.selector, ...(this.adopt && { cni: 'cilium' }) },
        annotations: jumpHost === undefined ? {} : { [JUMP_HOST_ANNOTATION]: jumpHost },
      },
      spec: {
        clusterNetwork: { pods: { cidrBlocks: [podCidr] }, services: { cidrBlocks: [serviceCidr] } },
        infrastructureRef: refTo(infrastructure),
        controlPlaneRef: refTo(controlPlane),
      },
    }));
  }
}
