// What a Service asks of MetalLB, and why it would stay Pending.
import type { IConstruct } from 'constructs';
import { isDeferred, type Problem } from '../../extend';
import { compact, pairs } from '../../values/collections';
import { isOlderThan } from '../chart-versions';
import { valueTextAt } from '../value-lookup';

/** A Service object, or the values that become one. */
export interface Service {
  readonly construct: IConstruct;
  readonly namespace?: string;
  readonly annotations: unknown;
  readonly spec: unknown;
  /** Annotations that a chart adds to the Service's TCP half. */
  readonly tcpAnnotations?: unknown;
}

/** The settings of a MetalLB that a Service has to match. */
export interface Balancer {
  readonly version?: string;
  /** Set only if the target installs this MetalLB. */
  readonly installed?: { readonly loadBalancerClass?: string };
}

const PREFIX = 'metallb.io';
const OLD_PREFIX = 'metallb.universe.tf';

/** The annotation by which a MetalLB of this version gives a Service its address. */
export function addressKey(version: string | undefined): string {
  return `${isOlderThan(version, '0.14.9') ? OLD_PREFIX : PREFIX}/loadBalancerIPs`;
}

/** The key under which the Service has one of MetalLB's annotations. The new prefix wins, as in MetalLB. */
function keyOf({ annotations }: Service, name: string): string | undefined {
  return [`${PREFIX}/${name}`, `${OLD_PREFIX}/${name}`].find((key) => valueTextAt(annotations, key));
}

export function annotationOf(service: Service, name: string): string | undefined {
  const key = keyOf(service, name);
  return key && valueTextAt(service.annotations, key);
}

function sharingKeyOf(service: Service): string | undefined {
  const name = 'allow-shared-ip';
  return annotationOf({ ...service, annotations: service.tcpAnnotations }, name) ?? annotationOf(service, name);
}

export function requestedAddresses(service: Service): string[] {
  const requested = annotationOf(service, 'loadBalancerIPs') ?? valueTextAt(service.spec, 'loadBalancerIP');
  return requested?.split(',').map((address) => address.trim()) ?? [];
}

/** Whether this MetalLB serves the Service. By default, MetalLB serves the Services that have no class. */
export function isServedBy({ spec }: Service, { installed }: Balancer): boolean {
  return !installed || installed.loadBalancerClass === valueTextAt(spec, 'loadBalancerClass');
}

/** Whether two settings are certain to differ. A Terraform token or a Helm template could turn out equal. */
function surelyDiffer(a: string | undefined, b: string | undefined): boolean {
  return a !== b && ![a, b].some((text) => isDeferred(text) || text?.includes('{{'));
}

export function annotationProblems(service: Service, balancers: readonly Balancer[]): Problem[] {
  const key = keyOf(service, 'loadBalancerIPs');
  if (!key) return [];
  const oldKey = `${OLD_PREFIX}/loadBalancerIPs`;
  const own = valueTextAt(service.spec, 'loadBalancerClass');
  const forAll = (test: (balancer: Balancer) => unknown): boolean => balancers.length > 0 && balancers.every(test);
  const needsOldKey =
    !valueTextAt(service.annotations, oldKey) && forAll(({ version }) => addressKey(version) === oldKey);
  return compact<Problem>([
    valueTextAt(service.spec, 'loadBalancerIP') !== undefined && {
      message: `the Service has both spec.loadBalancerIP and the annotation ${key}, so MetalLB gives it no address.`,
      fix: 'Remove loadBalancerIP.',
    },
    needsOldKey && {
      message: `MetalLB before 0.14.9 ignores the annotation ${key}.`,
      fix: `Use ${oldKey}, as \`reserve\` does.`,
    },
    forAll(({ installed }) => installed && surelyDiffer(installed.loadBalancerClass, own)) && {
      check: 'pool-use',
      message: `the Service has ${own ? `the loadBalancerClass "${own}"` : 'no loadBalancerClass'}, so MetalLB ignores it.`,
      fix: "Give the Service and MetalLB's values the same loadBalancerClass, or give neither one.",
    },
  ]);
}

/** Each Service that asks for the address of an earlier one. */
export function sharedAddressProblems(services: readonly Service[]): [Service, Problem][] {
  const asking = services.filter((service) => requestedAddresses(service).length > 0);
  return pairs(asking).flatMap(([earlier, later]): [Service, Problem][] => {
    const address = requestedAddresses(later).find((each) => requestedAddresses(earlier).includes(each));
    const [first, second] = [earlier, later].map(sharingKeyOf);
    if (!address || (first && second && !surelyDiffer(first, second))) return [];
    const message = `address ${address} is already that of ${earlier.construct.node.path}.`;
    const fix = `Reserve an address for each Service, or give both the same annotation ${PREFIX}/allow-shared-ip.`;
    return [[later, { message, fix }]];
  });
}
