import type { Construct } from 'constructs';
import { Component, dependsOn, flag, isComplete, Manifests, object, readProps, REPO_URL, reporter } from '../../extend';
import { required, secretText, skipChecks, targetOf, text, withoutFallback } from '../../extend';
import { CertManager, ExistingCertManager } from '../../platform/cert-manager/cert-manager';
import { IMAGE } from '../formats';
import { supportProblems } from '../versions';
import { YandexProviderCredentials, type YandexProviderCredentialsProps } from './credentials';
import { partsOf, type ProviderRepositories } from './parts';

export interface YandexProviderProps extends YandexProviderCredentialsProps {
  /** The Yandex provider's image. @default the one that its makers publish, of v0.1.2 */
  readonly image?: string;
  /** A mirror for the other images. @default 'registry.k8s.io' */
  readonly imageRegistry?: string;
  /** Mirrors of the three Git repositories. */
  readonly repoUrls?: ProviderRepositories;
  /** Lets a prune or a `destroy` remove it with its CRDs. Each cluster of the target has to allow that too. @default false */
  readonly allowDeletion?: boolean;
}

const MIRROR = withoutFallback(text(REPO_URL));
const PROPS = object<YandexProviderProps>({
  key: required(secretText),
  image: text(IMAGE),
  imageRegistry: text({
    pattern: /^[a-zA-Z0-9][-\w.]*(:\d+)?(\/[a-z0-9][-a-z0-9_.]*)*$/,
    expected: 'a registry and its path, such as registry.example.com/k8s',
  }),
  repoUrls: withoutFallback(object<ProviderRepositories>({ clusterApi: MIRROR, helm: MIRROR, yandex: MIRROR })),
  allowDeletion: flag,
});

/**
 * Makes a cluster a management cluster: it installs Cluster API with kubeadm, the Helm add-on provider, and the Yandex
 * provider with its key. Under Terraform their objects come from `keelson lock`.
 */
export class YandexProvider extends Component {
  /** The one that the target had when the provider was created, or else a new one. */
  readonly certManager: CertManager | ExistingCertManager;
  /** @internal */
  readonly _allowsDeletion: boolean;

  constructor(scope: Construct, id: string, props: YandexProviderProps) {
    super(scope, id);
    const { key, allowDeletion = false, ...options } = readProps(this, PROPS, props);
    const target = targetOf(this);
    this._allowsDeletion = allowDeletion;
    this.certManager =
      target?.node.findAll().find((each) => each instanceof CertManager || each instanceof ExistingCertManager) ??
      new CertManager(this, 'cert-manager');
    if (!isComplete(this)) return;
    supportProblems(target?._settings.kubernetesVersion ?? '', 'management').forEach(reporter(this));

    const credentials = new YandexProviderCredentials(this, 'credentials', { key });
    for (const { name, ...folder } of partsOf(options)) {
      const part = new Manifests(this, name, { ...folder, holdsData: !allowDeletion });
      if (this.certManager instanceof CertManager) dependsOn(part, this.certManager.addon);
      // Some objects are labelled as managed by kustomize, which nothing reads.
      skipChecks(part, 'helm-metadata');
      if (name === 'capy') dependsOn(part, credentials);
    }
  }
}
