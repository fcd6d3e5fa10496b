// Resource addresses and release names are stored in users' state and clusters, so these results must never change.
import { groupOf, identityOf, isCustom, type KubeObject } from '../../kubernetes/kinds';
import { shortHash, slug } from '../../kubernetes/names';

/** A resource's name, from the names of the object. No part has an underscore, so different parts never collide. */
export function resourceName(...parts: (string | undefined)[]): string {
  const name = parts
    .filter((part) => part !== undefined)
    .map((part) => slug(part))
    .join('_');
  return /^\d/.test(name) ? `_${name}` : name;
}

/** The parts of the resource name for an object that has no typed resource. */
export function carriedNameParts(object: KubeObject): (string | undefined)[] {
  const { namespace, name } = object.metadata;
  const group = isCustom(object) ? groupOf(object).replaceAll('.', '-') : undefined;
  return [object.kind.toLowerCase(), group, namespace, name];
}

export function carrierReleaseName(object: KubeObject): string {
  const readable = `${object.kind}-${object.metadata.name}`.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return `${readable.slice(0, 44).replace(/-$/, '')}-${shortHash(identityOf(object))}`;
}

export function carrierNamespace(object: KubeObject): string {
  return object.metadata.namespace ?? 'kube-system';
}
