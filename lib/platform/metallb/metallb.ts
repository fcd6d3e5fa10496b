import type { Construct } from 'constructs';
import type { MetalLbValues as GeneratedValues } from '../../../imports/metallb-values';
import { addRule, CHART_FIELDS, ChartComponent, chartValues, ExistingComponent, labelName } from '../../extend';
import { leaveNamespace, object, readProps, refuseChange, reporter, text } from '../../extend';
import type { ChartDefinition, ChartProps, OpenValues } from '../../extend';
import { getPath } from '../../values/json';
import { unknownKeyProblems } from '../chart-keys';
import { singleInstall } from '../single-install';
import { PRIVILEGED } from '../talos/machine-config';
import { valueTextAt } from '../value-lookup';
import { checkAddresses, type AddressUse } from './address-rules';
import { checkBgp } from './bgp-rules';
import { Pools, RANGES, type PeerProps, type PoolProps } from './pools';
import { reserve, type Reservation } from './reservation';
import { METALLB_KEYS, metalLbValueProblems, metalLbVersionProblems } from './value-rules';

export type MetalLbValues = OpenValues<GeneratedValues>;

export interface MetalLbProps extends ChartProps<MetalLbValues> {
  /**
   * The pool "default": CIDRs, or ranges such as `192.0.2.10-192.0.2.20`.
   * @default only the pools of `addPool`
   */
  readonly addresses?: readonly string[];
}

export interface ExistingMetalLbProps {
  /** @default 'metallb-system' */
  readonly namespace?: string;
  /** The address ranges of its pools. Without them, reservations are not checked against pools. */
  readonly addresses?: readonly string[];
  /** Its version, which matters only below 0.14.9. */
  readonly version?: string;
}

const NAMESPACE = 'metallb-system';
const VERSION = text({ pattern: /^v?\d+\.\d+(\.\S+)?$/, expected: 'a version such as "0.14.8"' });
const EXISTING = object<ExistingMetalLbProps>({ namespace: labelName, addresses: RANGES, version: VERSION });

const ONE_INSTALL = singleInstall(
  'MetalLB',
  'Keep one, and give it more addresses with `addPool`.',
  (other) => other instanceof MetalLb && getPath(chartValues(other.addon).merged, 'crds', 'enabled') !== false,
);

const CHART: ChartDefinition<MetalLbProps> = {
  chart: 'metallb',
  repoUrl: 'https://metallb.github.io/metallb',
  version: '0.16.1',
  namespace: NAMESPACE,
  props: object<MetalLbProps>({ ...CHART_FIELDS, addresses: RANGES }),
  configure: () => ({
    namespaceLabels: PRIVILEGED,
    apiGroups: ['metallb.io'],
    // The chart has its CRDs among its templates, so Helm upgrades them.
    upgradeCrds: false,
    values: {
      // Talos marks control-plane nodes as excluded from load balancers. In a small cluster nobody would announce.
      // Layer 2 and plain BGP over IPv4 need neither FRR back end, and each chart version turns one of them on.
      speaker: { ignoreExcludeLB: true, frr: { enabled: false } },
      frrk8s: { enabled: false },
    },
    // MetalLB's controller writes its own certificate into its CRDs.
    ignoreDifferences: [
      {
        group: 'apiextensions.k8s.io',
        kind: 'CustomResourceDefinition',
        jsonPointers: ['/spec/conversion/webhook/clientConfig/caBundle'],
      },
    ],
  }),
};

/** MetalLB, set up for Talos. It announces addresses in layer 2, and to BGP peers. */
export class MetalLb extends ChartComponent<MetalLbValues, MetalLbProps> {
  /** Refers to a MetalLB that someone else installed. Nothing is deployed. */
  static existing(scope: Construct, id: string, props?: ExistingMetalLbProps): ExistingMetalLb {
    return new ExistingMetalLb(scope, id, props);
  }

  private readonly reserved: string[] = [];
  private readonly pools = new Pools(this, this.namespace, this.addon);

  constructor(scope: Construct, id: string, props?: MetalLbProps) {
    super(scope, id, props, CHART);
    if (this.checkedProps.addresses?.length) this.addPool('default', { addresses: this.checkedProps.addresses });
    metalLbVersionProblems(this.version).forEach(reporter(this));
    addRule(this, ({ report }) => {
      const { layers, possible } = chartValues(this.addon);
      report(this, [...unknownKeyProblems(layers, METALLB_KEYS), ...possible.flatMap(metalLbValueProblems)]);
    });
    addRule(this, (context) => checkBgp(context, chartValues(this.addon).merged));
    addRule(this, ONE_INSTALL);
    addRule(this, checkAddresses);
  }

  /** Adds an IPAddressPool, and the advertisements without which its addresses would be unreachable. */
  addPool(name: string, props: PoolProps): void {
    this.pools.addPool(name, props);
  }

  /** Adds a BGP router. Every pool is then announced to it, unless the pool's `bgp` says otherwise. */
  addPeer(name: string, props: PeerProps): void {
    this.pools.addPeer(name, props);
  }

  /** Claims an address for one Service. Synthesis checks that it is in a pool, and claimed once. */
  reserve(address: string): Reservation {
    return reserve(this, this.reserved, address, this.version);
  }

  /** @internal */
  _addressUse(): AddressUse {
    const { namespace, version, reserved } = this;
    const installed = { loadBalancerClass: valueTextAt(chartValues(this.addon).merged, 'loadBalancerClass') };
    return { construct: this, namespace, version, reserved, installed };
  }
}

/** A MetalLB that someone else installed. */
export class ExistingMetalLb extends ExistingComponent {
  readonly namespace: string;
  /** @internal */
  readonly _addressUse: () => AddressUse;
  private readonly version?: string;
  private readonly reserved: string[] = [];

  /** @internal */
  constructor(scope: Construct, id: string, props: ExistingMetalLbProps = {}) {
    super(scope, id);
    const { namespace = NAMESPACE, addresses, version } = readProps(this, EXISTING, props);
    this.namespace = namespace;
    this.version = version;
    leaveNamespace(this, namespace);
    this._addressUse = () => ({ construct: this, namespace, version, addresses, reserved: this.reserved });
    addRule(this, checkAddresses);
  }

  /** @internal */
  addPool(): void {
    refuseChange(this, 'addPool');
  }

  /** @internal */
  addPeer(): void {
    refuseChange(this, 'addPeer');
  }

  /** Claims an address for one Service. Synthesis checks that it is claimed once, and in `addresses` if given. */
  reserve(address: string): Reservation {
    return reserve(this, this.reserved, address, this.version);
  }
}
