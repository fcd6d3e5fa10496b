// Reads from a cluster what a target's conditions and sources need, and builds the next state file.
import { subjectOf } from '../conditions/criteria';
import { describeRef, refKey, refOf, stateFrom } from '../conditions/objects';
import { readPath } from '../conditions/paths';
import { isRecordable, recordedReading } from '../conditions/state-file';
import type { RecordedObject, RecordedSelection, StateFile } from '../conditions/state-file';
import type { Criterion, ObjectRef, Reading } from '../conditions/types';
import type { ClusterRead, TargetDump } from '../core/model/dump-format';
import { appliedMetadata } from '../inspect/applied-metadata';
import { hideSecrets } from '../inspect/hide-secrets';
import { play } from '../operator/play';
import { ADDON_EXISTS } from '../operator/rules';
import { labelKey } from '../operator/selectors';
import { withLatches } from '../operator/stored';
import { OPERATOR_API, type Labels } from '../operator/types';
import { append } from '../values/collections';
import { messageOf } from '../values/describe';
import { getPath, mapAt, same, type JsonMap } from '../values/json';
import { CliError, EXIT } from './errors';
import { deriveAddon } from './installed-addon';
import type { Kubectl } from './kubectl';

const CALLS_AT_ONCE = 8;

/** Records only what the model reads now. `previous` supplies the latches and other history that must be kept. */
export async function record(target: TargetDump, kubectl: Kubectl, previous: StateFile): Promise<StateFile> {
  const reads = new Map<string, ClusterRead[]>();
  for (const read of target.reads) append(reads, refKey(read.ref), read);

  const live = new Map<string, JsonMap | undefined>();
  const objects: RecordedObject[] = [];
  for (const queue = [...reads]; queue.length > 0;) {
    const batch = queue.splice(0, CALLS_AT_ONCE).map(async ([key, ofObject]) => {
      const { ref } = ofObject[0] as ClusterRead;
      const object = await fetchObject(ref, kubectl, previous);
      live.set(key, object);
      const readings = object ? ofObject.map((read) => [read.path, readForRecord(object, read)] as const) : [];
      return { ...ref, exists: object !== undefined, readings: Object.fromEntries(readings) };
    });
    objects.push(...(await Promise.all(batch)));
  }
  const selections = await select(target, kubectl);
  if (!target.allowsLiteralSecrets) refuseSecrets(objects, selections);
  return { version: previous.version, objects, selections, ...history(target, live, previous) };
}

async function fetchObject(ref: ObjectRef, kubectl: Kubectl, previous: StateFile): Promise<JsonMap | undefined> {
  const isAddon = ref.apiVersion === OPERATOR_API && ref.kind === 'Addon';
  if (!isAddon || (await kubectl.serves(ref))) return kubectl.get(ref);
  const deployed = recordedReading(previous, ref, '$.status.deployed');
  return deriveAddon(kubectl, ref.name, deployed?.is === 'found' && deployed.value === true);
}

function readForRecord(object: JsonMap, { ref, path }: ClusterRead): Reading {
  try {
    // A path that selects a whole map would include the copies of the object that tools keep in annotations.
    const reading = readPath(object, path);
    return reading.is === 'found' && typeof reading.value === 'object'
      ? readPath(withoutCopies(object), path)
      : reading;
  } catch (error) {
    throw new CliError(`${path} cannot be read from ${describeRef(ref)}: ${messageOf(error)}`, EXIT.findings);
  }
}

function withoutCopies(object: JsonMap): JsonMap {
  const metadata = mapAt(object, 'metadata');
  const { annotations } = appliedMetadata(object);
  return annotations === undefined ? object : { ...object, metadata: { ...metadata, annotations } };
}

/** Secrets are refused and not masked, because synthesis reads the file and would deploy the mask. */
function refuseSecrets(objects: readonly RecordedObject[], selections: readonly RecordedSelection[]): void {
  const exposes = (value: unknown, key = ''): boolean => !same(value, hideSecrets(value, key));
  const exposedPaths = (object: RecordedObject): string[] =>
    Object.entries(object.readings)
      .filter(([path, found]) => found.is === 'found' && isRecordable(object, path) && exposes(found.value, path))
      .map(([path]) => `${path} of ${describeRef(object)}`);
  const places = [
    ...objects.flatMap(exposedPaths),
    ...selections.flatMap(({ found }) =>
      found.filter(({ values }) => exposes(values)).map(({ name }) => `AddonValue "${name}"`),
    ),
  ];
  if (places.length === 0) return;
  throw new CliError(
    `The state file would hold credentials, from ${places.join(', ')}.\n` +
      "  Move them to a Secret, or read a field without them. To record them, add 'literal-secret' to the target's `skipChecks`.",
    EXIT.findings,
  );
}

async function select({ selects, values }: TargetDump, kubectl: Kubectl): Promise<RecordedSelection[]> {
  if (selects.length === 0) return [];
  const own = new Set(values.map(({ metadata }) => metadata.name));
  const supplied = (await kubectl.list({ apiVersion: OPERATOR_API, kind: 'AddonValue' }, {}))
    .map((object) => ({
      name: refOf(object).name,
      labels: (getPath(object, 'metadata', 'labels') ?? {}) as Labels,
      values: String(getPath(object, 'spec', 'values') ?? ''),
    }))
    .filter(({ name }) => !own.has(name));
  return [...new Map(selects.map((labels) => [labelKey(labels), labels]))].map(([key, matchLabels]) => ({
    matchLabels,
    found: supplied.filter(({ labels }) => labelKey(labels) === key),
  }));
}

/** What the operator would remember about the cluster. Synthesis recomputes whatever depends on the model alone. */
function history(
  target: TargetDump,
  live: ReadonlyMap<string, JsonMap | undefined>,
  previous: StateFile,
): Pick<StateFile, 'latched' | 'created'> {
  const state = stateFrom((ref) => live.get(refKey(ref)));
  const readsCluster = (criteria: readonly Criterion[], addon: string): boolean =>
    criteria.some((criterion) => live.has(refKey(subjectOf(criterion, addon))));

  const phases = withLatches(target.phases, previous.latched);
  const { addons, flipping } = play({ addons: target.addons, phases, created: new Set(previous.created) }, state);
  for (const [name, { error }] of addons) {
    if (error !== undefined) throw new CliError(`Addon "${name}": ${error}`, EXIT.findings);
  }
  if (flipping.length > 0) {
    const rules = flipping.map(({ addon, rule }) => `${addon}/${rule}`).join(', ');
    throw new CliError(`In this cluster, these layers switch on and off without end: ${rules}.`, EXIT.findings);
  }

  const latched = phases.flatMap(({ metadata: { name }, spec }) => {
    const outcomes = addons.get(name)?.rules ?? [];
    const rules = spec.rules.filter((rule, at) => outcomes[at]?.latched && readsCluster(rule.criteria ?? [], name));
    return rules.length > 0 ? [[name, rules.map((rule) => rule.name)] as const] : [];
  });
  const created = target.addons.filter(
    ({ metadata, spec }) =>
      addons.get(metadata.name)?.installed &&
      spec.initDependencies?.some(({ name, criteria }) => readsCluster([ADDON_EXISTS, ...criteria], name)),
  );
  return { latched: Object.fromEntries(latched), created: created.map(({ metadata }) => metadata.name) };
}
