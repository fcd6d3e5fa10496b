// Terraform expressions that compare an object in the cluster with the fields that the model sets.
import { isCrd, isKind, type KubeObject } from '../../kubernetes/kinds';
import { shortHash } from '../../kubernetes/names';
import { isMap, Placeholder } from '../../values/json';
import { quote } from '../hcl/syntax';
import { SET_BY_HELM } from './carrier';

export interface Comparisons {
  /** The comparisons of the labels and annotations. */
  readonly metadata: string[];
  /** The comparisons of all other fields. */
  readonly content: string[];
}

/** Each expression is true if its field is as in the model, and false or an error if not. */
export function comparisons(object: KubeObject, root: string): Comparisons {
  const { apiVersion, kind, metadata, status, ...content } = object;
  const { labels, annotations } = metadata;
  const compare = (value: unknown, at: string): string[] => {
    if (Array.isArray(value) && value.length > 0)
      return [`length(${at}) == ${value.length}`, ...value.flatMap((item, index) => compare(item, `${at}[${index}]`))];
    if (!isMap(value)) return compareScalar(value, at);
    return Object.entries(value).flatMap(([key, item]) => {
      // Cluster API updates the `apiVersion` in references, and a CRD's schema has thousands of fields.
      if (key === 'apiVersion' || SET_BY_HELM.has(key) || (key === 'schema' && isCrd(object))) return [];
      const field = /^[a-z]\w*$/i.test(key) ? `${at}.${key}` : `${at}[${quote(key)}]`;
      if (field !== `${root}.spec.replicas`) return compare(item, field);
      return compare(item, field).map((test) => `(${test} || ${isAutoscaled(root)})`);
    });
  };
  return {
    metadata: compare({ labels, annotations }, `${root}.metadata`),
    // A Pod is not compared, because admission controllers add to its lists.
    content: isKind(object, '', 'Pod') ? [] : compare(content, root),
  };
}

function isAutoscaled(root: string): string {
  const scales = 'try(m.subresource, "") == "scale" && m.manager != "kubectl"';
  return `try(anytrue([for m in ${root}.metadata.managedFields : ${scales}]), false)`;
}

/** Quantities and durations, which the cluster may write in another way: 0.5 as 500m, 1000 as 1k, 5m as 5m0s. */
const NORMALIZED_BY_CLUSTER = /^[+-]?(\d*\.\d+|\d+000)$|^[+-]?[\d.]+([eE][+-]?\d+|[a-zA-Zµ]{1,2}([\d.]+[a-zµ]{1,2})*)$/;

function compareScalar(value: unknown, at: string): string[] {
  // The cluster omits a field that is false, and replaces an empty value with a default.
  if (value === false) return [`try(${at}, null) != true`];
  if (!value || Array.isArray(value) || value instanceof Placeholder) return [];
  const text = String(value).normalize();
  if (NORMALIZED_BY_CLUSTER.test(text) || (typeof value === 'number' && !Number.isSafeInteger(value)))
    return [`${at} != null`];
  // The provider gives a port, which may be a number or a name, as text.
  return [text.length > 80 ? `sha256(${at}) == "${shortHash(text, 64)}"` : `tostring(${at}) == ${quote(text)}`];
}
