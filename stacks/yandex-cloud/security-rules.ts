// The rules of security groups, in the provider's terms.
import { PRIVATE_RANGES } from '../../lib/yandex/cluster/network-rules';
import { prerequisitesFor, type SecurityGroupRule } from '../../lib/yandex/cluster/prerequisites';

export interface Rule {
  readonly direction: SecurityGroupRule['direction'];
  readonly description: string;
  readonly protocol: string;
  readonly from_port: number;
  readonly to_port: number;
  readonly v4_cidr_blocks?: readonly string[];
  readonly predefined_target?: string;
}

export const ANYWHERE = ['0.0.0.0/0'];

export function allow(description: string, from: readonly string[], port: number, lastPort = port): Rule {
  return {
    direction: 'ingress',
    description,
    protocol: 'TCP',
    from_port: port,
    to_port: lastPort,
    v4_cidr_blocks: from,
  };
}

function fromPrerequisite({ direction, description, protocol, fromPort, toPort, peer }: SecurityGroupRule): Rule {
  const other = 'cidr' in peer ? { v4_cidr_blocks: [peer.cidr] } : { predefined_target: peer.predefined };
  return { direction, description, protocol, from_port: fromPort, to_port: toPort, ...other };
}

/** What the nodes of any cluster need: health checks, each other, and the way out. */
export const NODE_RULES = prerequisitesFor(0)
  .securityGroupRules.filter(({ toPort }) => toPort > 0)
  .map(fromPrerequisite);

/** An API is private, and other machines of the group may have public addresses. */
export function apiRule(port: number): Rule {
  return allow(`Kubernetes API on ${port}`, PRIVATE_RANGES, port);
}

/** The rules as the blocks of a security group. */
export function asBlocks(rules: readonly Rule[]): Record<Rule['direction'], object[]> {
  const going = (wanted: Rule['direction']): object[] =>
    rules.flatMap(({ direction, ...rule }) => (direction === wanted ? rule : []));
  return { ingress: going('ingress'), egress: going('egress') };
}
