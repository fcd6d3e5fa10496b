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
    ...rangeProblems(cluster),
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

const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];

function rangeProblems({ podCidr, serviceCidr, loadBalancer, controlPlane }: ClusterSettings): Problem[] {
  const problems: Problem[] = [];
  const address = parseAddress(loadBalancer?.address ?? '');
  if (address && !PRIVATE_RANGES.map(parseCidr).some((range) => range && overlap(range, address))) {
    problems.push({
      message: `\`loadBalancer.address\` ${loadBalancer?.address} is not a private address, and the API's listener is always internal.`,
      fix: `Give a free address of the cluster's subnet, which lies in one of ${PRIVATE_RANGES.join(', ')}.`,
    });
  }
  const { apiServerArgs = {}, controllerManagerArgs = {} } = controlPlane?.kubeadm ?? {};
  const nodePrefix = controllerManagerArgs['node-cidr-mask-size'] ?? controllerManagerArgs['node-cidr-mask-size-ipv4'];
  for (const [prop, cidr, longest, flag] of [
    ['podCidr', podCidr, Number(nodePrefix ?? 24), 'cluster-cidr'],
    ['serviceCidr', serviceCidr, 28, 'service-cluster-ip-range'],
  ] as const) {
    if (Number(cidr.split('/')[1]) > longest) {
      problems.push({
        message: `\`${prop}\` ${cidr} is smaller than a /${longest}, which kubeadm refuses.`,
        fix: `Give a larger range, such as ${DEFAULTS[prop]}.`,
      });
    }
    if ([apiServerArgs, controllerManagerArgs].some((args) => (args[flag] ?? cidr) !== cidr)) {
      problems.push({
        message: `\`controlPlane.kubeadm\` sets ${flag} to another range than \`${prop}\` (${cidr}).`,
        fix: `Leave the flag out, and set \`${prop}\`.`,
      });
    }
  }
  return problems;
}

function reservedLabels(keys: readonly string[], refused: (key: string) => boolean, fix: string): Problem[] {
  return keys.filter(refused).map((key) => ({
    message: `the node label ${key} is reserved by Kubernetes, and a kubelet that is given it does not start.`,
    fix,
  }));
}

function kubeadmProblems(kubeadm: ControlPlaneKubeadmProps | undefined, at: string): Problem[] {
  const problems = reservedLabels(
    (kubeadm?.kubeletArgs?.['node-labels'] ?? '').split(',').map((label) => label.replace(/=.*/, '')),
    (key) => labelRoute(key) !== 'kubelet',
    'Use a prefix of your own, or node.kubernetes.io/.',
  );
  for (const flag of Object.keys(kubeadm?.apiServerArgs ?? {})) {
    if (!/^(secure-port|(apiserver-)?bind-?port)$/i.test(flag)) continue;
    problems.push({
      message: `\`${at}.apiServerArgs\` sets ${flag}, which the balancer would not follow.`,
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
    if (/-----BEGIN [A-Z ]*PRIVATE KEY-----/.test(content ?? '')) {
      problems.push({
        check: 'literal-secret',
        message: `the file ${path} in \`${at}.files\` holds a private key, which would be written to the output.`,
        fix: 'Put it in a ManagedSecret, and give the file `fromSecret`.',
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
  if (version) problems.push(...skewProblems(version, cluster.version));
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

function skewProblems(workers: string, controlPlane: string): Problem[] {
  const [ours, theirs] = [semver().parse(workers), semver().parse(controlPlane)];
  if (!ours || !theirs) return [];
  if (ours.compare(theirs) > 0) {
    const message = `the workers' version ${workers} is newer than the control plane's ${controlPlane}.`;
    return [{ message, fix: `Use ${controlPlane}, or upgrade the control plane first.` }];
  }
  const allowed = theirs.minor < 28 ? 2 : 3;
  if (ours.major === theirs.major && theirs.minor - ours.minor <= allowed) return [];
  return [
    {
      message: `the workers' version ${workers} is more than ${allowed} minor versions behind the control plane's ${controlPlane}.`,
      fix: `Kubernetes does not support that. Upgrade the pool to v${theirs.major}.${theirs.minor - allowed} or later first.`,
    },
  ];
}

function nodeProblems({ nodeLabels = {}, taints = [], kubeadm }: WorkerPoolProps): Problem[] {
  const problems = reservedLabels(
    Object.keys(nodeLabels),
    (key) => labelRoute(key) === undefined,
    'Use a prefix of your own, node.kubernetes.io/ or node-role.kubernetes.io/.',
  );
  if (kubeadm?.kubeletArgs?.['node-labels'] !== undefined) {
    problems.push({ message: '`kubeadm.kubeletArgs` sets node-labels.', fix: 'Put the labels in `nodeLabels`.' });
  }
  const names = taints.map(({ key, effect }) => `${key}:${effect}`);
  for (const name of names.filter((other, index) => names.indexOf(other) !== index)) {
    problems.push({ message: `\`taints\` has ${name} twice, and such a node cannot register.`, fix: 'Remove one.' });
  }
  return problems;
}
