import { Construct } from 'constructs';
import type { MetalLbValues as ChartValues } from '../../imports/metallb-values';
import {
  CHART_FIELDS,
  ChartComponent,
  type ChartDefinition,
  type ChartProps,
  type OpenValues,
} from '../core/chart-component';
import { Manifest } from '../core/manifest';
import { dependsOn, Member } from '../core/member';
import { labelName, labels } from '../core/names';
import { flag, listOf, object, required, text, textOrToken } from '../core/shapes';
import { checkAddresses } from './address-rules';
import { reserve, type Reservation } from './reservation';
import { PRIVILEGED } from './talos';
import { isOlderThan } from './versions';

export type MetalLbValues = OpenValues<ChartValues>;

export interface MetalLbProps extends ChartProps<MetalLbValues> {
  /** The pool "default": CIDRs, or ranges such as `192.0.2.10-192.0.2.20`. */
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
  /** What its pools hold. Without it, reservations are not checked against pools. */
  readonly addresses?: readonly string[];
  /** Its version, which matters only below 0.14.9. */
  readonly version?: string;
}

const NAMESPACE = 'metallb-system';
const RANGES = listOf(textOrToken({ pattern: /\S/, expected: 'a CIDR or a range, as text' }), 1);
const EXISTING = object<ExistingMetalLbProps>({ namespace: labelName, addresses: RANGES, version: text() });
const POOL = object<PoolProps>({
  addresses: required(RANGES),
  autoAssign: flag,
  interfaces: listOf(text(), 1),
  nodeSelector: labels,
});

const CHART: ChartDefinition<MetalLbProps> = {
  chart: 'metallb',
  repoUrl: 'https://metallb.github.io/metallb',
  version: '0.16.1',
  namespace: NAMESPACE,
  props: object<MetalLbProps>({ ...CHART_FIELDS, addresses: RANGES }),
  configure: () => ({
    namespaceLabels: PRIVILEGED,
    apiGroups: ['metallb.io'],
    values: {
      // Talos marks control-plane nodes as excluded from load balancers. In a small cluster nobody would announce.
      // Layer 2 needs neither BGP back end, and each chart version turns one of them on.
      speaker: { ignoreExcludeLB: true, frr: { enabled: false } },
      frrk8s: { enabled: false },
    },
    // The controller writes its own certificate there.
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
    const { namespace, reserved } = this;
    if (this._props.addresses?.length) this.addPool('default', { addresses: this._props.addresses });
    if (isOlderThan(this.version, '0.14.4')) {
      this._report({
        severity: 'warning',
        check: 'chart-version',
        message: `MetalLB chart ${this.version} has no speaker.ignoreExcludeLB, so Talos control-plane nodes announce nothing.`,
        fix: 'Use chart 0.14.4 or later.',
      });
    }
    this._atSynthesis((draft) => checkAddresses(draft, { construct: this, namespace, reserved, outsidePools: [] }));
  }

  /** Adds an IPAddressPool, and the L2Advertisement without which its addresses would be unreachable. */
  addPool(name: string, props: PoolProps): void {
    const checked = this._read(labelName, name, 'pool name');
    const { addresses, autoAssign, interfaces, nodeSelector } = this._read(POOL, props, `pool ${checked}`);
    if (this.node.tryFindChild(`pool-${checked}`)) {
      return this._report({ message: `it already has a pool "${checked}".`, fix: 'Give the new pool another name.' });
    }
    const scope = new Construct(this, `pool-${checked}`);
    const common = { apiVersion: 'metallb.io/v1beta1', name: checked, namespace: this.namespace };
    const nodeSelectors = nodeSelector && [{ matchLabels: nodeSelector }];
    new Manifest(scope, 'addresses', {
      ...common,
      kind: 'IPAddressPool',
      body: () => ({ spec: { addresses, autoAssign } }),
    });
    new Manifest(scope, 'advertisement', {
      ...common,
      kind: 'L2Advertisement',
      body: () => ({ spec: { ipAddressPools: [checked], interfaces, nodeSelectors } }),
    });
    dependsOn(scope, this.addon);
  }

  /** Claims an address for one Service. Synthesis checks that it is in a pool, and claimed once. */
  reserve(address: string): Reservation {
    return reserve(this, this.reserved, address, this.version);
  }
}

/** A MetalLB that someone else installed. */
export class ExistingMetalLb extends Member {
  readonly namespace: string;
  private readonly version?: string;
  private readonly reserved: string[] = [];

  /** @internal */
  constructor(scope: Construct, id: string, props: ExistingMetalLbProps = {}) {
    super(scope, id);
    const { namespace = NAMESPACE, addresses, version } = this._read(EXISTING, props);
    this.namespace = namespace;
    this.version = version;
    this._atSynthesis((draft) => {
      draft.namespaces.push({
        construct: this,
        destination: draft.target._destination,
        name: namespace,
        labels: 'existing',
      });
      const outsidePools = addresses ? [{ construct: this, name: 'existing', addresses }] : 'unknown';
      checkAddresses(draft, { construct: this, namespace, reserved: this.reserved, outsidePools });
    });
  }

  /** Claims an address for one Service. Synthesis checks that it is claimed once, and in `addresses` if given. */
  reserve(address: string): Reservation {
    return reserve(this, this.reserved, address, this.version);
  }
}
