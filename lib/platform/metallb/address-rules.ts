// A target's pools, reservations and Services share one network, so they are checked together.
import type { IConstruct } from 'constructs';
import { isDeferred } from '../../core/tokens/deferred';
import type { Draft } from '../../core/model/draft';
import { asOneStep } from '../../core/synthesis/order';
import { suggest } from '../../values/suggest';
import { checkAdvertised, checkRanges, declaredPools, withinPools, type Pool } from './pool-rules';
import { Gathered } from '../gathered';
import { objectsOf, textAt } from '../value-lookup';
import {
  annotationOf,
  annotationProblems,
  isServedBy,
  requestedAddresses,
  sharedAddressProblems,
  type Balancer,
  type Service,
} from './service-rules';

/** One MetalLB, and what is asked of it. */
export interface AddressUse extends Balancer {
  readonly construct: IConstruct;
  readonly namespace: string;
  readonly reserved: readonly string[];
  /** What the pools of someone else's MetalLB hold, where that is known. */
  readonly addresses?: readonly string[];
}

export const addressUses = new Gathered<AddressUse>(checkAddresses);

/** The LoadBalancer Services that charts make, which are not among the target's objects. */
export const chartServices = new Gathered<Service>(checkAddresses);

function checkAddresses(draft: Draft): void {
  const uses = addressUses.of(draft);
  const declared = declaredPools(draft);
  if (uses.length > 0) checkRanges(draft, [...declared, ...uses.flatMap(outsidePools)]);
  // Someone else's MetalLB may have pools and advertisements that are not in the target.
  const allKnown = uses.length > 0 && uses.every(({ installed }) => installed);
  if (allKnown) checkAdvertised(draft, declared);
  checkReservations(draft, uses, declared);

  const services = [...chartServices.of(draft), ...loadBalancers(draft)];
  for (const service of services) {
    for (const problem of annotationProblems(service, uses)) draft.report(service.construct, problem);
  }
  const served = services.filter((service) => uses.some((use) => isServedBy(service, use)));
  for (const [{ construct }, problem] of sharedAddressProblems(served)) draft.report(construct, problem);
  if (allKnown) for (const service of served) checkRequest(draft, service, declared);
  followPools(draft, served);
}

/** An installer waits until a LoadBalancer Service has its address, so it must not do that before the pools exist. */
function followPools(draft: Draft, services: readonly Service[]): void {
  const owners = new Set(services.map(({ construct }) => construct));
  const pools = asOneStep(objectsOf(draft, 'metallb.io', 'IPAddressPool'));
  for (const from of draft.units) {
    // A chart's Service belongs to the construct that holds the chart's addon.
    const { scope } = from.construct.node;
    const makesService = owners.has(from.construct) || (from.type === 'release' && scope && owners.has(scope));
    if (makesService) for (const to of pools) draft.softEdges.push({ from, to });
  }
}

function outsidePools({ construct, addresses }: AddressUse): Pool[] {
  return addresses ? [{ construct, name: 'existing', addresses }] : [];
}

function loadBalancers(draft: Draft): Service[] {
  return objectsOf(draft, '', 'Service').flatMap(({ construct, object: { metadata, spec } }) => {
    const service = { construct, annotations: metadata.annotations, spec };
    const type = textAt(spec, 'type') ?? 'ClusterIP';
    if (type === 'LoadBalancer' || isDeferred(type)) return [service];
    if (annotationOf(service, 'loadBalancerIPs')) {
      draft.report(construct, {
        check: 'pool-use',
        message: `the Service asks MetalLB for an address, and would get none as a ${type}.`,
        fix: 'Set its type to LoadBalancer, or remove the annotation.',
      });
    }
    return [];
  });
}

function checkReservations(draft: Draft, uses: readonly AddressUse[], declared: readonly Pool[]): void {
  const taken: string[] = [];
  for (const use of uses) {
    const { construct } = use;
    const pools = [...outsidePools(use), ...declared.filter(({ namespace }) => namespace === use.namespace)];
    for (const value of use.reserved) {
      draft.require(construct, {
        is: 'an address',
        value,
        message: `the reserved address "${value}" is not an IP address.`,
        fix: 'Give one address without a prefix length, such as 192.0.2.10.',
      });
      if (use.installed && pools.length === 0) {
        draft.report(construct, {
          message: `address ${value} is reserved, but MetalLB has no pool.`,
          fix: 'Give it `addresses`, or call `addPool`.',
        });
      } else if (use.installed ?? use.addresses) {
        for (const requirement of withinPools(value, pools)) draft.require(construct, requirement);
      }
      const twice = { message: `address ${value} is reserved twice.`, fix: 'Give each Service an address of its own.' };
      if (taken.includes(value)) {
        draft.report(construct, twice);
      } else if (taken.length > 0) {
        draft.require(construct, { is: 'an address other than', value, others: [...taken], ...twice });
      }
      taken.push(value);
    }
  }
}

/** Whether the pools can give the Service what it asks for. */
function checkRequest(draft: Draft, service: Service, pools: readonly Pool[]): void {
  const { construct } = service;
  const addresses = requestedAddresses(service);
  const poolName = annotationOf(service, 'address-pool');
  const named = pools.filter(({ name }) => name === poolName);
  if (pools.length === 0 || (!poolName && addresses.length === 0 && !pools.some(({ autoAssign }) => autoAssign))) {
    draft.report(construct, {
      // Pools may be added outside the model.
      severity: 'warning',
      check: 'pool-use',
      message: 'no MetalLB pool would give the Service an address, so it would stay Pending.',
      fix: 'Give MetalLB `addresses`, or give the Service an address from `reserve`.',
    });
  } else if (poolName && !isDeferred(poolName) && named.length === 0) {
    const names = pools.map(({ name }) => name);
    const message = `the Service asks for the pool "${poolName}", which MetalLB does not have.`;
    draft.report(construct, { check: 'pool-use', message, fix: suggest(poolName, names) });
  } else {
    // A reservation is already held against all pools.
    const reserved = named.length > 0 ? [] : addressUses.of(draft).flatMap((use) => use.reserved);
    const unchecked = addresses.filter((address) => !reserved.includes(address) && !isDeferred(address));
    for (const requirement of unchecked.flatMap((each) => withinPools(each, named.length > 0 ? named : pools))) {
      draft.require(construct, { ...requirement, check: 'pool-use' });
    }
  }
}
