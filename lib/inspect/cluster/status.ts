// Reads the state of a cluster from its Cluster API objects, and says where to look when a part is stuck.
import { getPath, listAt, mapAt, textAt, type JsonMap } from '../../values/json';

/** The objects that belong to one Cluster. */
export interface ClusterObjects {
  readonly cluster: JsonMap;
  readonly infrastructure?: JsonMap;
  readonly controlPlane?: JsonMap;
  readonly pools: readonly JsonMap[];
  readonly machines: readonly JsonMap[];
  readonly resourceSet?: JsonMap;
  readonly chartProxy?: JsonMap;
  readonly releases: readonly JsonMap[];
}

export interface Part {
  readonly name: string;
  readonly state: 'ready' | 'waiting' | 'failed' | 'deleting' | 'gone';
  readonly detail: string;
  /** Where to look. Only the part that holds the others up has it. */
  readonly hint?: string;
  readonly parts?: readonly Part[];
}

const logOf = (name: string): string =>
  `kubectl logs --namespace ${name}-system deployment/${name}-controller-manager --container manager`;

const nameOf = (object: JsonMap): string => textAt(object, 'metadata', 'name');
const isDeleting = (object: JsonMap): boolean => getPath(object, 'metadata', 'deletionTimestamp') !== undefined;
const hasNode = (machine: JsonMap): boolean => getPath(machine, 'status', 'nodeRef') !== undefined;

function condition(object: JsonMap | undefined, type: string): JsonMap {
  return mapAt(listAt(object, 'status', 'conditions').find((each) => textAt(each, 'type') === type));
}

const holds = (object: JsonMap | undefined, type: string): boolean => condition(object, type).status === 'True';

/** What the object says of a condition that does not hold. */
function reason(object: JsonMap | undefined, type: string): string {
  const found = condition(object, type);
  return found.status === 'True' ? '' : textAt(found, 'message') || textAt(found, 'reason');
}

const joined = (...texts: string[]): string => texts.filter(Boolean).join(': ');

function part(name: string, object: JsonMap | undefined, isReady: boolean, detail: string, hint?: string): Part {
  if (object && isDeleting(object)) return { name, state: 'deleting', detail: '' };
  const failure = textAt(object, 'status', 'failureMessage');
  if (failure) return { name, state: 'failed', detail: failure, hint: `Read \`${logOf('capy')}\`.` };
  return isReady ? { name, state: 'ready', detail } : { name, state: 'waiting', detail, hint };
}

function balancer({ infrastructure }: ClusterObjects): Part {
  const { host, port } = mapAt(infrastructure, 'spec', 'controlPlaneEndpoint');
  const isReady = getPath(infrastructure, 'status', 'ready') === true;
  const waiting = infrastructure ? reason(infrastructure, 'LoadBalancerReady') : 'there is no YandexCluster';
  const hint = `Read \`${logOf('capy')}\`. Check the provider's key, its roles and the folder's quotas.`;
  return part('balancer', infrastructure, isReady, isReady ? `${textAt(host)}:${textAt(port)}` : waiting, hint);
}

function machine(object: JsonMap): Part {
  const name = nameOf(object);
  const waiting = (what: string, type: string, hint?: string): Part =>
    part(name, object, false, joined(what, reason(object, type)), hint);
  if (getPath(object, 'status', 'bootstrapReady') !== true) return waiting('no bootstrap data', 'BootstrapReady');
  if (getPath(object, 'status', 'infrastructureReady') !== true) {
    const hint = `Read \`${logOf('capy')}\`. Check the image, the subnet and the folder's quotas.`;
    return waiting('no virtual machine', 'InfrastructureReady', hint);
  }
  if (!hasNode(object)) {
    const hint =
      "Read cloud-init's output on the machine's serial console. Check the NAT gateway, the security group, and the route from the management cluster.";
    return waiting('no node', 'NodeHealthy', hint);
  }
  return part(
    name,
    object,
    holds(object, 'NodeHealthy'),
    reason(object, 'NodeHealthy') || textAt(object, 'spec', 'version'),
  );
}

/** A control plane or a pool. It is ready when it has all its machines, and none of an earlier template. */
function group(name: string, object: JsonMap | undefined, machines: readonly JsonMap[], hint?: string): Part {
  const count = (...path: string[]): number => Number(getPath(object, ...path) ?? 0);
  const wanted = count('spec', 'replicas');
  const [ready, current] = [count('status', 'readyReplicas'), count('status', 'updatedReplicas')];
  const isSeen = object !== undefined && count('status', 'observedGeneration') >= count('metadata', 'generation');
  const isReady = isSeen && [ready, current, machines.length].every((each) => each === wanted);
  const outdated = count('status', 'replicas') - current;
  const detail = `${ready} of ${wanted} ready${outdated > 0 ? `, ${outdated} to be replaced` : ''}`;
  const parts = machines.map(machine);
  const own = parts.every(({ state }) => state === 'ready') ? hint : undefined;
  return { ...part(name, object, isReady, detail, own), parts };
}

function cloudController({ resourceSet, machines }: ClusterObjects, hasApi: boolean): Part[] {
  if (!resourceSet) return [];
  const name = 'cloud controller';
  if (!hasApi) return [part(name, resourceSet, false, 'waits for the control plane')];
  if (!holds(resourceSet, 'ResourcesApplied')) {
    const hint = `Check that the Secret ${nameOf(resourceSet)}-key exists, and read \`${logOf('capi')}\`.`;
    return [part(name, resourceSet, false, joined('not delivered', reason(resourceSet, 'ResourcesApplied')), hint)];
  }
  // Cluster API finds a machine's node by the provider id, which the cloud controller sets.
  const works = machines.some(hasNode);
  const hint = 'In the new cluster, read the log of the DaemonSet yandex-cloud-controller-manager in kube-system.';
  return [part(name, resourceSet, works, works ? '' : 'delivered, and has initialized no node', hint)];
}

function cni({ chartProxy, releases, machines }: ClusterObjects, hasApi: boolean): Part[] {
  if (!chartProxy) return [];
  const [release] = releases;
  const chart = `${textAt(chartProxy, 'spec', 'chartName')} ${textAt(chartProxy, 'spec', 'version')}`;
  const waiting = (detail: string, hint?: string): Part[] => [
    part('CNI', chartProxy, false, joined(chart, detail), hint),
  ];
  if (!hasApi) return waiting('waits for the control plane');
  if (!holds(release, 'Ready'))
    return waiting(reason(release ?? chartProxy, 'Ready') || 'not installed', `Read \`${logOf('caaph')}\`.`);
  if (machines.some((each) => holds(each, 'NodeHealthy'))) return [part('CNI', chartProxy, true, chart)];
  const hint = `In the new cluster, look at the pods in ${textAt(chartProxy, 'spec', 'namespace')}.`;
  return waiting('installed, and no node is Ready', machines.some(hasNode) ? hint : undefined);
}

export function clusterStatus(objects: ClusterObjects): Part {
  const { cluster, controlPlane, pools, machines } = objects;
  const labelled = (key: string, value?: string): JsonMap[] =>
    machines.filter((each) => {
      const label = getPath(each, 'metadata', 'labels', `cluster.x-k8s.io/${key}`);
      return label !== undefined && (value === undefined || label === value);
    });
  const endpoint = balancer(objects);
  const hasApi = holds(cluster, 'ControlPlaneInitialized');
  const planeHint = endpoint.state === 'ready' ? `Read \`${logOf('capi-kubeadm-control-plane')}\`.` : undefined;
  const poolHint = hasApi
    ? `Read \`${logOf('capi')}\`. A pool gets no machine while the control plane changes.`
    : undefined;
  const parts = [
    endpoint,
    group('control plane', controlPlane, labelled('control-plane'), planeHint),
    ...pools.map((pool) => group(`pool ${nameOf(pool)}`, pool, labelled('deployment-name', nameOf(pool)), poolHint)),
    ...cloudController(objects, hasApi),
    ...cni(objects, hasApi),
  ];
  const all = parts.flatMap((each) => [each, ...(each.parts ?? [])]);
  const name = `${textAt(cluster, 'metadata', 'namespace')}/${nameOf(cluster)}`;
  if (isDeleting(cluster)) {
    const hint = objects.infrastructure
      ? `If this stays, read \`${logOf('capy')}\`. Leave the provider and its key in place until the cluster is gone.`
      : 'Its YandexCluster is gone, so the provider deletes no more machines. Look for them in the folder.';
    const left = parts.filter((each) => each.state === 'deleting' || each.parts?.length);
    return { name, state: 'deleting', detail: `machines left: ${machines.length}`, hint, parts: left };
  }
  const hint =
    getPath(cluster, 'spec', 'paused') === true
      ? 'It is paused. Remove `spec.paused` from the Cluster.'
      : cluster.status === undefined
        ? `Cluster API has not seen it. Read \`${logOf('capi')}\`.`
        : undefined;
  const own = part(
    name,
    cluster,
    all.every(({ state }) => state === 'ready'),
    '',
    hint,
  );
  return { ...own, ...(all.some(({ state }) => state === 'failed') && { state: 'failed' }), parts };
}

/** The tree as the rows of a table, and the distinct hints in it. */
export function describeStatus(root: Part): { rows: string[][]; hints: string[] } {
  const rows: string[][] = [];
  const hints = new Map<string, string>();
  const visit = ({ name, state, detail, hint, parts = [] }: Part, branch: string, indent: string): void => {
    rows.push([branch + name, state, detail]);
    if (hint && !hints.has(hint)) hints.set(hint, `${name}: ${hint}`);
    parts.forEach((each, index) => {
      const isLast = index === parts.length - 1;
      visit(each, `${indent}${isLast ? '└─ ' : '├─ '}`, `${indent}${isLast ? '   ' : '│  '}`);
    });
  };
  visit(root, '', '');
  return { rows, hints: [...hints.values()] };
}
