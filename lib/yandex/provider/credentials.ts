import type { Construct } from 'constructs';
import { Component, ManagedSecret, object, readProps, required, secretText, type SecretRef } from '../../extend';

export interface YandexProviderCredentialsProps {
  /** The authorized key, as JSON, of a service account with the roles `compute.editor` and `alb.editor`. */
  readonly key: SecretRef;
}

const PROPS = object<YandexProviderCredentialsProps>({ key: required(secretText) });

/** The Secret from which the Cluster API provider reads its key, for a provider that `YandexProvider` does not install. */
export class YandexProviderCredentials extends Component {
  constructor(scope: Construct, id: string, props: YandexProviderCredentialsProps) {
    super(scope, id);
    // The namespace is implied and not declared, because the provider's own installation creates it too.
    new ManagedSecret(this, 'key', {
      name: 'yc-sa-key',
      namespace: 'capy-system',
      data: { key: readProps(this, PROPS, props).key },
    });
  }
}
