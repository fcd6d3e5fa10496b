// One reconciliation of one addon: rules, dependencies, sources, values.
import type { ClusterState } from '../conditions/types';
import type { JsonMap } from '../values/json';
import { mergeAll } from '../values/merge';
import { renderTemplate } from '../values/template';
import { TextError } from '../values/text';
import { parseValues } from '../values/yaml/reader';
import { toYaml } from '../values/yaml/writer';
import { addonApplication } from './application';
import { phaseSelectors } from './controllers';
import { OperatorError, type Manifests, type Stage } from './manifests';
import type { RuleOutcome, Unmet } from './rollout-types';
import { activeSelectors, evaluateRules, firstUnmetDependency } from './rules';
import { extractSources } from './sources';
import { omitEmpty } from './stored';
import { LABEL_PREFIX, type AddonObject, type AddonSpec, type Selector, type ValueObject } from './types';

export interface Layer {
  readonly selector: Selector;
  readonly value: ValueObject;
  /** The AddonValue's text, rendered as a template and parsed. */
  readonly values: JsonMap;
}

export interface Merged {
  /**
   * The lowest layer comes first. The layers of one selector merge with each other before they merge with lower ones.
   * So if one of them sets a scalar and the next replaces it with a map, the lower layers' map is not cleared.
   */
  readonly layers: readonly Layer[];
  readonly values: JsonMap;
}

export interface Pass extends Merged {
  readonly addon: AddonObject;
  /** Absent without an AddonPhase. */
  readonly rules?: readonly RuleOutcome[];
  /** The dependency that blocks the Application. The values are computed even so. */
  readonly waitsFor?: Unmet;
}

/** Throws an `OperatorError` at the first stage that fails. */
export function pass(manifests: Manifests, addon: AddonObject, merge = mergeValues): Pass {
  const { state } = manifests;
  const phase = manifests.phase(addon.metadata.name);
  const rules = phase && during('rules', phase, () => evaluateRules(phase, state));
  const dependencies = manifests.created(addon) ? [] : (addon.spec.initDependencies ?? []);
  const waitsFor = during('dependencies', addon, () => firstUnmetDependency(dependencies, state))?.unmet;
  const active = phase && rules ? activeSelectors(phase, rules) : phaseSelectors(addon.status);
  return { addon, rules, waitsFor, ...merge(manifests, addon, [...(addon.spec.valuesSelectors ?? []), ...active]) };
}

/** An addon's values for these selectors. Pass the static selectors first. Throws an `OperatorError`. */
export function mergeValues(
  manifests: Manifests,
  addon: AddonObject,
  selectors: readonly Selector[],
  state: ClusterState = manifests.state,
): Merged {
  const context = during('sources', addon, () => templateContext(addon, state));
  return mergeLayers(manifests, selectors, (text) => expand(text, context));
}

export function templateContext({ spec }: AddonObject, state: ClusterState): JsonMap {
  return { Variables: spec.variables ?? null, Values: extractSources(spec.valuesSources ?? [], state) };
}

/** Merges the AddonValues that the selectors match. `read` turns the text of each into values. */
export function mergeLayers(
  manifests: Manifests,
  selectors: readonly Selector[],
  read: (text: string) => JsonMap,
): Merged {
  const layerOf = (selector: Selector, value: ValueObject): Layer => ({
    selector,
    value,
    values: during('values', value, () => read(value.spec.values)),
  });
  const sorted = selectors.toSorted((a, b) => (a.priority ?? 0) - (b.priority ?? 0));
  const groups = sorted.map((selector) => manifests.values(selector).map((value) => layerOf(selector, value)));
  return {
    layers: groups.flat(),
    values: mergeAll(groups.map((group) => mergeAll(group.map(({ values }) => values)))),
  };
}

/** The Application as the operator creates it, without the owner reference. */
export function operatorApplication({ metadata: { name }, spec }: AddonObject, values: JsonMap): JsonMap {
  const backend = omitEmpty(spec.backend) as unknown as AddonSpec['backend'];
  const application = addonApplication(name, { ...spec, backend }, toYaml(values));
  const labels = { [`${LABEL_PREFIX}addon`]: name, 'app.kubernetes.io/managed-by': 'addon-operator' };
  return JSON.parse(JSON.stringify({ ...application, metadata: { ...application.metadata, labels } })) as JsonMap;
}

function expand(text: string, context: JsonMap): JsonMap {
  let expanded = text;
  try {
    expanded = renderTemplate(text, context);
    return parseValues(expanded);
  } catch (cause) {
    if (!(cause instanceof TextError)) throw cause;
    const where = `Line ${cause.line} of \`spec.values\`${expanded === text ? '' : ', once expanded'}`;
    throw new Error(`${where}: ${cause.message}`, { cause });
  }
}

/** Runs one stage of a pass, and turns its failure into an `OperatorError` about the object. */
export function during<T>(stage: Stage, object: object, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw Object.assign(new OperatorError(stage, object as JsonMap, (cause as Error).message), { cause });
  }
}
