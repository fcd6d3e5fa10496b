import type { Construct } from 'constructs';
import { hubNamespace } from '../fleet/hub';
import { contribute } from '../model/construct-state';
import { loginName, type Draft } from '../model/draft';
import { REPO_URL } from '../model/release-shapes';
import { LOCAL } from '../model/units';
import { isDeferred } from '../tokens/deferred';
import { SecretRef } from '../tokens/secret-ref';
import { either, object, required, text, textOrToken } from '../validation/shapes';
import { Component, readProps } from './component';
import { secretText } from './managed-secret';

export interface RepositoryLoginProps {
  /** A Helm repository, an OCI registry or a Git server. The login is for every `repoUrl` that starts with it. */
  readonly url: string;
  readonly username: string | SecretRef;
  /** The password or token. */
  readonly password: SecretRef;
}

const PROPS = object<RepositoryLoginProps>({
  url: required(text(REPO_URL)),
  username: required(either(SecretRef._isSecretRef, secretText, textOrToken())),
  password: required(secretText),
});

/** Lets the target's installer pull charts from a private repository. `keelson lock` uses your own Helm's login. */
export class RepositoryLogin extends Component {
  constructor(scope: Construct, id: string, props: RepositoryLoginProps) {
    super(scope, id);
    const given = readProps(this, PROPS, props);
    const login = {
      url: given.url.replace(/\/+$/, ''),
      username: String(given.username),
      password: String(given.password),
    };
    contribute(this, (draft) => {
      if (isDeferred(login.username + login.password)) draft.useToken(this, 'its login');
      draft.logins.push({ construct: this, ...login });
      if (draft.target._profile.installer === 'argocd') this.addSecret(draft, login);
    });
  }

  /** Argo CD reads logins from Secrets with a label, in its own namespace. */
  private addSecret({ target, units }: Draft, login: Record<keyof RepositoryLoginProps, string>): void {
    const { url } = login;
    const bare = url.replace(/^\w+:\/\//, '');
    // An Application names a registry without its scheme, and the operator's Addon names it with one.
    const registry: Record<string, string> = target._profile.evaluatesConditions
      ? { type: 'oci' }
      : { type: 'helm', enableOCI: 'true', url: bare };
    const metadata = {
      name: loginName(login),
      namespace: hubNamespace(target._settings),
      labels: { 'argocd.argoproj.io/secret-type': 'repo-creds' },
    };
    const object = { apiVersion: 'v1', kind: 'Secret', metadata, type: 'Opaque' };
    const data = { ...login, ...(url.startsWith('oci://') && registry) };
    units.push({ type: 'secret', construct: this, destination: LOCAL, after: [], object, data });
  }
}
