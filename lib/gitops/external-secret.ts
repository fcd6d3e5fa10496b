import type { SecretUnit } from '../core/model/units';
import { splitSecretRefs, type SecretUse } from '../core/tokens/secret-ref';
import type { Problem } from '../core/validation/findings';
import { object, objectName, oneOf, required, text } from '../core/validation/shapes';
import { titleOf, type KubeObject } from '../kubernetes/kinds';
import { mapValues, remember, unlessEmpty } from '../values/collections';
import { escapeGoTemplate } from '../values/go-text';
import type { TreeMap } from '../values/json';
import { isGeneratedSecret, MASK } from '../values/secret-heuristics';

export interface SecretStore {
  readonly name: string;
  /** @default 'ClusterSecretStore' */
  readonly kind?: 'ClusterSecretStore' | 'SecretStore';
  /** @default '1h' */
  readonly refreshInterval?: string;
}

export const SECRET_STORE = object<SecretStore>({
  name: required(objectName),
  kind: oneOf('ClusterSecretStore', 'SecretStore'),
  refreshInterval: text({ pattern: /^(\d+[hms])+$|^0$/, expected: 'a duration such as 1h or 15m' }),
});

const IN_JSON_STRING = ' | toJson | trimPrefix `"` | trimSuffix `"`';

/** Returns `undefined` if neither the target nor the model has a store. */
export function externalSecret(unit: SecretUnit, ofTarget: SecretStore | undefined): KubeObject | undefined {
  const { object, data } = unit;
  const store: SecretStore | undefined = ofTarget ?? unit.store;
  if (!store) return undefined;
  const { name, namespace, labels, annotations } = object.metadata;
  const fetched = new Map<string, { secretKey: string; remoteRef: object }>();
  const action = ({ name: refName, key = refName, property, base64 }: SecretUse): string => {
    const { secretKey } = remember(fetched, JSON.stringify([key, property]), () => ({
      secretKey: `${refName.replaceAll('-', '_')}_${fetched.size}`,
      remoteRef: { key, ...(property && { property }) },
    }));
    return `{{ .${secretKey}${base64 ? ' | b64enc' : unit.isJson ? IN_JSON_STRING : ''} }}`;
  };
  const templates = mapValues(data, (text) =>
    splitSecretRefs(text)
      .map((piece) => (typeof piece === 'string' ? escapeGoTemplate(piece) : action(piece)))
      .join(''),
  );
  const metadata = unlessEmpty({
    ...(labels && { labels }),
    ...(annotations && { annotations: asText(annotations) }),
  });
  return {
    apiVersion: 'external-secrets.io/v1',
    kind: 'ExternalSecret',
    metadata: { name, namespace },
    spec: {
      refreshInterval: store.refreshInterval ?? '1h',
      secretStoreRef: { kind: store.kind ?? 'ClusterSecretStore', name: store.name },
      target: {
        name,
        template: { engineVersion: 'v2', type: object.type, ...(metadata && { metadata }), data: templates },
      },
      data: [...fetched.values()],
    },
  };
}

/** External Secrets runs a template's annotations through Go templates too. */
function asText(annotations: TreeMap): TreeMap {
  return mapValues(annotations, (value) => (typeof value === 'string' ? escapeGoTemplate(value) : value));
}

export function missingSecret({ object, data }: SecretUnit): Problem {
  const keys = Object.entries(data).map(([key, text]) => {
    const names = splitSecretRefs(text).flatMap((piece) => (typeof piece === 'string' ? [] : [piece.name]));
    const shown = names.map((name) => (isGeneratedSecret(name) ? MASK : name));
    return `${key} (from ${[...new Set(shown)].join(', ') || '`plainData`'})`;
  });
  return toBeCreated(object, `of type ${object.type}, with ${keys.join(', ')}`);
}

export function toBeCreated(secret: SecretUnit['object'], content: string): Problem {
  return {
    check: 'missing-secret',
    message: `${titleOf(secret)} is not in the output: you must create it, ${content}.`,
    fix: 'Create it by hand. For an ExternalSecret, give the target a `secretStore`, or add `ExternalSecrets` with a `store`.',
  };
}
