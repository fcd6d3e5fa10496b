// Sums up a change to a CRD's schema, which can have thousands of lines.
import { getPath, isMap, listAt, mapAt, same, textAt, without, type Json, type JsonMap } from '../../../values/json';
import { paired } from '../changes';
import type { Change } from '../types';

const NAMED_FIELDS = 4;

function versionsOf(crd: JsonMap): Json[] {
  return listAt(crd, 'spec', 'versions');
}

export function withoutSchemas(crd: JsonMap): JsonMap {
  const versions = versionsOf(crd).map((version) => without(mapAt(version), 'schema'));
  return { ...crd, spec: { ...mapAt(crd, 'spec'), versions } };
}

/** The versions that the old CRD serves and the new one does not. */
export function lostVersions(was: JsonMap, is: JsonMap): string[] {
  const served = (crd: JsonMap): string[] =>
    versionsOf(crd).flatMap((version) => (getPath(version, 'served') === false ? [] : textAt(version, 'name')));
  return served(was).filter((name) => !served(is).includes(name));
}

/** One change for each version whose schema differs in more than its descriptions. */
export function schemaChanges(was: JsonMap, is: JsonMap): { changes: Change[]; reworded: boolean } {
  let reworded = false;
  const changes = paired(versionsOf(was), versionsOf(is), (version) => textAt(version, 'name')).flatMap(
    ([from, to]) => {
      if (!from || !to) return [];
      const fields = { removes: [] as string[], adds: [] as string[], changes: [] as string[] };
      const visit = (path: string, a: Json | undefined, b: Json | undefined): void => {
        if (a === undefined || b === undefined) return void (a ? fields.removes : fields.adds).push(path);
        if (same(a, b)) return;
        reworded ||= textAt(a, 'description') !== textAt(b, 'description');
        if (!same(constraintsOf(a), constraintsOf(b))) fields.changes.push(path || '(the root)');
        const [old, current] = [childrenOf(a), childrenOf(b)];
        for (const key of new Set([...old.keys(), ...current.keys()]))
          visit(path ? path + key : key.slice(1), old.get(key), current.get(key));
      };
      visit('', mapAt(from, 'schema', 'openAPIV3Schema'), mapAt(to, 'schema', 'openAPIV3Schema'));
      const clauses = Object.entries(fields).flatMap(([verb, paths]) => (paths[0] ? `${verb} ${listed(paths)}` : []));
      return clauses[0] ? { path: `spec.versions[${textAt(to, 'name')}].schema`, summary: clauses.join('; ') } : [];
    },
  );
  return { changes, reworded };
}

function listed(paths: readonly string[]): string {
  const more = paths.length - NAMED_FIELDS;
  return paths.slice(0, NAMED_FIELDS).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function childrenOf(schema: Json): Map<string, Json> {
  const { properties, items, additionalProperties } = mapAt(schema);
  const children = new Map(Object.entries(mapAt(properties)).map(([key, child]) => [`.${key}`, child]));
  if (isMap(items)) children.set('[]', items);
  if (isMap(additionalProperties)) children.set('.*', additionalProperties);
  return children;
}

function constraintsOf(schema: Json): JsonMap {
  const isChild = isMap(getPath(schema, 'additionalProperties'));
  return without(mapAt(schema), 'description', 'properties', 'items', isChild ? 'additionalProperties' : '');
}
