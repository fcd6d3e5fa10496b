import type { Problem } from '../../extend';
import { overlap, parseCidr } from '../../kubernetes/ip-addresses';
import { compact } from '../../values/collections';
import { getPath, type Tree, type TreeMap } from '../../values/json';
import { minorOf } from '../versions';
import { CNI_CHARTS, type CniType } from './cni-charts';

export function versionProblem(type: CniType, version: string): Problem | [] {
  const [major, usual] = [version, CNI_CHARTS[type].version].map((each) => /^v?(\d+)\./.exec(each)?.[1]);
  if (major !== undefined && major !== usual) {
    return {
      check: 'version-support',
      message: `${type} has no version ${version}.`,
      fix: `Give one such as ${CNI_CHARTS[type].version}, or set \`type\` to the CNI that you mean.`,
    };
  }
  if (type === 'calico' && minorOf(version, 3) >= 32) {
    return {
      check: 'version-support',
      message: `the chart of Calico ${version} does not hold its CRDs, so it cannot be installed on a new cluster.`,
      fix: 'Use a version before v3.32, or deliver the chart crd.projectcalico.org.v1 yourself.',
    };
  }
  return [];
}

/** What is wrong with the merged values, in a cluster that has at least this many nodes. */
export function valueProblems(type: CniType, values: TreeMap, podCidr: string, nodes: number): Problem[] {
  const { chart: chartName } = CNI_CHARTS[type];
  const pods = parseCidr(podCidr);
  const cidrs = podCidrs(type, values);
  const ranges = cidrs.flatMap((cidr) => parseCidr(cidr) ?? []);
  const rangesAreKnown = pods !== undefined && ranges.length > 0;
  const missesPodCidr = rangesAreKnown && !ranges.some((range) => overlap(range, pods));
  // Cilium gives each node a whole block. Calico's nodes can borrow from each other.
  const nodePrefix = Number(getPath(values, 'ipam', 'operator', 'clusterPoolIPv4MaskSize') ?? 24);
  const addresses = ranges.reduce((sum, { first, last }) => sum + Number(last - first) + 1, 0);
  const room = Math.floor(addresses / 2 ** (32 - nodePrefix));
  const isTooSmall = rangesAreKnown && type === 'cilium' && room < nodes;
  return compact<Problem>([
    Object.hasOwn(values, chartName) && {
      message: `its values are nested under "${chartName}", where the chart does not look.`,
      fix: 'Move them up one level.',
    },
    missesPodCidr && {
      // This check can be skipped: such a cluster runs, although kube-proxy treats its pods as external clients.
      check: 'pool-use',
      message: `its values give pods ${cidrs.join(', ')}, but kubeadm and kube-proxy are told ${podCidr}.`,
      fix: "Set the cluster's `podCidr`, which gives all of them.",
    },
    isTooSmall && {
      message: `Cilium gives each node a /${nodePrefix}, so ${cidrs.join(', ')} has room for ${room} of the cluster's ${nodes} nodes.`,
      fix: 'Give a larger `podCidr`, or a longer prefix in the value ipam.operator.clusterPoolIPv4MaskSize.',
    },
  ]);
}

/** The ranges that the CNI hands out itself. */
function podCidrs(type: CniType, values: TreeMap): string[] {
  const itemsAt = (...path: string[]): (Tree | undefined)[] => [getPath(values, ...path)].flat();
  if (type === 'calico') {
    return itemsAt('installation', 'calicoNetwork', 'ipPools')
      .map((pool) => getPath(pool, 'cidr'))
      .filter((cidr) => typeof cidr === 'string');
  }
  if (getPath(values, 'ipam', 'mode') !== 'cluster-pool') return [];
  return itemsAt('ipam', 'operator', 'clusterPoolIPv4PodCIDRList').filter((cidr) => typeof cidr === 'string');
}
