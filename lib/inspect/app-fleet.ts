// Converts a target and its state file into input for the simulated operator.
import { subjectOf } from '../conditions/criteria';
import { describeRef } from '../conditions/objects';
import { isRecordable, recordedReading, recordedValues, type StateFile } from '../conditions/state-file';
import type { ClusterState, Criterion } from '../conditions/types';
import type { ClusterRead, TargetDump } from '../core/model/dump-format';
import { labelKey } from '../operator/selectors';
import { ownKey, withLatches } from '../operator/stored';
import { OPERATOR_API, type AddonObject, type PhaseObject } from '../operator/types';
import { append } from '../values/collections';
import { getKey, getPath, type JsonMap } from '../values/json';
import { secretSources } from './masking';

/** Formats a file's path for a message. */
type Shown = (path: string) => string;

export interface AppFleet {
  readonly objects: readonly JsonMap[];
  readonly state: ClusterState;
  /** The reason, for each addon that reads something which the state file lacks. Its result is only a guess. */
  readonly undecided: ReadonlyMap<string, string>;
  locate(object: JsonMap): string | undefined;
}

export function appFleet(target: TargetDump, file: StateFile, shown: Shown): AppFleet {
  const supplied = target.selects
    .flatMap((labels) => recordedValues(file, labels) ?? [])
    .map(({ name, labels, values }) => ({
      apiVersion: OPERATOR_API,
      kind: 'AddonValue',
      metadata: { name, labels },
      spec: { values },
    }));
  const applications = target.addons
    .filter(({ metadata }) => file.created.includes(metadata.name))
    .map(({ metadata: { name }, spec }) => ({
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name, namespace: spec.backend.namespace },
    }));
  const phases = withLatches(target.phases, file.latched);
  return {
    objects: [...target.addons, ...phases, ...target.values, ...supplied, ...applications] as unknown as JsonMap[],
    state: { read: (ref, path) => recordedReading(file, ref, path) ?? { is: 'no object' } },
    undecided: findUndecided(target, file, shown),
    locate(object) {
      const name = String(getPath(object, 'metadata', 'name'));
      const origin = object.kind === 'AddonValue' ? getKey(target.origins, name) : undefined;
      return origin && `${shown(origin.file)}${origin.line === undefined ? '' : `:${origin.line}`}`;
    },
  };
}

interface Read extends ClusterRead {
  /** Whether the value is needed, or only whether the field exists. */
  readonly needsValue: boolean;
}

function readsOfAddon({ metadata, spec }: AddonObject, phase: PhaseObject | undefined, file: StateFile): Read[] {
  const readsOf = (criteria: readonly Criterion[], addon: string): Read[] =>
    criteria.map((criterion) => ({
      ref: subjectOf(criterion, addon),
      path: criterion.jsonPath,
      needsValue: !criterion.operator.endsWith('Exists'),
    }));
  const latched = getKey(file.latched, metadata.name) ?? [];
  const dependencies = file.created.includes(metadata.name) ? [] : (spec.initDependencies ?? []);
  return [
    ...(phase?.spec.rules ?? []).flatMap(({ name, criteria = [] }) =>
      readsOf(latched.includes(name) ? criteria.filter(({ keep }) => keep === false) : criteria, metadata.name),
    ),
    ...dependencies.flatMap(({ name, criteria }) => readsOf(criteria, name)),
    ...(spec.valuesSources ?? []).flatMap(({ sourceRef: ref, extract }) =>
      extract.map(({ jsonPath: path }) => ({ ref, path, needsValue: true })),
    ),
  ];
}

/** Like `AppFleet.undecided`, for commands that mask the values from Secrets and therefore do not need them. */
export function undecidedOnceMasked(target: TargetDump, file: StateFile, shown: Shown): Map<string, string> {
  const addons = target.addons.map((addon) => {
    const secrets = new Set(secretSources(addon));
    const valuesSources = addon.spec.valuesSources?.filter((source) => !secrets.has(source));
    return { ...addon, spec: { ...addon.spec, valuesSources } };
  });
  return findUndecided({ ...target, addons }, file, shown);
}

function findUndecided(target: TargetDump, file: StateFile, shown: Shown): Map<string, string> {
  const record = `which ${shown(target.stateFile)} does not record. Run \`keelson snapshot --target ${target.name}\`.`;
  const phases = new Map(target.phases.map((phase) => [phase.metadata.name, phase]));
  const own = new Set([...target.addons, ...target.phases].map(({ kind, metadata }) => `${kind}/${metadata.name}`));
  const unrecorded = new Set(target.selects.filter((labels) => !recordedValues(file, labels)).map(labelKey));
  const watchers = new Map<string, string[]>();
  const undecided = new Map<string, string>();

  for (const addon of target.addons) {
    const { name } = addon.metadata;
    const phase = phases.get(name);
    const refuse = (why: string): unknown => undecided.set(name, `Addon "${name}": ${why}`);
    for (const { ref, path, needsValue } of readsOfAddon(addon, phase, file)) {
      const reading = recordedReading(file, ref, path);
      const reads = `It reads ${path} of ${describeRef(ref)}`;
      if (own.has(ownKey(ref) ?? '')) append(watchers, ref.name, name);
      else if (needsValue && !isRecordable(ref, path) && (!reading || reading.is === 'found')) {
        refuse(
          `${reads}, and a Secret's data is never recorded. Render the synthesized folder together with the Secret.`,
        );
      } else if (!reading) refuse(`${reads}, ${record}`);
    }
    const ofRules = (phase?.spec.rules ?? []).map((rule) => rule.selector);
    const selectors = [...(addon.spec.valuesSelectors ?? []), ...ofRules];
    const open = selectors.find(({ matchLabels }) => unrecorded.has(labelKey(matchLabels)));
    if (open) refuse(`Its layer "${open.name}" takes values that someone else supplies, ${record}`);
  }
  // This reaches indirect watchers too, because a Map's iterator visits the keys that are added during the loop.
  for (const name of undecided.keys()) {
    for (const watcher of watchers.get(name) ?? []) {
      if (undecided.has(watcher)) continue;
      undecided.set(watcher, `Addon "${watcher}": It looks at "${name}", which is undecided.`);
    }
  }
  return undecided;
}
