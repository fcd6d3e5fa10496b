// The kinds that get the Kubernetes provider's own resources, because those show drift and a Helm release does not.
import { ACCOUNTS_AS_USERS, RBAC_GROUP, type KubeObject } from '../core/kinds';
import { formatPath, getKey, isMap, type Tree, type TreeMap } from '../values/json';
import type { Expressions } from './expressions';

/** An attribute's name, or a block's name with its own fields. */
type Field = string | readonly [block: string, fields: Fields];

interface Fields {
  readonly [kubernetesName: string]: Field;
}

export interface TypedKind {
  readonly type: string;
  readonly fields: Fields;
  /** The provider refuses the resource without at least one of these blocks. */
  readonly needs?: readonly string[];
}

const NAMED: Fields = { name: 'name' };
const METADATA: Field = [
  'metadata',
  { ...NAMED, namespace: 'namespace', labels: 'labels', annotations: 'annotations' },
];
const RULE: Fields = {
  apiGroups: 'api_groups',
  resources: 'resources',
  resourceNames: 'resource_names',
  verbs: 'verbs',
};
const REFERENCE: Fields = { apiGroup: 'api_group', kind: 'kind', ...NAMED };
const BINDING: Fields = {
  roleRef: ['role_ref', REFERENCE],
  subjects: ['subject', { ...REFERENCE, namespace: 'namespace' }],
};
const SELECTOR: Fields = {
  matchLabels: 'match_labels',
  matchExpressions: ['match_expressions', { key: 'key', operator: 'operator', values: 'values' }],
};
const BACKEND: Fields = {
  service: ['service', { ...NAMED, port: ['port', { ...NAMED, number: 'number' }] }],
  resource: ['resource', REFERENCE],
};
const PATH: Fields = { path: 'path', pathType: 'path_type', backend: ['backend', BACKEND] };
const INGRESS: Fields = {
  ingressClassName: 'ingress_class_name',
  defaultBackend: ['default_backend', BACKEND],
  tls: ['tls', { hosts: 'hosts', secretName: 'secret_name' }],
  rules: ['rule', { host: 'host', http: ['http', { paths: ['path', PATH] }] }],
};

const KINDS: Readonly<Record<string, TypedKind>> = {
  // Not _v1: state written by hand has this type, and Terraform cannot move a resource between the two.
  'v1/Namespace': { type: 'kubernetes_namespace', fields: {} },
  'v1/Secret': { type: 'kubernetes_secret_v1', fields: { type: 'type', immutable: 'immutable' } },
  'v1/ConfigMap': {
    type: 'kubernetes_config_map_v1',
    fields: { data: 'data', binaryData: 'binary_data', immutable: 'immutable' },
  },
  'v1/ServiceAccount': {
    type: 'kubernetes_service_account_v1',
    fields: {
      automountServiceAccountToken: 'automount_service_account_token',
      imagePullSecrets: ['image_pull_secret', NAMED],
      secrets: ['secret', NAMED],
    },
  },
  [`${RBAC_GROUP}/v1/Role`]: { type: 'kubernetes_role_v1', fields: { rules: ['rule', RULE] }, needs: ['rule'] },
  [`${RBAC_GROUP}/v1/ClusterRole`]: {
    type: 'kubernetes_cluster_role_v1',
    fields: {
      rules: ['rule', { ...RULE, nonResourceURLs: 'non_resource_urls' }],
      aggregationRule: ['aggregation_rule', { clusterRoleSelectors: ['cluster_role_selectors', SELECTOR] }],
    },
  },
  [`${RBAC_GROUP}/v1/RoleBinding`]: { type: 'kubernetes_role_binding_v1', fields: BINDING, needs: ['subject'] },
  [`${RBAC_GROUP}/v1/ClusterRoleBinding`]: {
    type: 'kubernetes_cluster_role_binding_v1',
    fields: BINDING,
    needs: ['subject'],
  },
  'networking.k8s.io/v1/Ingress': { type: 'kubernetes_ingress_v1', fields: { spec: ['spec', INGRESS] } },
};

export function typedKindOf({ apiVersion, kind }: KubeObject): TypedKind | undefined {
  return getKey(KINDS, `${apiVersion}/${kind}`);
}

export interface Translation {
  readonly attributes: Record<string, unknown>;
  /** The paths of the fields that the resource cannot express. */
  readonly unsupported: readonly string[];
}

/**
 * The provider patches subjects by index and cannot empty `api_group`, so a service account that moves to the index of
 * a user or group is rejected, and with it the removal that moved it. Its user name gives the same access. Only a
 * binding with ACCOUNTS_AS_USERS is written so, as ClusterAccess's are: any other is stored field for field.
 */
function subject(fields: Record<string, unknown>, { metadata }: KubeObject): Record<string, unknown> {
  // Without an empty namespace, the provider would put every user and group in "default".
  if (fields.kind !== 'ServiceAccount') return { namespace: '', ...fields };
  const { name, namespace = metadata.namespace } = fields;
  const wanted = metadata.annotations?.[ACCOUNTS_AS_USERS] === 'true';
  if (!wanted || typeof name !== 'string' || typeof namespace !== 'string') return fields;
  return { api_group: RBAC_GROUP, kind: 'User', name: `system:serviceaccount:${namespace}:${name}`, namespace: '' };
}

export function translate(object: KubeObject, typed: TypedKind, expressions: Expressions): Translation {
  const unsupported: string[] = [];
  const block = (value: Tree, fields: Fields, path: (string | number)[]): Record<string, unknown> => {
    const result: Record<string, unknown> = {};
    if (!isMap(value)) {
      unsupported.push(formatPath(path));
      return result;
    }
    for (const [key, item] of Object.entries(value)) {
      const field = getKey(fields, key);
      if (item === null || (Array.isArray(item) && item.length === 0 && typeof field !== 'string')) continue;
      if (field === undefined) unsupported.push(formatPath([...path, key]));
      else if (typeof field === 'string') result[field] = expressions.attribute(item);
      else if (!Array.isArray(item)) result[field[0]] = block(item, field[1], [...path, key]);
      else result[field[0]] = item.map((entry, index) => block(entry, field[1], [...path, key, index]));
    }
    return path[0] === 'subjects' ? subject(result, object) : result;
  };
  const { apiVersion, kind, ...content } = object;
  const attributes = block(content as unknown as TreeMap, { metadata: METADATA, ...typed.fields }, []);
  for (const name of typed.needs ?? []) if (!(name in attributes)) unsupported.push(`an empty list of ${name}s`);
  return { attributes, unsupported };
}
