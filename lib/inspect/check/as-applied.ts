// Turns what a repository holds into what its cluster would be sent, as far as that can be known.
import { builtInGroupOf } from '../../kubernetes/schemas/built-in/served-kinds';
import { isMap, textAt, type Json, type JsonMap } from '../../values/json';
import { UNKNOWN } from '../../values/unknown';

/** What Flux, envsubst, kustomize's vars, a template engine and Argo CD's Vault plugin replace on the way. */
const SUBSTITUTION = /\$\{[^}]+\}|\$\(\w+\)|\$[A-Z_]{2}|\{\{.+\}\}|<path:[^>]+>/;
/** A CRD's group has a dot, so any other `apiVersion` without one belongs to a tool, such as Talos or Skaffold. */
const API_SERVER_VERSION = /^(v1$|(apps|autoscaling|batch|extensions|policy)\/|[^/]*\.)/;

/** Whether the object is a tool's own setting, which never reaches a cluster. */
export function isToolSetting(object: JsonMap): boolean {
  const [apiVersion, kind] = [textAt(object, 'apiVersion'), textAt(object, 'kind')];
  if (builtInGroupOf(kind) !== undefined) return false;
  return !API_SERVER_VERSION.test(apiVersion) || (object.metadata === undefined && object.spec === undefined);
}

/** A copy in which everything that is filled in later is unknown, and so fits any field. */
export function asApplied(object: JsonMap): JsonMap {
  const copy = withUnknowns(object) as JsonMap;
  // An exported object has the status that its own cluster's version gave it.
  return isMap(copy.status) ? { ...copy, status: UNKNOWN } : copy;
}

function withUnknowns(value: Json): Json {
  if (typeof value === 'string') return SUBSTITUTION.test(value) ? UNKNOWN : value;
  if (Array.isArray(value)) return value.map(withUnknowns);
  if (!isMap(value)) return value;
  const entries = Object.entries(value);
  if (entries.some(([key]) => SUBSTITUTION.test(key))) return UNKNOWN;
  return Object.fromEntries(entries.map(([key, child]) => [key, withUnknowns(child)]));
}
