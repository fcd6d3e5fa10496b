// What is wrong with a cloud's props, and with the clusters that are placed in it.
import { isDeferred } from '../../lib/core/tokens/deferred';
import { exposedSecret, type Problem, type Requirement } from '../../lib/core/validation/findings';
import { overlap, parseCidr } from '../../lib/kubernetes/ip-addresses';
import { compact, pairs } from '../../lib/values/collections';
import { getKey } from '../../lib/values/json';
import { machineProblems, zoneProblems } from '../../lib/yandex/cluster/machine-rules';
import { isPrivate } from '../../lib/yandex/cluster/network-rules';
import type { ClusterSettings } from '../../lib/yandex/cluster/settings';
import { managementSettings } from './management';
import { apiPortsOf, cidrOf, type Network } from './network';
import type { CloudSettings } from './props';

type Range = readonly [title: string, cidr: string];

function overlapping([[, a], [, b]]: readonly [Range, Range]): boolean {
  const [first, second] = [parseCidr(a), parseCidr(b)];
  return first !== undefined && second !== undefined && overlap(first, second);
}

function ownZones({ zones, existing }: CloudSettings): string[] {
  return [...new Set(zones)].filter((zone) => getKey(existing.subnetIds ?? {}, zone) === undefined);
}

export function cloudProblems(cloud: CloudSettings): Problem[] {
  const { zones, subnetCidrs = {}, existing, management } = cloud;
  const makesCluster = management !== false && existing.managementClusterId === undefined;
  const own = managementSettings(cloud);
  const ranges = ownZones(cloud).map((zone): Range => [`the subnet of ${zone}`, cidrOf(zone, cloud)]);
  if (makesCluster) ranges.push(['`management.podCidr`', own.podCidr], ['`management.serviceCidr`', own.serviceCidr]);
  const named = Object.entries({
    subnetCidrs: Object.keys(subnetCidrs),
    'existing.subnetIds': Object.keys(existing.subnetIds ?? {}),
    'management.zone': [own.zone],
  });
  return [
    zones.flatMap(zoneProblems),
    named.flatMap(([prop, names]) => names.flatMap((zone) => unlistedZone(`\`${prop}\``, zone, cloud))),
    makesCluster ? machineProblems(own.machine, own.zone) : [],
    ranges
      .filter(([, cidr]) => !isPrivate(cidr) || Number(cidr.split('/')[1]) > 28)
      .map(([title, cidr]) => ({
        message: `${title} is ${cidr}, which the cloud refuses.`,
        fix: 'Give a /28 or a larger range inside 10.0.0.0/8, 172.16.0.0/12 or 192.168.0.0/16.',
      })),
    pairs(ranges)
      .filter(overlapping)
      .map(([[a, aCidr], [b, bCidr]]) => ({
        message: `${a} (${aCidr}) overlaps ${b} (${bCidr}).`,
        fix: 'Give each a range of its own.',
      })),
    existingProblems(cloud),
    Object.entries(cloud.images ?? {})
      .filter(([, url]) => !isDeferred(url) && /[?&]X-Amz-Signature=/i.test(url))
      .map(([name]) =>
        exposedSecret(
          `the URL of the image "${name}" holds a signature`,
          'Leave the signature out, and deploy as an account that may read the bucket.',
        ),
      ),
    cloud.jumpHost?.sshKeys.length === 0
      ? { message: '`jumpHost.sshKeys` is empty, so nobody could log in.', fix: 'Add a public key.' }
      : [],
  ].flat();
}

export function unlistedZone(subject: string, zone: string, { zones }: CloudSettings): Problem[] {
  if (zones.includes(zone)) return [];
  return [
    {
      message: `${subject} names "${zone}", which is not in \`zones\`.`,
      fix: `Add it there, or use ${zones.join(' or ')}.`,
    },
  ];
}

function existingProblems(cloud: CloudSettings): Problem[] {
  const { existing, subnetCidrs = {} } = cloud;
  const inNetwork = (['subnetIds', 'routeTableId', 'securityGroupRules'] as const).filter((part) => existing[part]);
  const unplaced = ownZones(cloud).filter((zone) => getKey(subnetCidrs, zone) === undefined);
  const both = (prop: string, other: string): Problem => ({
    message: `it has both \`${prop}\` and \`existing.${other}\`.`,
    fix: 'Give one of them.',
  });
  return compact<Problem>([
    existing.networkId === undefined &&
      inNetwork.length > 0 && {
        message: `\`existing.${inNetwork[0]}\` belongs to a network that exists, and the stack would make a new one.`,
        fix: 'Add `existing.networkId`.',
      },
    existing.networkId !== undefined &&
      unplaced.length > 0 && {
        message: `keelson cannot know which ranges are free in an existing network, and ${unplaced.join(' and ')} has no subnet.`,
        fix: 'Give each zone a range in `subnetCidrs`, or a subnet in `existing.subnetIds`.',
      },
    ...Object.keys(subnetCidrs).map(
      (zone) => getKey(existing.subnetIds ?? {}, zone) !== undefined && both(`subnetCidrs["${zone}"]`, 'subnetIds'),
    ),
    cloud.management !== undefined &&
      existing.managementClusterId !== undefined &&
      both('management', 'managementClusterId'),
    cloud.jumpHost !== undefined && existing.jumpHost !== undefined && both('jumpHost', 'jumpHost'),
  ]);
}

export function portProblems({ port }: ClusterSettings, cloud: CloudSettings): Problem[] {
  if (cloud.existing.securityGroupRules || apiPortsOf(cloud).includes(port)) return [];
  return [
    {
      message: `its API listens on port ${port}, which the network's security group does not open.`,
      fix: `Add ${port} to the cloud's \`apiPorts\`.`,
    },
  ];
}

/** Terraform checks those that involve an existing subnet, whose range only it can read. */
export function placementRequirements(cluster: ClusterSettings, { subnets }: Network): Requirement[] {
  const address = cluster.loadBalancer?.address;
  return [...subnets].flatMap(([zone, { id, cidr }]) => {
    const subnet = `the subnet of ${zone}${isDeferred(cidr) ? '' : ` (${cidr})`}`;
    return compact<Requirement>([
      ...(['podCidr', 'serviceCidr'] as const).map((prop): Requirement => ({
        is: 'a range apart from',
        value: cluster[prop],
        others: [cidr],
        message: `\`${prop}\` (${cluster[prop]}) overlaps ${subnet}.`,
        fix: 'Give the cluster a range that no subnet of the network uses.',
      })),
      address !== undefined &&
        id === cluster.subnet.id && {
          is: 'an address within',
          value: address,
          others: [cidr],
          message: `\`loadBalancer.address\` ${address} is outside ${subnet}.`,
          fix: 'Give a free address of that subnet.',
        },
    ]);
  });
}
