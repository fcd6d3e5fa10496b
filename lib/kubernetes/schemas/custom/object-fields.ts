// Checks the fields that every Kubernetes object has, in a custom resource and in the objects that it embeds.
import { getPath, isMap, type KeyPath, type Tree, type TreeMap } from '../../../values/json';
import { DNS_LABEL, fits } from '../../names';
import type { ObjectViolation } from '../../violation';
import { METADATA } from '../../kinds';
import { Constraints, type Site } from './constraints';
import { prune } from './prune';
import { isToken, schemaOf } from './schema';
import { unknownField } from './unknown-names';

export function ownMetadataViolations(object: TreeMap, scope: Tree | undefined): ObjectViolation[] {
  const found: ObjectViolation[] = [];
  if (scope === 'Namespaced' && isMap(object.metadata) && !getPath(object, 'metadata', 'namespace')) {
    found.push({
      check: 'missing-namespace',
      severity: 'warning',
      path: ['metadata', 'namespace'],
      problem: 'is not set, so the namespace that the object lands in depends on what installs it',
      fix: 'Set it, on the object or on its Chart.',
    });
  }
  return found;
}

const TEXTS = { type: 'object', additionalProperties: { type: 'string' } };
const OBJECT_META = schemaOf({
  type: 'object',
  properties: { ...Object.fromEntries(METADATA.map((key) => [key, null])), labels: TEXTS, annotations: TEXTS },
});

function metadataShape(object: Tree, path: KeyPath): ObjectViolation[] {
  const [found, at]: [ObjectViolation[], KeyPath] = [[], [...path, 'metadata']];
  const metadata = prune(getPath(object, 'metadata') ?? {}, OBJECT_META, at, (place, key) =>
    found.push(unknownField(place, key, undefined)),
  );
  return [...found, ...new Constraints(at).check(metadata, OBJECT_META).violations];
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
    return { check: 'crd-schema', path: [...path, key], problem, fix: `Give the embedded object's ${key}.` };
  });
  return [...types, ...metadataShape(value, path)];
}
