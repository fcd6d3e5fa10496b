// Prepares the objects of the input, and writes those that stay plain ApiObjects.
import type { Metadata } from '../../core/model/release';
import { METADATA_FIELDS } from '../../core/model/release-shapes';
import { severityOf } from '../../core/validation/findings';
import { labelName, secret, text, type Shape } from '../../core/validation/shapes';
import { sopsProblem } from '../../core/validation/sops-rules';
import { BUILT_IN_NAMESPACES, isClusterScoped, isCustom, isKind, nameFormatOf } from '../../kubernetes/kinds';
import type { KubeObject } from '../../kubernetes/kinds';
import { API_VERSION, KIND, slug } from '../../kubernetes/names';
import { isMeantAsSecret } from '../../kubernetes/secret-fields';
import { objectValidator } from '../../kubernetes/validate';
import { describeViolation } from '../../kubernetes/violation';
import { LABEL_PREFIX, ownKind } from '../../operator/types';
import { mapValues, unlessEmpty } from '../../values/collections';
import { isMap, mapAt, textAt, without, type Json, type JsonMap } from '../../values/json';
import { toYaml } from '../../values/yaml/writer';
import { appliedMetadata } from '../applied-metadata';
import { call, Code, comment, statement } from './code';
import type { Program } from './program';
import { asSentence, demand, demandLiteral, passes, refuse, refuseProblem } from './refusal';
import { scrub } from './remove-secrets';

/** An object of the input, both as given and without the fields that a cluster adds. */
export interface Item {
  readonly given: JsonMap;
  readonly object: KubeObject & JsonMap & { readonly metadata: JsonMap };
  /** One note for each secret that was removed from the object. */
  readonly losses: readonly string[];
  readonly origin?: Origin;
}

/** What the reader of a checkout knows about an object. */
export interface Origin {
  /** The object as it is written. */
  readonly object: JsonMap;
  readonly file: string;
  /** The name of the ApplicationSet that makes it. */
  readonly set?: string;
  readonly resolved: Resolved;
}

export interface Resolved {
  /** It no longer names the files in `valueFiles`. */
  readonly object: JsonMap;
  /** Those of each chart that `chartSourcesOf` gives. */
  readonly valueFiles: readonly (readonly string[])[];
  readonly notes: readonly string[];
  /** For the chart of a kustomization, the checkout's address. */
  readonly repositoryUrl?: string;
  /** Why it has to be kept as it is. */
  readonly refusal?: string;
}

export const PLAIN_METADATA = ['name', 'namespace', 'labels', 'annotations'];

export function toItem(given: JsonMap, origin?: Origin, keepsValues = false): Item {
  const { object: scrubbed, losses } = scrub(
    { ...without(given, 'status'), metadata: appliedMetadata(given) },
    keepsValues,
  );
  const metadata = mapAt(scrubbed, 'metadata');
  const type = { apiVersion: textAt(given, 'apiVersion'), kind: textAt(given, 'kind') };
  if (ownKind(given) && Array.isArray(metadata.finalizers)) {
    metadata.finalizers = metadata.finalizers.filter((name) => !textAt(name).startsWith(LABEL_PREFIX));
  }
  const empty = Object.entries(metadata).filter(([, value]) => typeof value === 'object' && !unlessEmpty(value ?? {}));
  const object = { ...scrubbed, ...type, metadata: without(metadata, ...empty.map(([key]) => key)) };
  return { given, losses, origin, object: object as unknown as Item['object'] };
}

export function labelsAndAnnotations(object: KubeObject): Metadata {
  const { labels, annotations } = object.metadata as Metadata;
  const shape = (field: keyof Metadata): Shape =>
    isMeantAsSecret(object) ? secret(METADATA_FIELDS[field]) : METADATA_FIELDS[field];
  return {
    ...(labels && { labels: demand(shape('labels'), labels, 'metadata.labels') }),
    ...(annotations && { annotations: demand(shape('annotations'), annotations, 'metadata.annotations') }),
  };
}

export function demandIdentity(object: KubeObject): void {
  const { apiVersion, kind, metadata } = object;
  const isNamespace = isKind(object, '', 'Namespace');
  demand(text(API_VERSION), apiVersion, 'apiVersion');
  demand(text(KIND), kind, 'kind');
  demand(text(nameFormatOf(object)), metadata.name ?? null, 'metadata.name');
  demand(labelName, metadata.namespace, 'metadata.namespace');
  labelsAndAnnotations(object);
  if (isNamespace && BUILT_IN_NAMESPACES.includes(metadata.name)) refuse('a target never emits a built-in namespace');
}

/** Refuses what a target would refuse as a plain object. */
export function demandPlain(object: KubeObject): void {
  demandIdentity(object);
  demandLiteral(object);
  const undecryptable = sopsProblem(object as unknown as JsonMap, { writesManifests: true });
  if (undecryptable && severityOf(undecryptable) === 'error') refuseProblem(undecryptable);
  demandValid(object);
}

/** Refuses what the API server would refuse, as far as the object alone shows it. */
export function demandValid(object: KubeObject): void {
  for (const wrong of objectValidator({ objects: [] })(object as unknown as JsonMap))
    if (!wrong.severity) refuseProblem({ message: describeViolation(wrong), fix: wrong.fix });
}

export function namespaceOf(object: KubeObject): string | undefined {
  return object.metadata.namespace ?? (isClusterScoped(object) || isCustom(object) ? undefined : 'default');
}

function breaksCdk8s(value: Json): boolean {
  if (Array.isArray(value)) return value.includes(null);
  return isMap(value) && ['constructor', '__proto__'].some((key) => Object.hasOwn(value, key));
}

/** Removes what cdk8s would drop or fail on, and calls `patch` so that a JSON patch puts it back. */
function extractPatches(value: Json, path: string, patch: (path: string, value: Json) => void): unknown {
  if (value === null || breaksCdk8s(value)) {
    patch(path, value);
    return undefined;
  }
  const below = (key: string): string => `${path}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
  if (isMap(value)) return mapValues(value, (item, key) => extractPatches(item, below(key), patch));
  if (!Array.isArray(value)) return value;
  // The patches insert from left to right, so each index is correct when its patch is applied.
  const items = value.map((item, index) => extractPatches(item, `${path}/${index}`, patch));
  return items.filter((item) => item !== undefined);
}

export function apiObject(program: Program, scope: string, { object }: Item, why: string | undefined): string {
  const patches: Code[] = [];
  const patch = (path: string, value: Json): void => void patches.push(program.use('JsonPatch.add', path, value));
  const typed = Object.keys(object.metadata).every((key) => PLAIN_METADATA.includes(key));
  let props: unknown = { apiVersion: 'v1', kind: 'Patched' };
  if (!passes(() => demandIdentity(object)) || breaksCdk8s(object)) {
    // cdk8s's types or constructor would refuse the object, so a patch replaces a dummy object with it.
    patches.push(program.use('JsonPatch.replace', '', object));
  } else if (typed) {
    props = extractPatches(object, '', patch);
  } else {
    props = extractPatches({ ...object, metadata: { name: object.metadata.name } }, '', patch);
    patch('/metadata', object.metadata);
  }
  const id = program.ids.take(
    `${object.kind}-${textAt(object, 'metadata', 'name') || 'unnamed'}`.toLowerCase().replace(/[^a-z\d.]+/g, '-'),
  );
  const created = program.use('new ApiObject', new Code(scope), id, props);
  const constant = patches.length > 0 ? program.constant(id, 'object') : undefined;
  return [
    ...(why ? [comment(`Kept as it is: ${asSentence(why)}`)] : []),
    statement(created, constant),
    ...(constant ? [statement(call(`${constant}.addJsonPatch`, ...patches))] : []),
  ].join('\n');
}

/** For an object that may hold a secret. `prefix` starts the name of its folder. */
export function inFile(
  program: Program,
  scope: string,
  { given, object }: Item,
  beside: (file: string) => string,
  prefix = '',
): string {
  const id = program.ids.take(slug(`${object.kind}-${object.metadata.name}`));
  const folder = `kept/${prefix}${id}`;
  program.files.set(`${folder}/object.yaml`, toYaml(object));
  program.note(given, `is kept as it is. It may hold a secret, so it is in ${beside(folder)}, and not in the code.`);
  return statement(program.use('new Manifests', new Code(scope), id, { path: beside(folder) }));
}
