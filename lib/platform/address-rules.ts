import type { IConstruct } from 'constructs';
import { parseRange } from '../core/addresses';
import { Deferred, isDeferred } from '../core/deferred';
import type { Draft } from '../core/draft';
import { isKind } from '../core/kinds';
import { pairs } from '../values/collections';
import { getPath } from '../values/json';
import { twoAddressesProblem } from './traefik-rules';

export interface Pool {
  readonly construct: IConstruct;
  readonly name: string;
  readonly addresses: readonly string[];
}

/** One MetalLB, and what is asked of it. */
export interface AddressUse {
  readonly construct: IConstruct;
  readonly namespace: string;
  readonly reserved: readonly string[];
  /** Pools that are not among the target's objects, or `'unknown'` if there may be any. */
  readonly outsidePools: readonly Pool[] | 'unknown';
}

const USES = new WeakMap<Draft, AddressUse[]>();

/** Has the addresses checked together with all others in the target, since they share one network. */
export function checkAddresses(draft: Draft, use: AddressUse): void {
  USES.set(draft, [...(USES.get(draft) ?? []), use]);
  draft.checks.add(checkTarget);
}

function checkTarget(draft: Draft): void {
  const uses = USES.get(draft) ?? [];
  const declared = declaredPools(draft);
  checkPools(draft, [
    ...declared,
    ...uses.flatMap(({ outsidePools }) => (outsidePools === 'unknown' ? [] : outsidePools)),
  ]);

  // Someone else's MetalLB may have advertisements that are not in the target.
  if (uses.every(({ outsidePools }) => outsidePools.length === 0)) checkAdvertised(draft, declared);
  for (const unit of draft.units) {
    if (unit.type !== 'object' || !isKind(unit.object, '', 'Service')) continue;
    const { metadata, spec } = unit.object;
    for (const problem of twoAddressesProblem(metadata.annotations, spec)) draft.report(unit.construct, problem);
  }

  const taken: string[] = [];
  for (const { construct, namespace, reserved, outsidePools } of uses) {
    for (const value of reserved) {
      draft.require(construct, {
        is: 'an address',
        value,
        message: `the reserved address "${value}" is not an IP address.`,
        fix: 'Give one address without a prefix length, such as 192.0.2.10.',
      });
      if (outsidePools !== 'unknown') {
        checkWithin(draft, construct, value, [
          ...outsidePools,
          ...declared.filter((pool) => pool.namespace === namespace),
        ]);
      }
      const twice = { message: `address ${value} is reserved twice.`, fix: 'Give each Service an address of its own.' };
      if (taken.includes(value)) draft.report(construct, twice);
      else if (taken.length > 0)
        draft.require(construct, { is: 'an address other than', value, others: [...taken], ...twice });
      taken.push(value);
    }
  }
}

/** Read from the objects, so that JSON patches and a team's own IPAddressPools count. */
function declaredPools(draft: Draft): (Pool & { readonly namespace?: string })[] {
  return draft.units.flatMap((unit) => {
    if (unit.type !== 'object' || !isKind(unit.object, 'metallb.io', 'IPAddressPool')) return [];
    const listed = getPath(unit.object, 'spec', 'addresses');
    const addresses = (Array.isArray(listed) ? (listed as unknown[]) : []).map((entry) =>
      String(entry instanceof Deferred ? entry.token : entry),
    );
    return [
      {
        construct: unit.construct,
        name: unit.object.metadata.name,
        namespace: unit.object.metadata.namespace,
        addresses,
      },
    ];
  });
}

function checkAdvertised(draft: Draft, pools: readonly Pool[]): void {
  const advertised = draft.units.flatMap((unit) =>
    unit.type === 'object' && ['L2', 'BGP'].some((mode) => isKind(unit.object, 'metallb.io', `${mode}Advertisement`))
      ? [unit.object.spec]
      : [],
  );
  const covers = (spec: unknown, name: string): boolean => {
    const names = getPath(spec, 'ipAddressPools');
    // Without names it is for every pool, or for those that its selectors pick.
    return !Array.isArray(names) || !names.length || names.includes(name) || !!getPath(spec, 'ipAddressPoolSelectors');
  };
  for (const { construct, name } of pools) {
    if (advertised.some((spec) => covers(spec, name))) continue;
    draft.report(construct, {
      check: 'pool-use',
      message: `pool "${name}" has no advertisement, so its addresses would be unreachable.`,
      fix: 'Use `addPool`, or add an L2Advertisement for it.',
    });
  }
}

function checkPools(draft: Draft, pools: readonly Pool[]): void {
  const ranges = pools.flatMap((pool) => pool.addresses.map((value) => ({ pool, value })));
  for (const { pool, value } of ranges) {
    draft.require(pool.construct, {
      is: 'a range',
      value,
      message: `pool "${pool.name}" has ${isDeferred(value) ? 'an entry' : `"${value}"`}, which is not a range of addresses.`,
      fix: 'Write a CIDR such as 192.0.2.0/28, or 192.0.2.10-192.0.2.20. One address is 192.0.2.10/32.',
    });
  }
  for (const { pool, value } of ranges) {
    const range = parseRange(value);
    if (range?.bits !== 32 || range.first !== range.last || ![0n, 255n].includes(range.first % 256n)) continue;
    draft.report(pool.construct, {
      severity: 'warning',
      check: 'pool-use',
      message: `${value} in pool "${pool.name}" is one address, which in a /24 is the network's or the broadcast address.`,
      fix: 'Check the prefix length: /32 is a single address.',
    });
  }
  for (const [earlier, { pool, value }] of pairs(ranges)) {
    draft.require(pool.construct, {
      is: 'a range apart from',
      value,
      others: [earlier.value],
      message: `${value} in pool "${pool.name}" overlaps ${earlier.value} in pool "${earlier.pool.name}" (${earlier.pool.construct.node.path}).`,
      fix: 'MetalLB refuses overlapping ranges. Narrow or remove one of them.',
    });
  }
}

function checkWithin(draft: Draft, construct: IConstruct, value: string, pools: readonly Pool[]): void {
  if (pools.length === 0) {
    return draft.report(construct, {
      message: `address ${value} is reserved, but MetalLB has no pool.`,
      fix: 'Give it `addresses`, or call `addPool`.',
    });
  }
  // A CIDR holds the address that it is written with, whatever that turns out to be.
  if (pools.some(({ addresses }) => addresses.some((range) => range.startsWith(`${value}/`)))) return;
  const listed = pools.map(({ name, addresses }) => `"${name}" (${addresses.join(', ')})`).join(', ');
  draft.require(construct, {
    is: 'an address within',
    value,
    others: pools.flatMap(({ addresses }) => addresses),
    message: `address ${value} is outside MetalLB ${pools.length === 1 ? 'pool' : 'pools'} ${listed}.`,
    fix: `Choose an address in a pool, or add ${value}/${value.includes(':') ? 128 : 32} to \`addresses\`.`,
  });
}
