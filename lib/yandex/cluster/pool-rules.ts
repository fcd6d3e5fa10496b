import type { Problem } from '../../extend';
import { compact, repeats } from '../../values/collections';
import { imageProblems, minorOf } from '../versions';
import type { WorkerPoolProps, YandexSubnet } from './cluster-props';
import { labelRoute } from './kubeadm';
import { kubeadmProblems, reservedLabel } from './kubeadm-rules';
import { machineProblems, zoneProblems } from './machine-rules';
import type { ClusterSettings } from './settings';

export function poolProblems(
  pool: WorkerPoolProps,
  cluster: ClusterSettings,
  earlier: readonly YandexSubnet[],
): Problem[] {
  const subnet = pool.subnet ?? cluster.subnet;
  return [
    subnet.zone === cluster.subnet.zone ? [] : zoneProblems(subnet.zone),
    machineProblems(pool.machine, subnet.zone),
    kubeadmProblems(pool.kubeadm, 'kubeadm'),
    nodeProblems(pool),
    skewProblem(pool, cluster),
    (pool.imageId ?? pool.version)
      ? imageProblems(pool.imageId ?? cluster.imageId, pool.version ?? cluster.version)
      : [],
    scalingProblems(pool),
    protectionProblem(pool, cluster),
    subnetProblem(subnet, earlier),
  ].flat();
}

/** `earlier` are the subnets that the cluster and its other pools have named. */
function subnetProblem({ id, zone }: YandexSubnet, earlier: readonly YandexSubnet[]): Problem | [] {
  const first = earlier.find((other) => other.id === id);
  if (!first || first.zone === zone) return [];
  return {
    message: `subnet ${id} is in ${zone} here, and in ${first.zone} elsewhere in the cluster.`,
    fix: `A subnet is in one zone. Give the id of a subnet in ${zone}.`,
  };
}

/** The checks that Cluster API makes before it creates a worker. They look at minor versions only. */
function skewProblem({ version = '', imageId }: WorkerPoolProps, cluster: ClusterSettings): Problem | [] {
  const minor = minorOf(cluster.version, 1);
  const behind = minor - minorOf(version, 1);
  if (Number.isNaN(behind) || behind === 0) return [];
  const against = (relation: string): string =>
    `the workers' version ${version} is ${relation} the control plane's ${cluster.version}`;
  if (behind < 0) {
    return { message: `${against('newer than')}.`, fix: `Use ${cluster.version}, or upgrade the control plane first.` };
  }
  const allowed = minor < 28 ? 2 : 3;
  if (behind > allowed) {
    return {
      message: `${against(`more than ${allowed} minor versions behind`)}.`,
      fix: `Kubernetes does not support that. Upgrade the pool to v1.${minor - allowed} or later first.`,
    };
  }
  const image = imageId === undefined ? ", and give it the `imageId` that it runs, or it gets the cluster's" : '';
  return {
    severity: 'warning',
    message: `${against('a minor version or more behind')}. Its nodes run on, but Cluster API creates and replaces none, since kubeadm joins only at the control plane's minor version.`,
    fix: `Hold a pool back only during an upgrade${image}.`,
  };
}

function protectionProblem(pool: WorkerPoolProps, cluster: ClusterSettings): Problem | [] {
  if (pool.allowDeletion !== false || !cluster.allowDeletion) return [];
  return {
    message: 'it has `allowDeletion: false`, but its cluster may be deleted, and takes its pools with it.',
    fix: "Remove the pool's `allowDeletion`, or the cluster's.",
  };
}

function scalingProblems({ autoscaling, replicas }: WorkerPoolProps): Problem[] {
  if (!autoscaling) return [];
  return compact<Problem>([
    replicas !== undefined && {
      message: 'it has both `replicas` and `autoscaling`, so each deploy would undo what the autoscaler did.',
      fix: 'Give one of them.',
    },
    autoscaling.min > autoscaling.max && {
      message: `\`autoscaling.min\` (${autoscaling.min}) is above \`autoscaling.max\` (${autoscaling.max}).`,
      fix: `Make \`max\` at least ${autoscaling.min}.`,
    },
  ]);
}

function nodeProblems({ nodeLabels = {}, taints = [], kubeadm }: WorkerPoolProps): Problem[] {
  const problems = Object.keys(nodeLabels)
    .filter((key) => labelRoute(key) === undefined)
    .map((key) => reservedLabel(key, 'Use a prefix of your own, node.kubernetes.io/ or node-role.kubernetes.io/.'));
  if (kubeadm?.kubeletArgs?.['node-labels'] !== undefined) {
    problems.push({ message: '`kubeadm.kubeletArgs` sets node-labels.', fix: 'Put the labels in `nodeLabels`.' });
  }
  const names = taints.map(({ key, effect }) => `${key}:${effect}`);
  for (const [name] of repeats(names, String)) {
    problems.push({ message: `\`taints\` has ${name} twice, and such a node cannot register.`, fix: 'Remove one.' });
  }
  return problems;
}
