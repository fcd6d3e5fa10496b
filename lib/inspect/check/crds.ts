// Checks custom resources against their CRDs, as the API server's strict validation does. CEL rules are not evaluated.
import { asResource, compileCrdSchema } from '../../kubernetes/schemas/crd-schema';
import type { Violation } from '../../kubernetes/schemas/json-schema';
import { metadataViolations } from '../../kubernetes/schemas/metadata';
import { prune } from '../../kubernetes/schemas/prune';
import { remember } from '../../values/collections';
import { messageOf } from '../../values/describe';
import { formatPath, getPath, isMap, listAt, mapAt, textAt, type JsonMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { nearest, suggest } from '../../values/suggest';
import type { CheckFinding } from './finding';

type Finding = Omit<CheckFinding, 'object'>;
/** Checks the objects of one kind and version. */
type KindCheck = (object: JsonMap) => Finding[];

/** Other groups under k8s.io, such as the Gateway API's, come from CRDs. */
const BUILT_IN_GROUP =
  /^([^.]*|(admissionregistration|apiextensions|apiregistration|authentication|authorization|certificates|coordination|discovery|events|(flowcontrol|internal)\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage|storagemigration)\.k8s\.io)$/;
/** The group of kustomize's own files, which never reach a cluster. */
const TOOL_GROUP = 'kustomize.config.k8s.io';

/** A CRD among the objects wins over one in `crds`, since applying it replaces that one. */
export function checkCustomResources(objects: readonly JsonMap[], crds: readonly JsonMap[]): CheckFinding[] {
  const groups = new Map<string, Map<string, JsonMap>>();
  for (const crd of [...crds, ...objects].filter((object) => object.kind === 'CustomResourceDefinition')) {
    const kinds = remember(groups, textAt(crd, 'spec', 'group'), () => new Map<string, JsonMap>());
    kinds.set(textAt(crd, 'spec', 'names', 'kind'), crd);
  }
  const checks = new Map<string, KindCheck>();
  return objects.flatMap((object) => {
    const [apiVersion, kind] = [textAt(object, 'apiVersion'), textAt(object, 'kind')];
    const checkKind = remember(checks, `${apiVersion} ${kind}`, () => checkFor(apiVersion, kind, groups));
    return checkKind(object).map((finding) => ({ ...finding, object }));
  });
}

function checkFor(apiVersion: string, kind: string, groups: ReadonlyMap<string, Map<string, JsonMap>>): KindCheck {
  const [group = '', version] = apiVersion.split('/');
  if (version === undefined || BUILT_IN_GROUP.test(group) || group === TOOL_GROUP) return () => [];
  const kinds = groups.get(group);
  const crd = kinds?.get(kind);
  if (!crd) {
    // The user may have given only some of a group's CRDs, so only a likely typo is an error.
    const match = nearest(kind, kinds?.keys() ?? []);
    if (match !== undefined && Math.abs(match.length - kind.length) <= 2) {
      return unknownKind('kind', `The group ${group} has no kind ${kind}.`, `Did you mean "${match}"?`);
    }
    const groupsWithKind = [...groups].flatMap(([name, known]) => (known.has(kind) ? [name] : []));
    const other = nearest(group, groupsWithKind);
    const fix = other === undefined ? 'Add its CRD to --crds.' : `Did you mean the group "${other}"?`;
    return warnOnce(`No CRD was given for ${kind} in ${group}, so objects of this kind are not validated.`, fix);
  }
  const served = listAt(crd, 'spec', 'versions').filter((entry) => getPath(entry, 'served') === true);
  const entry = served.find((candidate) => textAt(candidate, 'name') === version);
  if (!isMap(entry)) {
    const names = served.map((candidate) => `${group}/${textAt(candidate, 'name')}`);
    const fix = names.length > 0 ? suggest(apiVersion, names) : 'Set `served: true` on a version of the CRD.';
    return unknownKind('apiVersion', `The CRD of ${kind} does not serve version ${version}.`, fix);
  }
  return schemaCheck(kind, entry);
}

function unknownKind(key: string, message: string, fix: string): KindCheck {
  return () => [{ severity: 'error', check: 'unknown-kind', path: [key], message, fix }];
}

function noCrd(message: string, fix: string): Finding {
  return { severity: 'warning', check: 'no-crd', path: ['kind'], message, fix };
}

function warnOnce(message: string, fix: string): KindCheck {
  const pending = [noCrd(message, fix)];
  return () => pending.splice(0);
}

function schemaCheck(kind: string, version: JsonMap): KindCheck {
  const declared = getPath(version, 'schema', 'openAPIV3Schema');
  if (!isMap(declared)) return warnOnce(`The CRD of ${kind} has no schema.`, 'Give it `schema.openAPIV3Schema`.');
  const schema = asResource(declared);
  const validator = lazy(() => compileCrdSchema(schema));
  let broken = false;
  return (object) => {
    if (broken) return [];
    const found = [...missingName(object), ...metadataViolations(object)];
    const stored = prune(object, schema, [], found) as JsonMap;
    // The server drops the status that comes with an object, though not before it looks for unknown fields.
    const dropsStatus = isMap(getPath(version, 'subresources', 'status'));
    if (dropsStatus) delete stored.status;
    try {
      return [...found, ...validator()(stored)]
        .filter(({ keyword, path }) => !dropsStatus || path[0] !== 'status' || keyword === 'unknown')
        .map(toFinding);
    } catch (error) {
      broken = true;
      return [noCrd(`The CRD of ${kind} has a schema that cannot be used: ${messageOf(error)}.`, 'Mend the CRD.')];
    }
  };
}

function toFinding({ keyword, path, problem, fix }: Violation): Finding {
  const check = keyword === 'unknown' ? 'unknown-field' : 'crd-schema';
  return { severity: 'error', check, path, message: `${formatPath(path) || 'The object'} ${problem}.`, fix };
}

function missingName(object: JsonMap): Violation[] {
  const { name, generateName } = mapAt(object, 'metadata');
  if (name || generateName) return [];
  return [{ keyword: 'required', path: ['metadata', 'name'], problem: 'is required', fix: 'Set it.' }];
}
