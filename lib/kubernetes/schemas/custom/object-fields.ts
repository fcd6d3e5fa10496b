// Checks the fields that every Kubernetes object has, in a custom resource and in the objects that it embeds.
import { getPath, isMap, type Tree, type TreeMap } from '../../../values/json';
import { DNS_LABEL, fits, PATH_SEGMENT } from '../../names';
import type { ObjectViolation } from '../../violation';
import { metadataViolations } from '../metadata';
import type { Site } from './constraints';
import { textOf } from './schema';
import { isUndecided } from '../../../values/unknown';

export function missingName({ metadata = null }: TreeMap): ObjectViolation[] {
  if (metadata !== null && (!isMap(metadata) || metadata.name || metadata.generateName)) return [];
  return [{ check: 'object-schema', path: ['metadata', 'name'], problem: 'is required', fix: 'Set it.' }];
}

const AGAINST_SCOPE = {
  Namespaced: {
    problem: 'is not set, so the namespace that the object lands in depends on what installs it',
    fix: 'Set it, on the object or on its Chart.',
  },
  Cluster: {
    problem: 'is ignored, since objects of this kind belong to the whole cluster',
    fix: 'Remove it, or move the object out of the Chart that gives it a namespace.',
  },
};

/** These are warnings, because the installer or the API server mends both. */
export function scopeViolations({ metadata }: TreeMap, scope: Tree | undefined): ObjectViolation[] {
  if (!isMap(metadata) || scope !== (metadata.namespace ? 'Cluster' : 'Namespaced')) return [];
  const { problem, fix } = AGAINST_SCOPE[scope as keyof typeof AGAINST_SCOPE];
  return [{ check: 'crd-scope', severity: 'warning', path: ['metadata', 'namespace'], problem, fix }];
}

const TYPE_FIELDS = {
  apiVersion: (text: string): boolean => /^[^/]+$|^[^/]*\/[^/]*$/.test(text),
  kind: (text: string): boolean => /^[a-z]/i.test(text) && fits(text.toLowerCase(), DNS_LABEL),
};

export function embeddedViolations({ value, path }: Site): ObjectViolation[] {
  const types = Object.entries(TYPE_FIELDS).flatMap(([key, isValid]): ObjectViolation | [] => {
    const given = getPath(value, key);
    if (isUndecided(given) || (typeof given === 'string' && isValid(given))) return [];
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
