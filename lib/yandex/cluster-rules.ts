import { overlap, parseAddress, parseCidr } from '../core/addresses';
import type { Problem } from '../core/findings';
import { lazy } from '../values/lazy';
import type { ControlPlaneKubeadmProps, WorkerPoolProps, YandexClusterProps } from './cluster-props';
import { labelRoute } from './kubeadm';
import { machineProblems, zoneProblems } from './machine';

const semver = lazy(() => require('semver') as typeof import('semver'));

export const DEFAULTS = {
  namespace: 'default',
  port: 8443,
  podCidr: '172.25.0.0/16',
  serviceCidr: '172.26.0.0/16',
  sshUser: 'capi',
};

/** Checked props, with the defaults filled in. */
export type ClusterSettings = YandexClusterProps & typeof DEFAULTS & { readonly name: string };

const MAX_LABELS = 64;

export function clusterProblems(cluster: ClusterSettings): Problem[] {
  const { controlPlane: { replicas = 3, machine, kubeadm } = {}, subnet, labels = {} } = cluster;
  const problems = [
    ...zoneProblems(subnet.zone),
    ...machineProblems(machine, subnet.zone),
    ...networkProblems(cluster),
    ...kubeadmProblems(kubeadm, 'controlPlane.kubeadm'),
  ];
  if (replicas % 2 === 0) {
    problems.push({
      message: `the control plane has ${replicas} replicas, but etcd runs on it and needs an odd number.`,
      fix: `Use ${replicas === 0 ? 1 : `${replicas - 1} or ${replicas + 1}`}.`,
    });
  }
  const count = Object.keys(labels).length;
  if (count > MAX_LABELS) {
    problems.push({ message: `\`labels\` has ${count} entries.`, fix: `Yandex Cloud takes at most ${MAX_LABELS}.` });
  }
  return problems;
}

function networkProblems({ podCidr, serviceCidr, loadBalancer: { address = '' } = {} }: ClusterSettings): Problem[] {
  const ranges = [
    { title: `\`podCidr\` ${podCidr}`, range: parseCidr(podCidr) },
    { title: `\`serviceCidr\` ${serviceCidr}`, range: parseCidr(serviceCidr) },
    { title: `\`loadBalancer.address\` ${address}`, range: parseAddress(address) },
  ];
  return ranges.flatMap((a, index) =>
    ranges
      .slice(index + 1)
      .filter((b) => a.range && b.range && overlap(a.range, b.range))
      .map((b) => ({
        message: `${a.title} overlaps ${b.title}.`,
        fix: `Pods, services and the subnet each need a range of their own. The defaults are ${DEFAULTS.podCidr} for pods and ${DEFAULTS.serviceCidr} for services.`,
      })),
  );
}

function kubeadmProblems(kubeadm: ControlPlaneKubeadmProps | undefined, at: string): Problem[] {
  const problems: Problem[] = [];
  if (kubeadm?.apiServerArgs?.['secure-port'] !== undefined) {
    problems.push({
      message: `\`${at}.apiServerArgs\` sets secure-port, which the balancer would not follow.`,
      fix: "Set the cluster's `port`.",
    });
  }
  if ((kubeadm?.kubeletArgs?.['cloud-provider'] ?? 'external') !== 'external') {
    problems.push({
      message: `\`${at}.kubeletArgs\` changes cloud-provider, so Cluster API could not match nodes to machines.`,
      fix: 'Leave it out: it is always "external".',
    });
  }
  const paths = new Set<string>();
  for (const { path, content, fromSecret } of kubeadm?.files ?? []) {
    if ((content === undefined) === (fromSecret === undefined)) {
      problems.push({
        message: `the file ${path} in \`${at}.files\` has ${fromSecret ? 'two sources' : 'no content'}.`,
        fix: 'Give either `content` or `fromSecret`.',
      });
    }
    if (paths.has(path)) problems.push({ message: `\`${at}.files\` has ${path} twice.`, fix: 'Remove one.' });
    paths.add(path);
  }
  return problems;
}

export function poolProblems(pool: WorkerPoolProps, cluster: ClusterSettings): Problem[] {
  const { subnet = cluster.subnet, version, autoscaling } = pool;
  const problems = [
    ...(subnet.zone === cluster.subnet.zone ? [] : zoneProblems(subnet.zone)),
    ...machineProblems(pool.machine, subnet.zone),
    ...kubeadmProblems(pool.kubeadm, 'kubeadm'),
    ...nodeProblems(pool),
  ];
  if (subnet.id === cluster.subnet.id && subnet.zone !== cluster.subnet.zone) {
    problems.push({
      message: `subnet ${subnet.id} is in ${cluster.subnet.zone} for the cluster, and in ${subnet.zone} here.`,
      fix: `A subnet is in one zone. Give the id of a subnet in ${subnet.zone}.`,
    });
  }
  if (version && semver().valid(version) && semver().valid(cluster.version) && semver().gt(version, cluster.version)) {
    problems.push({
      message: `the workers' version ${version} is newer than the control plane's ${cluster.version}.`,
      fix: `Use ${cluster.version}, or upgrade the control plane first.`,
    });
  }
  if (autoscaling && pool.replicas !== undefined) {
    problems.push({
      message: 'it has both `replicas` and `autoscaling`, so each deploy would undo what the autoscaler did.',
      fix: 'Give one of them.',
    });
  }
  if (autoscaling && autoscaling.min > autoscaling.max) {
    problems.push({
      message: `\`autoscaling.min\` (${autoscaling.min}) is above \`autoscaling.max\` (${autoscaling.max}).`,
      fix: `Make \`max\` at least ${autoscaling.min}.`,
    });
  }
  return problems;
}

function nodeProblems({ nodeLabels = {}, taints = [], kubeadm }: WorkerPoolProps): Problem[] {
  const problems: Problem[] = Object.keys(nodeLabels)
    .filter((key) => labelRoute(key) === undefined)
    .map((key) => ({
      message: `the node label ${key} is reserved by Kubernetes, and a kubelet that is given it does not start.`,
      fix: 'Use a prefix of your own, node.kubernetes.io/ or node-role.kubernetes.io/.',
    }));
  if (kubeadm?.kubeletArgs?.['node-labels'] !== undefined) {
    problems.push({ message: '`kubeadm.kubeletArgs` sets node-labels.', fix: 'Put the labels in `nodeLabels`.' });
  }
  const names = taints.map(({ key, effect }) => `${key}:${effect}`);
  for (const name of names.filter((other, index) => names.indexOf(other) !== index)) {
    problems.push({ message: `\`taints\` has ${name} twice, and such a node cannot register.`, fix: 'Remove one.' });
  }
  return problems;
}
