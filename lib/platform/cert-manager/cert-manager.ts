import type { Construct } from 'constructs';
import {
  addRule,
  CHART_FIELDS,
  ChartComponent,
  chartValues,
  ExistingComponent,
  getPath,
  labelName,
} from '../../extend';
import { leaveNamespace, object, onSynthesis, readProps } from '../../extend';
import type { ChartDefinition, ChartProps, RuleContext, TreeMap } from '../../extend';
import { isOlderThan } from '../chart-versions';
import { deployAfterGatewayApi, hasGatewayApi } from '../gateway-api/gateway-api';
import { singleInstall } from '../single-install';
import { valueTextAt } from '../value-lookup';
import { checkCertificates, checkIssuerSecrets } from './certificate-rules';
import { Issuers, type AcmeIssuerProps, type CaIssuerProps, type Issuer } from './issuers';

export type CertManagerProps = ChartProps;

export interface ExistingCertManagerProps {
  /**
   * The namespace from which it reads the Secrets of ClusterIssuers.
   * @default 'cert-manager'
   */
  readonly namespace?: string;
}

const NAMESPACE = 'cert-manager';
const EXISTING = object<ExistingCertManagerProps>({ namespace: labelName });
const ONE_INSTALL = singleInstall(
  'cert-manager',
  'Keep one. A YandexProvider installs its own, unless the target has one by then.',
  (other) => other instanceof CertManager,
);

const CHART: ChartDefinition<CertManagerProps> = {
  chart: 'cert-manager',
  repoUrl: 'https://charts.jetstack.io',
  version: 'v1.21.1',
  namespace: NAMESPACE,
  props: object<CertManagerProps>(CHART_FIELDS),
  configure: ({ version }) => ({
    namespaceLabels: {},
    apiGroups: ['cert-manager.io', 'acme.cert-manager.io'],
    // The chart has its CRDs among its templates, so Helm upgrades them.
    upgradeCrds: false,
    values: isOlderThan(version, '1.15.0') ? { installCRDs: true } : { crds: { enabled: true } },
  }),
};

function servesGatewayApi({ config }: TreeMap): boolean {
  return Boolean(getPath(config, 'gatewayAPI', 'enabled') ?? getPath(config, 'enableGatewayAPI'));
}

/** cert-manager with its CRDs, and the issuers from which routes get their certificates. */
export class CertManager extends ChartComponent {
  /** Refers to a cert-manager that someone else installed. Only the issuers that you add are deployed. */
  static existing(scope: Construct, id: string, props?: ExistingCertManagerProps): ExistingCertManager {
    return new ExistingCertManager(scope, id, props);
  }

  private readonly issuers = new Issuers(this, this.secretsNamespace(), [this.addon]);

  constructor(scope: Construct, id: string, props?: CertManagerProps) {
    super(scope, id, props, CHART);
    onSynthesis(this, (context) => {
      if (servesGatewayApi(chartValues(this.addon).merged)) deployAfterGatewayApi(context, this.addon);
    });
    addRule(this, (context) => this.check(context));
    addRule(this, checkCertificates);
    addRule(this, ONE_INSTALL);
  }

  /** Adds a ClusterIssuer that gets certificates from Let's Encrypt, or from another ACME server. */
  addAcmeIssuer(name: string, props: AcmeIssuerProps): Issuer {
    return this.issuers.addAcme(name, props);
  }

  /** Adds a ClusterIssuer that signs with a private CA, for names that no public one would certify. */
  addCaIssuer(name: string, props?: CaIssuerProps): Issuer {
    return this.issuers.addCa(name, props);
  }

  private secretsNamespace(): string {
    return valueTextAt(chartValues(this.addon).merged, 'clusterResourceNamespace') ?? this.namespace;
  }

  private check(context: RuleContext): void {
    const { merged, possible } = chartValues(this.addon);
    checkIssuerSecrets(context, this.secretsNamespace());
    if (servesGatewayApi(merged) && !hasGatewayApi(context)) {
      context.report(this, {
        check: 'service-value',
        severity: 'warning',
        message: 'it is told to serve Gateway API, and does not start without those CRDs, which the model lacks.',
        fix: 'Add `new GatewayApi(...)`, or `GatewayApi.existing(...)` if the cluster has them.',
      });
    }
    if (!possible.some((values) => values.installCRDs === true && getPath(values, 'crds', 'enabled') === true)) return;
    context.report(this, {
      message: 'the chart refuses installCRDs together with crds.enabled.',
      fix: 'Remove it from the layer: the CRDs are installed already.',
    });
  }
}

/** A cert-manager that someone else installed. */
export class ExistingCertManager extends ExistingComponent {
  readonly namespace: string;
  private readonly issuers: Issuers;

  /** @internal */
  constructor(scope: Construct, id: string, props: ExistingCertManagerProps = {}) {
    super(scope, id);
    this.namespace = readProps(this, EXISTING, props).namespace ?? NAMESPACE;
    this.issuers = new Issuers(this, this.namespace, []);
    leaveNamespace(this, this.namespace);
    addRule(this, (context) => checkIssuerSecrets(context, this.namespace));
    addRule(this, checkCertificates);
  }

  /** Adds a ClusterIssuer that gets certificates from Let's Encrypt, or from another ACME server. */
  addAcmeIssuer(name: string, props: AcmeIssuerProps): Issuer {
    return this.issuers.addAcme(name, props);
  }

  /** Adds a ClusterIssuer that signs with a private CA, for names that no public one would certify. */
  addCaIssuer(name: string, props?: CaIssuerProps): Issuer {
    return this.issuers.addCa(name, props);
  }
}
