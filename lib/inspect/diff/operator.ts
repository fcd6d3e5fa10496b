// The operator's Addons, with the values that they have once the fleet has converged.
import { isSecret, refKey, refOf, stateOf } from '../../conditions/objects';
import type { ClusterState } from '../../conditions/types';
import { converge } from '../../operator/converge';
import { attempt, OperatorError } from '../../operator/manifests';
import { mergeValues, type Pass } from '../../operator/pass';
import type { Unmet } from '../../operator/rollout-types';
import { labelKey } from '../../operator/selectors';
import { ownKind, type Labels, type Selector } from '../../operator/types';
import { append } from '../../values/collections';
import { getPath, listAt, mapAt, textAt, without, type JsonMap } from '../../values/json';
import { maskedMerge, secretSources } from '../masking';
import { indexManifests } from '../operator-objects';
import { describeUnmet } from '../unmet-criteria';
import { ARGO_CD, chartAt, chartRefOf, placeOfAddon } from './applications';
import { plain } from './changes';
import { isKept, metadataOf } from './objects';
import type { AddonItem, Content, Installer } from './types';

const OPERATOR: Installer = { ...ARGO_CD, name: 'operator' };
const RELEASE_FIELDS = ['repoURL', 'chart', 'path', 'version', 'targetCluster', 'targetNamespace', 'releaseName'];

type Values = Pick<AddonItem, 'values' | 'offLayers' | 'whyOff' | 'problem'>;

export function operatorAddons(objects: readonly JsonMap[], target: string): AddonItem[] {
  const ofKind = (kind: string): JsonMap[] => objects.filter((object) => ownKind(object) === kind);
  const addons = ofKind('Addon');
  if (addons.length === 0) return [];
  const phases = new Map(ofKind('AddonPhase').map((phase) => [refOf(phase).name, phase]));
  const byLabels = new Map<string, JsonMap[]>();
  for (const value of ofKind('AddonValue')) append(byLabels, labelsAt(value, 'metadata', 'labels'), value);
  const valuesOf = converged(objects, addons);

  return addons.map((object) => {
    const { name } = refOf(object);
    const [spec, phase] = [mapAt(object, 'spec'), phases.get(name)];
    const rules = listAt(phase, 'spec', 'rules');
    const selectors = [...listAt(spec, 'valuesSelectors'), ...rules.map((rule) => mapAt(rule, 'selector'))];
    return {
      ...placeOfAddon(name, textAt(spec, 'targetCluster')),
      ...valuesOf(name),
      target,
      installer: OPERATOR,
      protected: isKept(object) || getPath(spec, 'backend', 'finalizer') !== true,
      chart: chartRefOf(textAt(spec, 'repoURL'), textAt(spec, 'chart'), textAt(spec, 'path'), textAt(spec, 'version')),
      release: {
        ...chartAt(textAt(spec, 'repoURL'), textAt(spec, 'chart'), textAt(spec, 'path')),
        version: textAt(spec, 'version'),
        namespace: textAt(spec, 'targetNamespace'),
        releaseName: textAt(spec, 'releaseName') || name,
      },
      delivery: plain({ ...without(spec, ...RELEASE_FIELDS), metadata: metadataOf(object) }),
      uses: selectors.flatMap((selector) => byLabels.get(labelsAt(mapAt(selector), 'matchLabels')) ?? []),
      phase,
    };
  });
}

function labelsAt(object: JsonMap, ...path: string[]): string {
  return labelKey(mapAt(object, ...path) as Labels);
}

/** An output rarely holds the objects that sources read, so each such field gets the same placeholder on both sides. */
function standIns(addons: readonly JsonMap[]): ClusterState {
  const encoded = new Set<string>();
  for (const source of addons.flatMap((addon) => listAt(addon, 'spec', 'valuesSources'))) {
    const { sourceRef } = mapAt(source);
    const key = refKey(refOf({ ...mapAt(sourceRef), metadata: mapAt(sourceRef) }));
    for (const rule of listAt(source, 'extract')) if (mapAt(rule).decode) encoded.add(key + textAt(rule, 'jsonPath'));
  }
  return {
    read(ref, path) {
      if (!path.startsWith('.')) return { is: 'no object' };
      const text = `(${path} of ${ref.kind} ${ref.namespace ? `${ref.namespace}/` : ''}${ref.name})`;
      const encode = encoded.has(refKey(ref) + path) || isSecret(ref);
      return { is: 'found', value: encode ? Buffer.from(text).toString('base64') : text };
    },
  };
}

function whyUnmet(unmet: Unmet): string {
  const { criterion, saw } = describeUnmet(unmet);
  return `It needs ${criterion}, but ${unmet.saw.is === 'no object' ? 'that object is not in the input' : saw}.`;
}

function converged(objects: readonly JsonMap[], addons: readonly JsonMap[]): (name: string) => Values {
  const manifests = indexManifests(objects, standIns(addons));
  const { rollout, passes } = converge(manifests);
  const given = stateOf(objects.filter(isSecret));
  const forMasking: ClusterState = { read: (ref, path) => (isSecret(ref) ? given : rollout.state).read(ref, path) };

  const contentOf = (addon: Pass['addon'], selectors: readonly Selector[]): Content => {
    const shown = maskedMerge(manifests, addon, selectors, forMasking).values;
    if (secretSources(addon).length === 0) return plain(shown);
    // The error is dropped, because it could quote the Secret.
    const real = attempt(() => mergeValues(manifests, addon, selectors, rollout.state).values);
    return { real: real instanceof OperatorError ? shown : real, shown };
  };

  const valuesOf = (name: string): Values => {
    const result = passes.get(name);
    if (!result) return { problem: 'It has no name.' };
    const failed = result instanceof OperatorError;
    if (failed && result.stage !== 'sources' && result.stage !== 'values') throw result;
    const addon = manifests.addon(name) as Pass['addon'];
    const { selectors = [], rules = [] } = rollout.addons.get(name) ?? {};
    const off = (manifests.phase(name)?.spec.rules ?? []).filter((_, at) => !rules[at]?.matched);
    return {
      values: failed || secretSources(addon).length > 0 ? contentOf(addon, selectors) : plain(result.values),
      whyOff: new Map(rules.flatMap(({ name: rule, unmet }) => (unmet ? [[rule, whyUnmet(unmet)]] : []))),
      offLayers: new Map(
        off.map(({ name: rule, selector }) => {
          const content = attempt(() => contentOf(addon, [selector]));
          if (!(content instanceof OperatorError)) return [rule, content];
          return [rule, plain({ template: manifests.values(selector).map(({ spec }) => spec.values) })];
        }),
      ),
    };
  };
  return (name) => {
    const values = attempt(() => valuesOf(name));
    if (!(values instanceof OperatorError)) return values;
    const { kind, name: objectName } = refOf(values.object);
    return { problem: `${kind} "${objectName}": ${values.message}` };
  };
}
