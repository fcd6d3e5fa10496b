// Pools that MetalLB would refuse, or that hand out other addresses than were meant.
import type { IConstruct } from 'constructs';
import { Deferred, isDeferred, type Problem, type Requirement, type RuleContext, type TargetView } from '../../extend';
import { parseAddress, parseRange } from '../../kubernetes/ip-addresses';
import { pairs } from '../../values/collections';
import { getPath, listAt } from '../../values/json';
import { objectsOf } from '../value-lookup';

export interface Pool {
  readonly construct: IConstruct;
  readonly name: string;
  readonly namespace?: string;
  readonly addresses: readonly string[];
  readonly autoAssign?: boolean;
  readonly spec?: unknown;
}

/** Reads the pools from the target's objects, so that JSON patches and a team's own IPAddressPools count. */
export function declaredPools(view: TargetView): Pool[] {
  return objectsOf(view, 'metallb.io', 'IPAddressPool').map(({ construct, manifest: { metadata, spec } }) => ({
    construct,
    name: metadata.name,
    namespace: metadata.namespace,
    addresses: listAt(spec, 'addresses').map((entry) => String(entry instanceof Deferred ? entry.token : entry)),
    autoAssign: getPath(spec, 'autoAssign') !== false,
    spec,
  }));
}

/** An advertisement that names no pool applies to every pool, or to those that its selectors match. */
export function isAdvertisedBy(spec: unknown, pool: string): boolean {
  const names = listAt(spec, 'ipAddressPools');
  return names.length === 0 || names.includes(pool) || !!getPath(spec, 'ipAddressPoolSelectors');
}

export function checkAdvertised(context: RuleContext, pools: readonly Pool[]): void {
  const advertisements = ['L2Advertisement', 'BGPAdvertisement'].flatMap((kind) =>
    objectsOf(context, 'metallb.io', kind),
  );
  for (const { construct, name } of pools) {
    if (advertisements.some(({ manifest }) => isAdvertisedBy(manifest.spec, name))) continue;
    context.report(construct, {
      check: 'pool-use',
      message: `pool "${name}" has no advertisement, so its addresses would be unreachable.`,
      fix: 'Use `addPool` with `layer2` or a BGP peer, or add an L2Advertisement for it.',
    });
  }
}

export function checkRanges(context: RuleContext, pools: readonly Pool[]): void {
  const ranges = pools.flatMap((pool) => pool.addresses.map((value) => ({ pool, value })));
  for (const { pool, value } of ranges) {
    context.require(pool.construct, {
      is: 'a range',
      value,
      message: `pool "${pool.name}" has ${isDeferred(value) ? 'an entry' : `"${value}"`}, which is not a range of addresses.`,
      fix: 'Write a CIDR such as 192.0.2.0/28, or 192.0.2.10-192.0.2.20. One address is 192.0.2.10/32.',
    });
    const mistake = likelyMistakeIn(value);
    if (!mistake) continue;
    context.report(pool.construct, {
      severity: 'warning',
      check: 'pool-use',
      message: `${value} in pool "${pool.name}" ${mistake}.`,
      fix: 'Check the prefix length: /32 is a single address. A range such as 192.0.2.10-192.0.2.20 needs none.',
    });
  }
  for (const [earlier, { pool, value }] of pairs(ranges)) {
    context.require(pool.construct, {
      is: 'a range apart from',
      value,
      others: [earlier.value],
      message: `${value} in pool "${pool.name}" overlaps ${earlier.value} in pool "${earlier.pool.name}" (${earlier.pool.construct.node.path}).`,
      fix: 'MetalLB refuses overlapping ranges. Narrow or remove one of them.',
    });
  }
}

function likelyMistakeIn(value: string): string | undefined {
  const range = parseRange(value);
  if (!range) return undefined;
  if (range.bits === 32 && range.first === range.last && [0n, 255n].includes(range.first % 256n)) {
    return "is one address, which in a /24 is the network's or the broadcast address";
  }
  const written = parseAddress(value.replace(/\/\d+$/, ''));
  return written && written.first !== range.first ? 'is the whole network, with the addresses below that' : undefined;
}

export function withinPools(value: string, pools: readonly Pool[]): Requirement | [] {
  // A CIDR always contains the address that it is written with, even if that address is a Terraform token.
  if (pools.some(({ addresses }) => addresses.some((range) => range.startsWith(`${value}/`)))) return [];
  const listed = pools.map(({ name, addresses }) => `"${name}" (${addresses.join(', ')})`).join(', ');
  return {
    is: 'an address within',
    value,
    others: pools.flatMap(({ addresses }) => addresses),
    message: `address ${value} is outside MetalLB ${pools.length === 1 ? 'pool' : 'pools'} ${listed}.`,
    fix: `Choose an address in a pool, or add ${value}/${value.includes(':') ? 128 : 32} to \`addresses\`.`,
  };
}

/** Says why the pool that holds the address would not give it to a Service of that namespace. */
export function withheldProblem(value: string, namespace: string | undefined, pools: readonly Pool[]): Problem | [] {
  const address = parseAddress(value);
  const holds = (text: string): boolean => {
    const range = parseRange(text);
    return !!address && range?.bits === address.bits && range.first <= address.first && address.first <= range.last;
  };
  const pool = pools.find(({ addresses }) => addresses.some(holds));
  if (!pool) return [];
  const refuse = (why: string, fix: string): Problem => {
    return {
      check: 'pool-use',
      message: `the Service would not get ${value}, because pool "${pool.name}" ${why}.`,
      fix,
    };
  };
  if (getPath(pool.spec, 'avoidBuggyIPs') === true && /\.(0|255)$/.test(value))
    return refuse('has avoidBuggyIPs', 'Choose another address.');
  const allocation = getPath(pool.spec, 'serviceAllocation');
  const allowed = listAt(allocation, 'namespaces');
  if (allowed.length === 0 || !namespace || allowed.includes(namespace) || getPath(allocation, 'namespaceSelectors'))
    return [];
  return refuse('is kept for other namespaces', `Add "${namespace}" to its \`namespaces\`.`);
}
