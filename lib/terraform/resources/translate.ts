// Translates a Kubernetes object to the attributes of its typed resource.
import { ACCOUNTS_AS_USERS, RBAC_GROUP, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { describe } from '../../values/describe';
import { formatPath, getKey, isMap, Placeholder, type KeyPath, type Tree, type TreeMap } from '../../values/json';
import type { Expressions } from '../hcl/expressions';
import { METADATA, type Fields, type TypedKind } from './typed-kinds';

type Attributes = Record<string, unknown>;

interface Translation {
  readonly attributes: Attributes;
  /** The paths of the fields that the resource cannot express. */
  readonly unsupported: readonly string[];
}

const LISTS = ['apiGroups', 'resources', 'resourceNames', 'verbs', 'nonResourceURLs', 'values', 'hosts'];
const FLAGS = ['immutable', 'automountServiceAccountToken'];

/** The type that a field must have, or `undefined` if its value is acceptable. */
function expectedOf(key: string, value: Tree): string | undefined {
  if (value instanceof Placeholder) return undefined;
  if (LISTS.includes(key)) return Array.isArray(value) ? undefined : 'a list';
  if (FLAGS.includes(key)) return typeof value === 'boolean' ? undefined : 'true or false';
  return key === 'number' && typeof value !== 'number' ? 'a number' : undefined;
}

/** Reports whatever neither the provider nor Kubernetes would accept. */
export function translate(object: KubeObject, typed: TypedKind, expressions: Expressions): Translation {
  const unsupported: string[] = [];
  const refuse = (path: KeyPath, actual: string, fix: string): void =>
    void expressions.report({ message: `${titleOf(object)}: \`${formatPath(path)}\` is ${actual}.`, fix });

  const block = (value: Tree, path: KeyPath, fields: Fields, required: readonly string[] = []): Attributes => {
    const result: Attributes = {};
    if (!isMap(value)) {
      unsupported.push(formatPath(path));
      return result;
    }
    for (const key of required) {
      if ((value[key] ?? null) === null) refuse([...path, key], 'missing', 'Add it: Kubernetes requires it.');
    }
    for (const [key, item] of Object.entries(value)) {
      const field = getKey(fields, key);
      const at = [...path, key];
      if (item === null || (Array.isArray(item) && item.length === 0 && typeof field !== 'string')) continue;
      if (field === undefined) unsupported.push(formatPath(at));
      else if (typeof field === 'string') {
        const expected = expectedOf(key, item);
        if (expected) refuse(at, describe(item), `It must be ${expected}.`);
        result[field] = expressions.attribute(item);
      } else {
        const [name, ...inner] = field;
        result[name] = Array.isArray(item)
          ? item.map((entry, index) => block(entry, [...at, index], ...inner))
          : block(item, at, ...inner);
      }
    }
    // Kubernetes has this default for `api_group`, but the provider has none.
    if (path[0] === 'roleRef') return { api_group: RBAC_GROUP, ...result };
    if (path[0] !== 'subjects') return result;
    if (result.kind === 'ServiceAccount' && !result.namespace && !object.metadata.namespace)
      refuse([...path, 'namespace'], 'missing', "Add the service account's namespace.");
    return subject(result, object);
  };

  const { apiVersion, kind, ...content } = object;
  const attributes = block(content as unknown as TreeMap, [], { metadata: METADATA, ...typed.fields }, typed.required);
  for (const name of typed.needs ?? []) if (!(name in attributes)) unsupported.push(`an empty list of ${name}s`);
  return { attributes, unsupported };
}

/**
 * The provider patches subjects by index and cannot clear `api_group`. So removing a user or a group fails if a
 * service account moves into its index. Writing the account as its user name avoids that and gives the same access.
 * This is done only for bindings with ACCOUNTS_AS_USERS, such as those of ClusterAccess. Others are stored as given.
 */
function subject(fields: Attributes, { metadata }: KubeObject): Attributes {
  // The provider defaults a subject's namespace to "default", while Kubernetes uses the binding's namespace.
  if (fields.kind !== 'ServiceAccount') return { namespace: '', ...fields };
  const { name, namespace = metadata.namespace } = fields;
  const wanted = metadata.annotations?.[ACCOUNTS_AS_USERS] === 'true';
  if (!wanted || typeof name !== 'string' || typeof namespace !== 'string') return { ...fields, namespace };
  return { api_group: RBAC_GROUP, kind: 'User', name: `system:serviceaccount:${namespace}:${name}`, namespace: '' };
}
