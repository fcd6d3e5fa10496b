// Fields that people know from the provider's CRDs or from kubeadm, and why keelson does not take them.
import { object, screened, type Fields, type Shape } from '../../extend';

const REASONS: readonly (readonly [names: RegExp, why: string, fix: string])[] = [
  [
    /^(internal|external|public)$/,
    'the provider accepts `internal` and never uses it, so the API always has a private address',
    'Leave it out, and reach the API from inside the network.',
  ],
  [
    /^securityGroup(s|Ids)?$/,
    'the provider accepts security groups and never uses them',
    "Leave it out, and put the cluster's `prerequisites.securityGroupRules` in the network's default group.",
  ],
  [
    /^controlPlaneEndpoint$/,
    "anything but the listener's exact address and port makes the cluster unrecoverable",
    'Leave it out. To fix the endpoint, set `loadBalancer.address` and `port`.',
  ],
  [
    /^(backendPort|bindPort|localAPIEndpoint)$/,
    "the balancer's ports and kubeadm's must be equal",
    "Set the cluster's `port`, which gives all of them.",
  ],
  [
    /^listener$/,
    "the listener is always internal, in the cluster's subnet",
    'Set `loadBalancer.address`, `subnet` or `port`.',
  ],
  [
    /^(failureDomains?|zones|subnets|networkInterfaces)$/,
    'the provider has no failure domains, and gives a machine exactly one interface',
    'The control plane is in one zone. For workers in several, add a pool with its own `subnet` in each.',
  ],
];

/** As `object`, but such a field gets its own reason in place of "not a known property". */
export function explainedObject<T>(fields: Fields<T>): Shape {
  return screened(object<T>(fields), (name, given, at, report) => {
    const reason = Object.hasOwn(fields, name) ? undefined : REASONS.find(([names]) => names.test(name));
    if (!reason) return false;
    const [, why, fix] = reason;
    if (given !== undefined) report({ message: `\`${at && `${at}.`}${name}\` cannot be set: ${why}.`, fix });
    return true;
  });
}
