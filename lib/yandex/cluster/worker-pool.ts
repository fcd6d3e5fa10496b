import type { Construct } from 'constructs';
import { addRule, Component, dependsOn, labelName, PlainObject, readProps, reporter } from '../../extend';
import type { ClusterFacts } from '../addons/workload-cluster';
import type { WorkerPoolProps, YandexSubnet } from './cluster-props';
import { idRequirements } from './cluster-rules';
import { WORKER_POOL } from './cluster-shapes';
import { addHealthCheck } from './health-check';
import { joinLabels, labelsFor, workerConfig } from './kubeadm';
import { toMachineSpec } from './machine';
import { poolProblems } from './pool-rules';
import { DEFAULT_REPLICAS, type ClusterSettings } from './settings';
import { CLUSTER_API, CLUSTER_NAME_LABEL, machineSpec, Template } from './template';

interface PoolContext {
  readonly name: string;
  readonly settings: ClusterSettings;
  readonly facts: ClusterFacts;
  /** The subnets of the cluster and of its earlier pools. */
  readonly subnets: readonly YandexSubnet[];
  /** The objects that the Cluster depends on. The pool depends on them too, so that both share a sync wave. */
  readonly sharedDependencies: readonly Construct[];
  /** The machine template of the pool that clusterctl made, if this one takes it over. */
  readonly original?: object;
}

/** Workers of one shape in one zone. Made by `YandexCluster.addWorkerPool`. */
export class WorkerPool extends Component {
  /** The name of the pool's MachineDeployment. */
  readonly name: string;
  /** @internal */
  readonly _subnet: YandexSubnet;
  /** @internal */
  readonly _fewestNodes: number;
  /** Its objects other than the templates. @internal */
  readonly _members: readonly Construct[];

  /** @internal */
  constructor(scope: Construct, id: string, context: PoolContext, given: WorkerPoolProps) {
    super(scope, id);
    const { settings, facts, sharedDependencies, original } = context;
    const { namespace } = facts;
    const props = readProps(this, WORKER_POOL, given);
    const keep = props.allowDeletion === undefined ? facts.keep : !props.allowDeletion;
    const name = (this.name = `${facts.name}-${readProps(this, labelName, context.name, 'name')}`);
    const replicas = props.replicas ?? DEFAULT_REPLICAS.pool;
    this._subnet = props.subnet ?? settings.subnet;
    this._fewestNodes = props.autoscaling?.min ?? replicas;

    const machine = new Template(this, 'machine', {
      kind: 'YandexMachineTemplate',
      name,
      namespace,
      spec: machineSpec(props, settings),
      original,
    });
    const bootstrap = new Template(this, 'bootstrap', {
      kind: 'KubeadmConfigTemplate',
      name,
      namespace,
      spec: workerConfig(props, settings),
      original: original && workerConfig({}, {}),
    });
    poolProblems(props, settings, context.subnets).forEach(reporter(this));
    machine.nameProblems("the pool's or the cluster's name").forEach(reporter(this));

    const ofCluster = { [CLUSTER_NAME_LABEL]: facts.name };
    // A selector must be unique to its pool, so the template's `role: worker` is kept only for an adopted pool.
    const selector = original ? { role: 'worker' } : { ...ofCluster, 'cluster.x-k8s.io/deployment-name': name };
    const labels = { ...ofCluster, ...selector };
    const deployment = new PlainObject(this, 'deployment', {
      apiVersion: CLUSTER_API,
      kind: 'MachineDeployment',
      name,
      namespace,
      keep,
      adopt: original !== undefined,
      body: () => ({
        metadata: { annotations: autoscalerAnnotations(props) },
        spec: {
          clusterName: facts.name,
          replicas: props.autoscaling ? undefined : replicas,
          selector: { matchLabels: selector },
          template: {
            metadata: { labels: { ...labels, ...labelsFor('machine', props.nodeLabels) } },
            spec: {
              clusterName: facts.name,
              version: props.version ?? settings.version,
              bootstrap: { configRef: bootstrap.ref },
              infrastructureRef: machine.ref,
            },
          },
        },
      }),
    });
    this._members = [deployment, ...addHealthCheck(this, { ...facts, keep }, { name, labels }, props.healthCheck)];
    for (const object of this._members) dependsOn(object, machine, bootstrap, ...sharedDependencies);
    const tokens = idRequirements({ 'subnet.id': props.subnet?.id, imageId: props.imageId });
    if (tokens.length > 0) addRule(this, (rules) => rules.require(this, tokens));
  }
}

function autoscalerAnnotations({ autoscaling, machine, nodeLabels = {}, taints = [] }: WorkerPoolProps): object {
  if (!autoscaling) return {};
  const bounds = {
    'cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size': String(autoscaling.min),
    'cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size': String(autoscaling.max),
  };
  if (autoscaling.min > 0) return bounds;

  // An empty pool has no node to learn from, and the provider reports no capacity.
  const { resources } = toMachineSpec(machine);
  const capacity = Object.entries({
    cpu: String(resources.cores),
    memory: resources.memory,
    labels: joinLabels(nodeLabels),
    taints: taints.map(({ key, value = '', effect }) => `${key}=${value}:${effect}`).join(','),
  })
    .filter(([, value]) => value !== '')
    .map(([key, value]): [string, string] => [`capacity.cluster-autoscaler.kubernetes.io/${key}`, value]);
  return { ...bounds, ...Object.fromEntries(capacity) };
}
