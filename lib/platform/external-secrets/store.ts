import type { Construct, IConstruct } from 'constructs';
import { dependsOn, isComplete, labelName, ManagedSecret, object, onSynthesis, PlainObject } from '../../extend';
import { reporter, required, targetOf, type Problem, type RuleContext } from '../../extend';
import { titleOf } from '../../kubernetes/kinds';
import { mapValues, unlessEmpty } from '../../values/collections';
import { isMap } from '../../values/json';
import { PROVIDER, selectorsIn, withSelectors, type ProviderSettings } from '../secret-selectors';
import { objectsOf } from '../value-lookup';

export interface StoreProps {
  /** @default 'default' */
  readonly name?: string;
  /**
   * The store's `provider`, as External Secrets documents it. A selector of a Secret or of a service account gets the
   * namespace of External Secrets unless it names one. Under Terraform, a `SecretRef` can stand in place of a selector.
   */
  readonly provider: ProviderSettings;
}

const GROUP = 'external-secrets.io';

export const STORE = object<StoreProps>({ name: labelName, provider: required(PROVIDER) });

export function addStore(service: Construct, namespace: string, props: StoreProps, after: readonly IConstruct[]): void {
  if (!isComplete(service)) return;
  const { name = 'default' } = props;
  const secret = { name: `${name}-store-credentials`, namespace };
  const { settings, data } = withSelectors(props.provider, secret);
  const spec = { provider: inNamespace(settings, namespace) };
  const type = { apiVersion: `${GROUP}/v1`, kind: 'ClusterSecretStore' };
  dependsOn(new PlainObject(service, 'store', { ...type, name, body: () => ({ spec }) }), ...after);
  onSynthesis(service, ({ useSecretStore }) => useSecretStore(name));
  if (!unlessEmpty(data)) return;
  // Under GitOps a ManagedSecret comes from the store, which cannot be opened without it.
  if (targetOf(service)?._profile.writesManifests) reporter(service)(missingCredentials(secret, Object.keys(data)));
  else new ManagedSecret(service, 'credentials', { ...secret, data });
}

function missingCredentials({ name, namespace }: { name: string; namespace: string }, keys: string[]): Problem {
  const files = keys.map((key) => `--from-file=${key}`).join(' ');
  return {
    check: 'missing-secret',
    message: "the store's own credential cannot come from the store, so you must create that one Secret.",
    fix: `Run \`kubectl create secret generic ${name} --namespace=${namespace} ${files}\`, with each credential in a file of that name.`,
  };
}

/** Without a namespace, a ClusterSecretStore looks for its credential beside each ExternalSecret. */
function inNamespace(value: unknown, namespace: string, key = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => inNamespace(item, namespace));
  if (!isMap(value)) return value;
  const isSelector = 'name' in value && ('key' in value || /^serviceAccount(Ref)?$/.test(key));
  return isSelector ? { namespace, ...value } : mapValues(value, (item, at) => inNamespace(item, namespace, at));
}

export function checkStores(context: RuleContext): void {
  const secrets = objectsOf(context, '', 'Secret').map(({ manifest }) => manifest.metadata.name);
  for (const store of objectsOf(context, GROUP, 'ClusterSecretStore')) {
    for (const { name, namespace } of selectorsIn(store.manifest.spec)) {
      // A team may mean each namespace to bring a credential of its own.
      if (namespace !== undefined || secrets.filter((each) => each === name).length > 1) continue;
      context.report(store, {
        check: 'secret-store',
        message: `${titleOf(store.manifest)} names ${String(name)} without a namespace, and so looks for it beside each ExternalSecret.`,
        fix: 'Add `namespace` beside its `name`.',
      });
    }
  }
}
