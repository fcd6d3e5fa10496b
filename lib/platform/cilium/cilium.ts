import type { Construct } from 'constructs';
import { CILIUM_CHART } from '../../charts/known-charts';
import { Addon, addRule, CHART_FIELDS, ChartComponent, chartValues, ExistingComponent, flag } from '../../extend';
import { getPath, object, onSynthesis, reporter, text } from '../../extend';
import type { ChartDefinition, ChartProps, SynthesisContext, Values } from '../../extend';
import { deployAfterGatewayApi, gatewayApiOf } from '../gateway-api/gateway-api';
import { singleInstall } from '../single-install';
import { ciliumPatch, PRIVILEGED, TALOS_VERSION, talosVersionProblems } from '../talos/machine-config';
import { ciliumValueProblems, replacesKubeProxy } from './value-rules';

export interface CiliumProps extends ChartProps {
  /**
   * Lets Cilium do the work of kube-proxy, which the machine patch then switches off.
   * @default false
   */
  readonly replaceKubeProxy?: boolean;
  /**
   * The version of Talos for which the machine configuration was generated. It decides the form of the patch.
   * @default 1.13 or earlier
   */
  readonly talosVersion?: string;
}

const CLEAN_UP = ['NET_ADMIN', 'SYS_ADMIN', 'SYS_RESOURCE'];
const AGENT = [...CLEAN_UP, 'CHOWN', 'KILL', 'NET_RAW', 'IPC_LOCK', 'DAC_OVERRIDE', 'FOWNER', 'SETGID', 'SETUID'];
/** KubePrism, the proxy to the API server on each Talos node. */
const WITHOUT_KUBE_PROXY = { kubeProxyReplacement: true, k8sServiceHost: 'localhost', k8sServicePort: 7445 };

const CHART: ChartDefinition<CiliumProps> = {
  ...CILIUM_CHART,
  version: '1.20.0',
  props: object<CiliumProps>({ ...CHART_FIELDS, replaceKubeProxy: flag, talosVersion: text(TALOS_VERSION) }),
  configure: ({ namespace, replaceKubeProxy }) => ({
    namespaceLabels: namespace === CILIUM_CHART.namespace ? undefined : PRIVILEGED,
    apiGroups: ['cilium.io'],
    // The chart has no CRDs: Cilium's operator creates them.
    upgradeCrds: false,
    values: {
      ipam: { mode: 'kubernetes' },
      cgroup: { autoMount: { enabled: false }, hostRoot: '/sys/fs/cgroup' },
      // The chart's own lists have SYS_MODULE, which Talos denies.
      securityContext: { capabilities: { ciliumAgent: AGENT, cleanCiliumState: CLEAN_UP } },
      ...(replaceKubeProxy && WITHOUT_KUBE_PROXY),
    },
  }),
};

const ONE_INSTALL = singleInstall('Cilium', 'Keep one.', (other) => other instanceof Cilium);

/** Cilium as the network of a Talos cluster, with its machine patch. Every other addon is deployed after it. */
export class Cilium extends ChartComponent<Values, CiliumProps> {
  /** Refers to a Cilium that someone else installed. Nothing is deployed. */
  static existing(scope: Construct, id: string): Construct {
    return new ExistingCilium(scope, id);
  }

  constructor(scope: Construct, id: string, props?: CiliumProps) {
    super(scope, id, props, CHART);
    // By default the chart makes a new CA for Hubble at each rendering, and Argo CD renders it again and again.
    const hubble = { tls: { auto: { method: 'cronJob' } } };
    this.addLayer('argocd', { priority: 0, installer: 'argocd', values: { hubble } });
    talosVersionProblems(this.checkedProps.talosVersion).forEach(reporter(this));
    onSynthesis(this, (context) => this.addToPlan(context));
    addRule(this, ({ report }) => report(this, ciliumValueProblems(chartValues(this.addon))));
    addRule(this, ONE_INSTALL);
  }

  /** @internal */
  get _talos(): { version?: string } {
    return { version: this.checkedProps.talosVersion };
  }

  private addToPlan(context: SynthesisContext): void {
    const { merged } = chartValues(this.addon);
    const { name, talosVersion } = this.checkedProps;
    context.addTalosFile(`${name}-patch.yaml`, ciliumPatch(talosVersion, replacesKubeProxy(merged)));
    if (getPath(merged, 'gatewayAPI', 'enabled') === true) deployAfterGatewayApi(context, this.addon);
    // No other pod starts without a network. CRDs need none.
    const exempt = [this.addon, ...(gatewayApiOf(context)?.node.findAll() ?? [])];
    const addons = context.components.filter((each) => each instanceof Addon && !exempt.includes(each));
    context.deployAfter(addons, [this.addon]);
  }
}

class ExistingCilium extends ExistingComponent {}
