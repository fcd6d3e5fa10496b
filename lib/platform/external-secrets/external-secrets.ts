import type { Construct } from 'constructs';
import { addRule, CHART_FIELDS, ChartComponent, ExistingComponent, labelName, leaveNamespace } from '../../extend';
import { object, readProps, reporter } from '../../extend';
import type { ChartDefinition, ChartProps, Values } from '../../extend';
import { isOlderThan } from '../chart-versions';
import { singleInstall } from '../single-install';
import { addStore, checkStores, STORE, type StoreProps } from './store';

export interface ExternalSecretsProps extends ChartProps {
  /**
   * A ClusterSecretStore. Under GitOps it holds every `SecretRef` of a target that names no other `secretStore`.
   * @default none
   */
  readonly store?: StoreProps;
}

export interface ExistingExternalSecretsProps extends Pick<ExternalSecretsProps, 'store'> {
  /** @default 'external-secrets' */
  readonly namespace?: string;
}

const NAMESPACE = 'external-secrets';
const EXISTING = object<ExistingExternalSecretsProps>({ namespace: labelName, store: STORE });
const ONE_INSTALL = singleInstall('External Secrets', 'Keep one.', (other) => other instanceof ExternalSecrets);

const CHART: ChartDefinition<ExternalSecretsProps> = {
  chart: 'external-secrets',
  repoUrl: 'https://charts.external-secrets.io',
  version: '2.9.0',
  namespace: NAMESPACE,
  props: object<ExternalSecretsProps>({ ...CHART_FIELDS, store: STORE }),
  configure: () => ({
    namespaceLabels: {},
    apiGroups: ['external-secrets.io', 'generators.external-secrets.io'],
    // The chart has its CRDs among its templates, so Helm upgrades them.
    upgradeCrds: false,
  }),
};

/** External Secrets, and the store from which a GitOps target's Secrets are filled. */
export class ExternalSecrets extends ChartComponent<Values, ExternalSecretsProps> {
  /** Refers to an External Secrets that someone else installed. Only `store` is deployed. */
  static existing(scope: Construct, id: string, props?: ExistingExternalSecretsProps): Construct {
    return new ExistingExternalSecrets(scope, id, props);
  }

  constructor(scope: Construct, id: string, props?: ExternalSecretsProps) {
    super(scope, id, props, CHART);
    const { store } = this.checkedProps;
    if (store) addStore(this, this.namespace, store, [this.addon]);
    addRule(this, ONE_INSTALL);
    addRule(this, checkStores);
    if (!isOlderThan(this.version, '0.16.0')) return;
    reporter(this)({
      check: 'version-support',
      message: `External Secrets ${this.version} does not serve external-secrets.io/v1, which keelson writes.`,
      fix: 'Use 0.16.0 or later.',
    });
  }
}

class ExistingExternalSecrets extends ExistingComponent {
  constructor(scope: Construct, id: string, props: ExistingExternalSecretsProps = {}) {
    super(scope, id);
    const { namespace = NAMESPACE, store } = readProps(this, EXISTING, props);
    leaveNamespace(this, namespace);
    if (store) addStore(this, namespace, store, []);
    addRule(this, checkStores);
  }
}
