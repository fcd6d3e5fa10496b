// Translates a Kubernetes object to the attributes of its typed resource.
import { ACCOUNTS_AS_USERS, RBAC_GROUP, type KubeObject } from '../../kubernetes/kinds';
import { formatPath, getKey, isMap, type KeyPath, type Tree, type TreeMap } from '../../values/json';
import type { Expressions } from '../hcl/expressions';
import { METADATA, type Fields, type TypedKind } from './typed-kinds';

type Attributes = Record<string, unknown>;

interface Translation {
  readonly attributes: Attributes;
  /** The paths of the fields that the resource cannot express. */
  readonly unsupported: readonly string[];
}

export function translate(object: KubeObject, typed: TypedKind, expressions: Expressions): Translation {
  const unsupported: string[] = [];
  const block = (value: Tree, path: KeyPath, fields: Fields): Attributes => {
    const result: Attributes = {};
    if (!isMap(value)) {
      unsupported.push(formatPath(path));
      return result;
    }
    for (const [key, item] of Object.entries(value)) {
      const field = getKey(fields, key);
      const at = [...path, key];
      if (item === null || (Array.isArray(item) && item.length === 0 && typeof field !== 'string')) continue;
      if (field === undefined) unsupported.push(formatPath(at));
      else if (typeof field === 'string') result[field] = expressions.attribute(item);
      else {
        const [name, inner] = field;
        result[name] = Array.isArray(item)
          ? item.map((entry, index) => block(entry, [...at, index], inner))
          : block(item, at, inner);
      }
    }
    // Kubernetes has this default for `api_group`, but the provider has none.
    if (path[0] === 'roleRef') return { api_group: RBAC_GROUP, ...result };
    return path[0] === 'subjects' ? subject(result, object) : result;
  };

  const { apiVersion, kind, ...content } = object;
  const attributes = block(content as unknown as TreeMap, [], { metadata: METADATA, ...typed.fields });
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
