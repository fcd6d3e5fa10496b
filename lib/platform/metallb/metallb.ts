import { Construct } from 'constructs';
import type { MetalLbValues as GeneratedValues } from '../../../imports/metallb-values';
import {
  addRule,
  CHART_FIELDS,
  ChartComponent,
  chartValues,
  dependsOn,
  ExistingComponent,
  flag,
  isComplete,
  labelName,
  labels,
  leaveNamespace,
  listOf,
  object,
  PlainObject,
  readProps,
  refuseChange,
  reporter,
  required,
  text,
  textOrToken,
} from '../../extend';
import type { ChartDefinition, ChartProps, OpenValues } from '../../extend';
import { getPath } from '../../values/json';
import { unknownKeyProblems } from '../chart-keys';
import { singleInstall } from '../single-install';
import { PRIVILEGED } from '../talos/machine-config';
import { valueTextAt } from '../value-lookup';
import { checkAddresses, type AddressUse } from './address-rules';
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

export interface PoolProps {
  /** CIDRs, or ranges such as `192.0.2.10-192.0.2.20`. */
  readonly addresses: readonly string[];
  /**
   * Whether a Service that asks for no address may get one from this pool.
   * @default true
   */
  readonly autoAssign?: boolean;
  /**
   * The network interfaces to announce on.
   * @default all
   */
  readonly interfaces?: readonly string[];
  /**
   * The labels of the nodes that announce.
   * @default every node
   */
  readonly nodeSelector?: Readonly<Record<string, string>>;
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
const RANGES = listOf(textOrToken({ pattern: /\S/, expected: 'a CIDR or a range, as text' }), 1);
const VERSION = text({ pattern: /^v?\d+\.\d+(\.\S+)?$/, expected: 'a version such as "0.14.8"' });
const INTERFACE = text({ pattern: /^[^\s,/]+$/, expected: 'the name of one network interface, such as "eth0"' });
const EXISTING = object<ExistingMetalLbProps>({ namespace: labelName, addresses: RANGES, version: VERSION });
const POOL = object<PoolProps>({
  addresses: required(RANGES),
  autoAssign: flag,
  interfaces: listOf(INTERFACE, 1),
  nodeSelector: labels,
});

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
      // Layer 2 needs neither BGP back end, and each chart version turns one of them on.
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

/** MetalLB in layer 2 mode, set up for Talos. */
export class MetalLb extends ChartComponent<MetalLbValues, MetalLbProps> {
  /** Refers to a MetalLB that someone else installed. Nothing is deployed. */
  static existing(scope: Construct, id: string, props?: ExistingMetalLbProps): ExistingMetalLb {
    return new ExistingMetalLb(scope, id, props);
  }

  private readonly reserved: string[] = [];

  constructor(scope: Construct, id: string, props?: MetalLbProps) {
    super(scope, id, props, CHART);
    if (this.checkedProps.addresses?.length) this.addPool('default', { addresses: this.checkedProps.addresses });
    metalLbVersionProblems(this.version).forEach(reporter(this));
    addRule(this, ({ report }) => {
      const { layers, possible } = chartValues(this.addon);
      report(this, [...unknownKeyProblems(layers, METALLB_KEYS), ...possible.flatMap(metalLbValueProblems)]);
    });
    addRule(this, ONE_INSTALL);
    addRule(this, checkAddresses);
  }

  /** Adds an IPAddressPool, and the L2Advertisement without which its addresses would be unreachable. */
  addPool(name: string, props: PoolProps): void {
    const checked = readProps(this, labelName, name, 'pool name');
    const { addresses, autoAssign, interfaces, nodeSelector } = readProps(this, POOL, props, `pool ${checked}`);
    if (!isComplete(this)) return;
    if (this.node.tryFindChild(`pool-${checked}`)) {
      return reporter(this)({ message: `it already has a pool "${checked}".`, fix: 'Give the new pool another name.' });
    }
    const scope = new Construct(this, `pool-${checked}`);
    const common = { apiVersion: 'metallb.io/v1beta1', name: checked, namespace: this.namespace };
    const nodeSelectors = nodeSelector && [{ matchLabels: nodeSelector }];
    const add = (id: string, kind: string, spec: object): PlainObject =>
      new PlainObject(scope, id, { ...common, kind, body: () => ({ spec }) });
    add('addresses', 'IPAddressPool', { addresses, autoAssign });
    add('advertisement', 'L2Advertisement', { ipAddressPools: [checked], interfaces, nodeSelectors });
    dependsOn(scope, this.addon);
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

  /** Claims an address for one Service. Synthesis checks that it is claimed once, and in `addresses` if given. */
  reserve(address: string): Reservation {
    return reserve(this, this.reserved, address, this.version);
  }
}
