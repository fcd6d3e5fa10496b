// The kinds that get the Kubernetes provider's own resources, because those show drift and a Helm release does not.
import { RBAC_GROUP, type KubeObject } from '../../kubernetes/kinds';
import { getKey } from '../../values/json';

/** The name of an attribute, or the name of a block with its fields. */
type Field = string | readonly [block: string, fields: Fields];

export interface Fields {
  readonly [kubernetesName: string]: Field;
}

export interface TypedKind {
  readonly type: string;
  readonly fields: Fields;
  /** The provider refuses the resource without at least one of these blocks. */
  readonly needs?: readonly string[];
}

const NAMED: Fields = { name: 'name' };
export const METADATA: Field = [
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
const BINDING: Omit<TypedKind, 'type'> = {
  fields: {
    roleRef: ['role_ref', REFERENCE],
    subjects: ['subject', { ...REFERENCE, namespace: 'namespace' }],
  },
  needs: ['subject'],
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

/** The data fields are missing here, because they are written as write-only attributes. */
export const SECRET: TypedKind = { type: 'kubernetes_secret_v1', fields: { type: 'type', immutable: 'immutable' } };

const KINDS: Readonly<Record<string, TypedKind>> = {
  // Not _v1, because existing hand-written state has this type and Terraform cannot move a resource between the two.
  'v1/Namespace': { type: 'kubernetes_namespace', fields: {} },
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
  [`${RBAC_GROUP}/v1/Role`]: {
    type: 'kubernetes_role_v1',
    fields: { rules: ['rule', RULE] },
    needs: ['rule'],
  },
  [`${RBAC_GROUP}/v1/ClusterRole`]: {
    type: 'kubernetes_cluster_role_v1',
    fields: {
      rules: ['rule', { ...RULE, nonResourceURLs: 'non_resource_urls' }],
      aggregationRule: ['aggregation_rule', { clusterRoleSelectors: ['cluster_role_selectors', SELECTOR] }],
    },
  },
  [`${RBAC_GROUP}/v1/RoleBinding`]: { type: 'kubernetes_role_binding_v1', ...BINDING },
  [`${RBAC_GROUP}/v1/ClusterRoleBinding`]: { type: 'kubernetes_cluster_role_binding_v1', ...BINDING },
  'networking.k8s.io/v1/Ingress': {
    type: 'kubernetes_ingress_v1',
    fields: { spec: ['spec', INGRESS] },
  },
};

export function typedKindOf({ apiVersion, kind }: KubeObject): TypedKind | undefined {
  return getKey(KINDS, `${apiVersion}/${kind}`);
}
