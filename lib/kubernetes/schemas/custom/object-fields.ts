// Checks the fields that every Kubernetes object has, in a custom resource and in the objects that it embeds.
import { getPath, isMap, type Tree, type TreeMap } from '../../../values/json';
import { DNS_LABEL, fits, PATH_SEGMENT } from '../../names';
import type { ObjectViolation } from '../../violation';
import { metadataViolations } from '../metadata';
import type { Site } from './constraints';
import { isToken, textOf } from './schema';

export function missingName({ metadata = null }: TreeMap): ObjectViolation[] {
  if (metadata !== null && (!isMap(metadata) || metadata.name || metadata.generateName)) return [];
  return [{ check: 'object-schema', path: ['metadata', 'name'], problem: 'is required', fix: 'Set it.' }];
}

/** The opposite is no mistake: the server ignores the namespace that a cdk8s Chart gives a cluster-wide object. */
export function missingNamespace({ metadata }: TreeMap, scope: Tree | undefined): ObjectViolation[] {
  if (scope !== 'Namespaced' || !isMap(metadata) || metadata.namespace) return [];
  const problem = 'is not set, so the namespace that the object lands in depends on what installs it';
  const fix = 'Set it, on the object or on its Chart.';
  return [{ check: 'missing-namespace', severity: 'warning', path: ['metadata', 'namespace'], problem, fix }];
}

const TYPE_FIELDS = {
  apiVersion: (text: string): boolean => /^[^/]+$|^[^/]*\/[^/]*$/.test(text),
  kind: (text: string): boolean => /^[a-z]/i.test(text) && fits(text.toLowerCase(), DNS_LABEL),
};

export function embeddedViolations({ value, path }: Site): ObjectViolation[] {
  const types = Object.entries(TYPE_FIELDS).flatMap(([key, isValid]): ObjectViolation | [] => {
    const given = getPath(value, key);
    if (isToken(given) || (typeof given === 'string' && isValid(given))) return [];
    const problem = given === undefined ? 'is required' : 'is not valid';
    return { check: 'crd-schema', path: [key], problem, fix: `Give the embedded object's ${key}.` };
  });
  // Whatever its kind, an embedded object may have any name that fits in a URL.
  const hasValidName = PATH_SEGMENT.pattern.test(textOf(getPath(value, 'metadata', 'name')) ?? '');
  const metadata = metadataViolations({ metadata: getPath(value, 'metadata') ?? null }).filter(
    (violation) => !hasValidName || violation.path.at(-1) !== 'name' || violation.path.length > 2,
  );
  return [...types, ...metadata].map((violation) => ({ ...violation, path: [...path, ...violation.path] }));
}
