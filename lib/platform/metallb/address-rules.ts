// A target's pools, reservations and Services share one network, so they are checked together.
import type { IConstruct } from 'constructs';
import { isDeferred, type RuleContext, type TargetView } from '../../extend';
import { suggest } from '../../values/suggest';
import { objectsOf, valueTextAt } from '../value-lookup';
import { checkAdvertised, checkRanges, declaredPools, withheldProblem, withinPools, type Pool } from './pool-rules';
import {
  annotationOf,
  annotationProblems,
  isServedBy,
  requestedAddresses,
  sharedAddressProblems,
} from './service-rules';
import type { Balancer, Service } from './service-rules';

/** One MetalLB, and the addresses that have been reserved from it. */
export interface AddressUse extends Balancer {
  readonly construct: IConstruct;
  readonly namespace: string;
  readonly reserved: readonly string[];
  /** What the pools of someone else's MetalLB hold, where that is known. */
  readonly addresses?: readonly string[];
}

/** A component that provides addresses, or that needs one. */
interface AddressUser extends IConstruct {
  _addressUse?(): AddressUse;
  /** The LoadBalancer Service that its chart makes, which is not among the target's objects. */
  _loadBalancer?(): Service | undefined;
}

function usesOf({ components }: TargetView): AddressUse[] {
  return components.flatMap((component: AddressUser) => component._addressUse?.() ?? []);
}

export function checkAddresses(context: RuleContext): void {
  const uses = usesOf(context);
  const declared = declaredPools(context);
  if (uses.length > 0) checkRanges(context, [...declared, ...uses.flatMap(outsidePools)]);
  // Someone else's MetalLB may have pools and advertisements that are not in the target.
  const allKnown = uses.length > 0 && uses.every(({ installed }) => installed);
  if (allKnown) checkAdvertised(context, declared);
  checkReservations(context, uses, declared);

  for (const service of serviceObjects(context)) {
    if (isLoadBalancer(service) || !annotationOf(service, 'loadBalancerIPs')) continue;
    const message = `the Service asks MetalLB for an address, and would get none as a ${typeOf(service)}.`;
    const fix = 'Set its type to LoadBalancer, or remove the annotation.';
    context.report(service.construct, { check: 'pool-use', message, fix });
  }
  const services = loadBalancers(context);
  for (const service of services) context.report(service.construct, annotationProblems(service, uses));
  const served = services.filter((service) => uses.some((use) => isServedBy(service, use)));
  for (const [{ construct }, problem] of sharedAddressProblems(served)) context.report(construct, problem);
  if (allKnown) for (const service of served) checkRequest(context, service, declared, uses);
}

function outsidePools({ construct, addresses }: AddressUse): Pool[] {
  return addresses ? [{ construct, name: 'existing', addresses }] : [];
}

function serviceObjects(view: TargetView): Service[] {
  return objectsOf(view, '', 'Service').map(({ construct, manifest: { metadata, spec } }) => {
    return { construct, namespace: metadata.namespace, annotations: metadata.annotations, spec };
  });
}

function typeOf({ spec }: Service): string {
  return valueTextAt(spec, 'type') ?? 'ClusterIP';
}

function isLoadBalancer(service: Service): boolean {
  return typeOf(service) === 'LoadBalancer' || isDeferred(typeOf(service));
}

function loadBalancers(view: TargetView): Service[] {
  const ofCharts = view.components.flatMap((component: AddressUser) => component._loadBalancer?.() ?? []);
  return [...ofCharts, ...serviceObjects(view).filter(isLoadBalancer)];
}

function checkReservations(context: RuleContext, uses: readonly AddressUse[], declared: readonly Pool[]): void {
  const taken: string[] = [];
  for (const use of uses) {
    const { construct } = use;
    const pools = [...outsidePools(use), ...declared.filter(({ namespace }) => namespace === use.namespace)];
    for (const value of use.reserved) {
      context.require(construct, {
        is: 'an address',
        value,
        message: `the reserved address "${value}" is not an IP address.`,
        fix: 'Give one address without a prefix length, such as 192.0.2.10.',
      });
      if (use.installed && pools.length === 0) {
        context.report(construct, {
          message: `address ${value} is reserved, but MetalLB has no pool.`,
          fix: 'Give it `addresses`, or call `addPool`.',
        });
      } else if (use.installed ?? use.addresses) {
        context.require(construct, withinPools(value, pools));
      }
      const twice = { message: `address ${value} is reserved twice.`, fix: 'Give each Service an address of its own.' };
      if (taken.includes(value)) {
        context.report(construct, twice);
      } else if (taken.length > 0) {
        context.require(construct, { is: 'an address other than', value, others: [...taken], ...twice });
      }
      taken.push(value);
    }
  }
}

/** Reports a Service that asks for a pool or an address which MetalLB cannot give it. */
function checkRequest(
  context: RuleContext,
  service: Service,
  pools: readonly Pool[],
  uses: readonly AddressUse[],
): void {
  const { construct } = service;
  const addresses = requestedAddresses(service);
  const poolName = annotationOf(service, 'address-pool');
  const named = pools.filter(({ name }) => name === poolName);
  if (pools.length === 0 || (!poolName && addresses.length === 0 && !pools.some(({ autoAssign }) => autoAssign))) {
    context.report(construct, {
      // Pools may be added outside the model.
      severity: 'warning',
      check: 'pool-use',
      message: 'no MetalLB pool would give the Service an address, so it would stay Pending.',
      fix: 'Give MetalLB `addresses`, or give the Service an address from `reserve`.',
    });
  } else if (poolName && !isDeferred(poolName) && named.length === 0) {
    const names = pools.map(({ name }) => name);
    const message = `the Service asks for the pool "${poolName}", which MetalLB does not have.`;
    context.report(construct, { check: 'pool-use', message, fix: suggest(poolName, names) });
  } else {
    for (const address of addresses) context.report(construct, withheldProblem(address, service.namespace, pools));
    // `checkReservations` has already checked each reserved address against all pools.
    const reserved = named.length > 0 ? [] : uses.flatMap((use) => use.reserved);
    const unchecked = addresses.filter((address) => !reserved.includes(address) && !isDeferred(address));
    for (const requirement of unchecked.flatMap((each) => withinPools(each, named.length > 0 ? named : pools))) {
      context.require(construct, { ...requirement, check: 'pool-use' });
    }
  }
}
