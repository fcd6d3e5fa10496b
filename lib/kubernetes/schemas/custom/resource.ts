// Judges a custom resource against one version of its CRD, in the steps that the API server takes.
import { getPath, isMap, same, type Tree, type TreeMap } from '../../../values/json';
import { lazy } from '../../../values/lazy';
import { UNKNOWN } from '../../../values/unknown';
import type { ObjectViolation } from '../../violation';
import { Constraints, type Site } from './constraints';
import type { Definition } from './definitions';
import { embeddedViolations, missingName, scopeViolations } from './object-fields';
import { prune } from './prune';
import { schemaOf, textOf, type Schema } from './schema';
import { unknownField } from './unknown-names';

const cel = lazy(() => require('./cel/rules') as typeof import('./cel/rules'));

const REPLICAS: TreeMap = { type: 'integer', minimum: 0, maximum: 2 ** 31 - 1 };

/** @param version An entry of the definition's `versions`. */
export function resourceViolations(
  object: TreeMap,
  { spec, release }: Definition,
  version: TreeMap,
): ObjectViolation[] {
  const schema = schemaOf(getPath(version, 'schema', 'openAPIV3Schema') ?? null);
  const unknown: ObjectViolation[] = [];
  const stored = prune(object, schema, [], (place, key) => unknown.push(unknownField(place, key, release))) as TreeMap;
  // The server drops the status that comes with an object, though not before it looks for unknown fields.
  if (getPath(version, 'subresources', 'status')) delete stored.status;
  if (isMap(stored.metadata) && !stored.metadata.name) stored.metadata = { ...stored.metadata, name: UNKNOWN };

  const constraints = new Constraints([], release).check(stored, schema);
  const scaled = textOf(getPath(version, 'subresources', 'scale', 'specReplicasPath'));
  const replicasPath = scaled?.slice(1).split('.');
  const replicas = replicasPath && getPath(stored, ...replicasPath);
  if (replicasPath && typeof replicas === 'number' && constraints.violations.length === 0) {
    constraints.violations.push(...valueViolations(replicas, schemaOf(REPLICAS), replicasPath));
  }
  return [
    ...missingName(object),
    ...scopeViolations(object, spec.scope),
    ...unknown,
    ...constraints.violations.filter((violation) => !unknown.some((field) => follows(violation, field))),
    ...constraints.embedded.flatMap(embeddedViolations),
    ...(unknown.length > 0 ? [] : ruleViolations(constraints)),
  ];
}

/** Whether the violation comes only from pruning the unknown field: its map is too small, or lacks what was meant. */
function follows({ path, problem }: ObjectViolation, unknown: ObjectViolation): boolean {
  const map = unknown.path.slice(0, -1);
  if (problem !== 'is required') return same(path, map);
  return same(path.slice(0, -1), map) && unknown.fix === `Did you mean "${path.at(-1)}"?`;
}

/** Judges a value by itself, as the API server does with a schema's default. */
export function valueViolations(value: Tree, schema: Schema, path: Site['path']): ObjectViolation[] {
  const unknown: ObjectViolation[] = [];
  prune(value, schema, path, (place, key) => unknown.push(unknownField(place, key, undefined)));
  const constraints = new Constraints(path).check(value, schema);
  return [...unknown, ...constraints.violations, ...ruleViolations(constraints)];
}

function ruleViolations({ ruled, stopsRules }: Constraints): ObjectViolation[] {
  return stopsRules ? [] : ruled.flatMap((site) => cel().brokenRules(site));
}
