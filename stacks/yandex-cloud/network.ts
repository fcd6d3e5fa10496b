import type { TerraformStack } from 'cdktf';
import { getKey } from '../../lib/values/json';
import { lazy } from '../../lib/values/lazy';
import { PRIVATE_RANGES } from '../../lib/yandex/cluster/network-rules';
import { DEFAULTS } from '../../lib/yandex/cluster/settings';
import { guarded, Lookup, Resource } from './elements';
import type { CloudSettings } from './props';
import { allow, ANYWHERE, apiRule, asBlocks, NODE_RULES } from './security-rules';

export interface Subnet {
  readonly id: string;
  /** A token, for an existing subnet. */
  readonly cidr: string;
}

export interface Network {
  readonly id: string;
  readonly subnets: ReadonlyMap<string, Subnet>;
}

export function apiPortsOf({ apiPorts = [DEFAULTS.port] }: CloudSettings): number[] {
  return [...new Set(apiPorts)];
}

/** The default follows from the zone's letter, so that adding or reordering zones replaces no subnet. */
export function cidrOf(zone: string, { subnetCidrs = {} }: CloudSettings): string {
  return getKey(subnetCidrs, zone) ?? `10.${128 + zone.charCodeAt(zone.length - 1) - 'a'.charCodeAt(0)}.0.0/20`;
}

export function addNetwork(stack: TerraformStack, settings: CloudSettings): Network {
  const { name, existing } = settings;
  const id = existing.networkId ?? new Resource(stack, 'vpc_network', 'network', { name }, guarded(settings)).id;
  const routeTableId = lazy(() => existing.routeTableId ?? addNat(stack, name, id));
  const subnetIn = (zone: string): Subnet => {
    const given = getKey(existing.subnetIds ?? {}, zone);
    if (given !== undefined) return existingSubnet(stack, given, zone, id);
    const cidr = cidrOf(zone, settings);
    const placed = { zone, network_id: id, route_table_id: routeTableId() };
    const attributes = { name: `${name}-${zone}`, v4_cidr_blocks: [cidr], ...placed };
    return { id: new Resource(stack, 'vpc_subnet', zone, attributes, guarded(settings)).id, cidr };
  };
  if (!existing.securityGroupRules) addDefaultRules(stack, settings, id);
  return { id, subnets: new Map([...new Set(settings.zones)].map((zone) => [zone, subnetIn(zone)])) };
}

/** Returns the id of the route table. */
function addNat(stack: TerraformStack, name: string, networkId: string): string {
  const gateway = new Resource(stack, 'vpc_gateway', 'nat', { name: `${name}-nat`, shared_egress_gateway: {} });
  return new Resource(stack, 'vpc_route_table', 'nat', {
    name: `${name}-nat`,
    network_id: networkId,
    static_route: [{ destination_prefix: '0.0.0.0/0', gateway_id: gateway.id }],
  }).id;
}

function existingSubnet(stack: TerraformStack, id: string, zone: string, networkId: string): Subnet {
  const found = new Lookup(stack, 'vpc_subnet', zone, { subnet_id: id });
  found.addOverride('lifecycle.postcondition', {
    condition: `\${self.zone == "${zone}" && self.network_id == "${networkId}"}`,
    error_message: `The subnet ${id} is in \${self.zone} of the network \${self.network_id}. Give \`existing.subnetIds\` one in ${zone} of ${networkId}.`,
  });
  return { id, cidr: found.getStringAttribute('v4_cidr_blocks[0]') };
}

/** The Cluster API provider puts every machine and balancer in the network's default group. */
function addDefaultRules(stack: TerraformStack, settings: CloudSettings, networkId: string): void {
  const needed = [...NODE_RULES, ...apiPortsOf(settings).map(apiRule)];
  if (settings.existing.networkId === undefined) {
    const more = [allow('SSH', PRIVATE_RANGES, 22), allow('LoadBalancer Services', ANYWHERE, 30000, 32767)];
    // This resource deletes every rule that it does not list.
    const attributes = { network_id: networkId, ...asBlocks([...needed, ...more]) };
    new Resource(stack, 'vpc_default_security_group', 'clusters', attributes);
    return;
  }
  const network = new Lookup(stack, 'vpc_network', 'network', { network_id: networkId });
  const group = network.getStringAttribute('default_security_group_id');
  for (const rule of needed) {
    const peer = rule.predefined_target ?? (rule.direction === 'ingress' ? `api_${rule.from_port}` : 'egress');
    new Resource(stack, 'vpc_security_group_rule', peer, { security_group_binding: group, ...rule });
  }
}
