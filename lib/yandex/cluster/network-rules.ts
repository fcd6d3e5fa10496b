import type { Problem } from '../../extend';
import { overlap, parseAddress, parseCidr } from '../../kubernetes/ip-addresses';
import { compact, pairs } from '../../values/collections';
import { DEFAULTS, type ClusterSettings } from './settings';

export const PRIVATE_RANGES = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16'];

/** The ports on which other programs listen on a control-plane node. */
const TAKEN_PORTS = new Map([
  [2379, 'etcd'],
  [2380, 'etcd'],
  [10250, 'the kubelet'],
  [10257, 'the controller manager'],
  [10259, 'the scheduler'],
]);

/** Whether an address, or all of a network, is private. */
export function isPrivate(text: string): boolean {
  const own = parseAddress(text) ?? parseCidr(text);
  return PRIVATE_RANGES.map(parseCidr).some(
    (range) => own && range && own.first >= range.first && own.last <= range.last,
  );
}

export function networkProblems(cluster: ClusterSettings): Problem[] {
  return [...overlapProblems(cluster), ...sizeProblems(cluster), ...flagProblems(cluster), ...apiProblems(cluster)];
}

function overlapProblems({ podCidr, serviceCidr, loadBalancer: { address = '' } = {} }: ClusterSettings): Problem[] {
  const ranges = [
    { title: `\`podCidr\` ${podCidr}`, range: parseCidr(podCidr) },
    { title: `\`serviceCidr\` ${serviceCidr}`, range: parseCidr(serviceCidr) },
    { title: `\`loadBalancer.address\` ${address}`, range: parseAddress(address) },
  ];
  return pairs(ranges)
    .filter(([a, b]) => a.range && b.range && overlap(a.range, b.range))
    .map(([a, b]) => ({
      message: `${a.title} overlaps ${b.title}.`,
      fix: `Pods, services and the subnet each need a range of their own. The defaults are ${DEFAULTS.podCidr} for pods and ${DEFAULTS.serviceCidr} for services.`,
    }));
}

/** The limits of `kubeadm config validate` 1.31. It reads the mask size only from the flag that ends in "-ipv4". */
function sizeProblems(cluster: ClusterSettings): Problem[] {
  const args = cluster.controlPlane?.kubeadm?.controllerManagerArgs ?? {};
  const nodePrefix = Number(args['node-cidr-mask-size-ipv4'] ?? 24);
  const within = (prop: 'podCidr' | 'serviceCidr', shortest: number, longest: number): Problem | false => {
    const prefix = Number(cluster[prop].split('/')[1]);
    if (!(prefix < shortest || prefix > longest)) return false;
    const size = prefix > longest ? `smaller than a /${longest}` : `larger than a /${shortest}`;
    return {
      check: 'version-support',
      message: `\`${prop}\` ${cluster[prop]} is ${size}, which kubeadm refuses.`,
      fix: `Give a range from /${shortest} to /${longest}. The default is ${DEFAULTS[prop]}.`,
    };
  };
  const allocates = args['allocate-node-cidrs'] !== 'false';
  return compact([allocates && within('podCidr', nodePrefix - 16, nodePrefix), within('serviceCidr', 12, 28)]);
}

/** Flags that would make one component disagree with the rest of the cluster. */
function flagProblems(cluster: ClusterSettings): Problem[] {
  const { apiServerArgs = {}, controllerManagerArgs = {} } = cluster.controlPlane?.kubeadm ?? {};
  const rangeFlags = [
    ['cluster-cidr', 'podCidr'],
    ['service-cluster-ip-range', 'serviceCidr'],
  ] as const;
  const ranges = rangeFlags
    .filter(([flag, prop]) =>
      [apiServerArgs, controllerManagerArgs].some((a) => flag in a && a[flag] !== cluster[prop]),
    )
    .map(([flag, prop]) => ({
      message: `\`controlPlane.kubeadm\` sets ${flag} to another range than \`${prop}\` (${cluster[prop]}).`,
      fix: `Leave the flag out, and set \`${prop}\`.`,
    }));
  const ports = Object.entries(apiServerArgs)
    .filter(([flag, port]) =>
      flag === 'secure-port' ? port !== String(cluster.port) : /^(apiserver-)?bind-?port$/i.test(flag),
    )
    .map(([flag]) => ({
      message: `\`controlPlane.kubeadm.apiServerArgs\` sets ${flag}, which the balancer would not follow.`,
      fix: "Set the cluster's `port`.",
    }));
  return [...ranges, ...ports];
}

function apiProblems({ port, loadBalancer: { address = '' } = {} }: ClusterSettings): Problem[] {
  const isPublic = parseAddress(address) !== undefined && !isPrivate(address);
  return compact<Problem>([
    isPublic && {
      message: `\`loadBalancer.address\` ${address} is not a private address, and the API's listener is always internal.`,
      fix: `Give a free address of the cluster's subnet, which lies in one of ${PRIVATE_RANGES.join(', ')}.`,
    },
    TAKEN_PORTS.has(port) && {
      message: `\`port\` is ${port}, where ${TAKEN_PORTS.get(port)} listens on each control-plane node.`,
      fix: `Give a free port, such as ${DEFAULTS.port}.`,
    },
  ]);
}
