// MetalLB's pools and BGP peers, and the advertisements that announce the one to the other.
import type { Construct, IConstruct } from 'constructs';
import { dependsOn, either, flag, integer, labelName, labels, listOf, ManagedSecret } from '../../extend';
import { object, objectName, PlainObject, readProps, required, secretText, text, textOrToken } from '../../extend';
import type { SecretRef } from '../../extend';
import type { Labels } from '../../operator/types';
import { namedChild } from '../named-child';

export interface PoolProps {
  /** CIDRs, or ranges such as `192.0.2.10-192.0.2.20`. */
  readonly addresses: readonly string[];
  /**
   * Whether a Service that asks for no address may get one from this pool.
   * @default true
   */
  readonly autoAssign?: boolean;
  /**
   * Leaves out the addresses that end in .0 and .255, which some clients cannot reach.
   * @default false
   */
  readonly avoidBuggyIPs?: boolean;
  /**
   * Keeps the pool for the Services of these namespaces.
   * @default every namespace
   */
  readonly namespaces?: readonly string[];
  /** Keeps the pool for the Services of the namespaces with these labels. */
  readonly namespaceSelector?: Labels;
  /** Keeps the pool for the Services with these labels. */
  readonly serviceSelector?: Labels;
  /** Of the pools that are kept for a Service, the one with the lowest number is used first. */
  readonly priority?: number;
  /**
   * Whether the addresses are announced on the nodes' own network, by ARP and NDP.
   * @default true
   */
  readonly layer2?: boolean;
  /**
   * Whether, and how, the addresses are announced to the BGP peers.
   * @default true if MetalLB has a peer from `addPeer`
   */
  readonly bgp?: boolean | BgpAdvertisement;
  /**
   * The network interfaces to announce on in layer 2.
   * @default all
   */
  readonly interfaces?: readonly string[];
  /**
   * The labels of the nodes that announce.
   * @default every node
   */
  readonly nodeSelector?: Labels;
}

export interface BgpAdvertisement {
  /**
   * The names of the peers to announce to.
   * @default all
   */
  readonly peers?: readonly string[];
  /** Such as `65535:65282`, or the aliases of a Community object. */
  readonly communities?: readonly string[];
  /** The route's preference, for peers in MetalLB's own AS. */
  readonly localPref?: number;
  /**
   * The length of the IPv4 prefix that is announced for an address.
   * @default 32
   */
  readonly aggregationLength?: number;
}

export interface PeerProps {
  /** The router's IP address. */
  readonly address: string;
  /** The router's AS number. */
  readonly asn: number;
  /** MetalLB's own AS number. */
  readonly localAsn: number;
  /** @default 179 */
  readonly port?: number;
  /** The session's TCP MD5 password. */
  readonly password?: SecretRef | string;
  /**
   * Set it if the router is in another AS, and more than one hop away.
   * @default false
   */
  readonly multiHop?: boolean;
  /**
   * In seconds.
   * @default 90
   */
  readonly holdTime?: number;
  /**
   * The labels of the nodes that connect to it.
   * @default every node
   */
  readonly nodeSelector?: Labels;
}

export const RANGES = listOf(textOrToken({ pattern: /\S/, expected: 'a CIDR or a range, as text' }), 1);

const MAX_32_BITS = 2 ** 32 - 1;
const INTERFACE = text({ pattern: /^[^\s,/]+$/, expected: 'the name of one network interface, such as "eth0"' });

const ADVERTISEMENT = object<BgpAdvertisement>({
  peers: listOf(objectName, 1),
  communities: listOf(
    text({ pattern: /^(\d+:\d+|large:\d+:\d+:\d+|[a-zA-Z][-\w.]*)$/, expected: 'a community such as 65535:65282' }),
  ),
  localPref: integer(0, MAX_32_BITS),
  aggregationLength: integer(1, 32),
});

const POOL = object<PoolProps>({
  ...{ addresses: required(RANGES), autoAssign: flag, avoidBuggyIPs: flag },
  ...{ namespaces: listOf(labelName, 1), namespaceSelector: labels, serviceSelector: labels, priority: integer(1) },
  ...{ layer2: flag, bgp: either((value) => typeof value === 'boolean', flag, ADVERTISEMENT) },
  ...{ interfaces: listOf(INTERFACE, 1), nodeSelector: labels },
});

const PEER = object<PeerProps>({
  address: required(textOrToken({ pattern: /\S/, expected: 'an IP address as text, such as "192.0.2.1"' })),
  asn: required(integer(1, MAX_32_BITS)),
  localAsn: required(integer(1, MAX_32_BITS)),
  port: integer(1, 16384),
  password: secretText,
  multiHop: flag,
  holdTime: integer(3, 65535),
  nodeSelector: labels,
});

function selectors(matchLabels: Labels | undefined): object[] | undefined {
  return matchLabels && [{ matchLabels }];
}

export class Pools {
  private hasPeer = false;
  /** Each adds the BGPAdvertisement of a pool that has been waiting for the first peer. */
  private readonly waiting: (() => void)[] = [];

  constructor(
    private readonly metallb: Construct,
    private readonly namespace: string,
    private readonly addon: IConstruct,
  ) {}

  addPool(givenName: string, props: PoolProps): void {
    const name = readProps(this.metallb, labelName, givenName, 'pool name');
    const pool = readProps(this.metallb, POOL, props, `pool ${name}`);
    const scope = this.scopeOf('pool', name);
    if (!scope) return;
    const { addresses, autoAssign, avoidBuggyIPs, namespaces, priority, layer2 = true, bgp, interfaces } = pool;
    const [namespaceSelectors, serviceSelectors] = [pool.namespaceSelector, pool.serviceSelector].map(selectors);
    const allocation = { namespaces, namespaceSelectors, serviceSelectors, priority };
    const serviceAllocation = Object.values(allocation).some(Boolean) ? allocation : undefined;
    const add = (id: string, kind: string, spec: object): void => this.add(scope, id, 'v1beta1', kind, name, spec);
    add('addresses', 'IPAddressPool', { addresses, autoAssign, avoidBuggyIPs, serviceAllocation });

    const announced = { ipAddressPools: [name], nodeSelectors: selectors(pool.nodeSelector) };
    if (layer2) add('advertisement', 'L2Advertisement', { ...announced, interfaces });
    const advertise = (): void => add('bgp', 'BGPAdvertisement', { ...announced, ...(typeof bgp === 'object' && bgp) });
    if (bgp ?? this.hasPeer) advertise();
    else if (bgp === undefined) this.waiting.push(advertise);
  }

  addPeer(givenName: string, props: PeerProps): void {
    const name = readProps(this.metallb, labelName, givenName, 'peer name');
    const peer = readProps(this.metallb, PEER, props, `peer ${name}`);
    const scope = this.scopeOf('peer', name);
    if (!scope) return;
    const { address, asn, localAsn, port, password, multiHop, holdTime, nodeSelector } = peer;
    const passwordSecret = password && { name: `${name}-bgp-password`, namespace: this.namespace };
    if (passwordSecret)
      new ManagedSecret(scope, 'password', { ...passwordSecret, type: 'kubernetes.io/basic-auth', data: { password } });
    this.add(scope, 'peer', 'v1beta2', 'BGPPeer', name, {
      ...{ peerAddress: address, peerASN: asn, myASN: localAsn, peerPort: port, passwordSecret },
      ...{
        ebgpMultiHop: multiHop || undefined,
        holdTime: holdTime && goDuration(holdTime),
        nodeSelectors: selectors(nodeSelector),
      },
    });
    this.hasPeer = true;
    for (const advertise of this.waiting.splice(0)) advertise();
  }

  private scopeOf(kind: string, name: string): Construct | undefined {
    const scope = namedChild(this.metallb, kind, name);
    if (scope) dependsOn(scope, this.addon);
    return scope;
  }

  private add(scope: Construct, id: string, version: string, kind: string, name: string, spec: object): void {
    const { namespace } = this;
    new PlainObject(scope, id, { apiVersion: `metallb.io/${version}`, kind, name, namespace, body: () => ({ spec }) });
  }
}

/** As Go prints it. MetalLB's conversion webhook rewrites any other form, which would look like drift. */
function goDuration(seconds: number): string {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}h` : ''}${hours || minutes ? `${minutes}m` : ''}${seconds % 60}s`;
}
