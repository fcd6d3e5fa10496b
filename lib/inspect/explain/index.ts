import { converge } from '../../operator/converge';
import { attempt, OperatorError, type Manifests } from '../../operator/manifests';
import { pass, type Layer, type Pass } from '../../operator/pass';
import { ownKind, type AddonObject, type Selector } from '../../operator/types';
import { formatPath, isMap, valueAt, type Json, type JsonMap, type KeyPath } from '../../values/json';
import { MASK } from '../../values/secret-heuristics';
import { nearest, suggest } from '../../values/suggest';
import { maskedMerge } from '../masking';
import { indexManifests } from '../operator-objects';
import { describeFailure, type RenderOptions } from '../render';
import { describeUnmet } from '../unmet-criteria';
import { overlap, parseKey, suggestKey } from './keys';
import { trace, type Entry, type Leaf } from './trace';
import type { ExplainedLayer, Explanation, OffLayer, SourceLocation, LayerSetting } from './types';

export interface Places {
  /** The place of an object, or of a field in it. */
  of(object: object, path?: KeyPath): SourceLocation | undefined;
  /** The place of one key in the values of an AddonValue. */
  ofKey(layer: Layer, path: KeyPath, value: Json): SourceLocation | undefined;
}

export interface ExplainOptions extends RenderOptions {
  readonly key?: string;
  /** @default 'now' if an Addon or an AddonPhase has a status */
  readonly view?: Explanation['view'];
  readonly undecided?: ReadonlyMap<string, string>;
  readonly places?: Places;
}

export class ExplainError extends Error {
  constructor(
    /** Whether the mistake is in the user's question or in the addon. */
    readonly fault: 'question' | 'addon',
    message: string,
  ) {
    super(message);
  }
}

/** Throws an `ExplainError`. */
export function explainAddon(objects: readonly JsonMap[], wanted: string, options: ExplainOptions = {}): Explanation {
  const { key = '', view = objects.some(hasStatus) ? 'now' : 'converged', places } = options;
  const path = parseKey(key);
  if (!path) throw new ExplainError('question', `"${key}" is not a key. Write it as a.b, a[0] or a["b.c"].`);
  const manifests = indexManifests(objects, options.state);
  const name = findAddon(manifests.addonNames, wanted);
  const undecided = options.undecided?.get(name);
  const result =
    view === 'now'
      ? attempt(() => pass(manifests, manifests.addon(name) as AddonObject, maskedMerge))
      : (converge(manifests, maskedMerge).passes.get(name) as Pass | OperatorError);
  if (result instanceof OperatorError) {
    const unrecorded = result.stage === 'sources' ? undecided : undefined;
    throw new ExplainError('addon', unrecorded ?? describeFailure(result, options.locate));
  }

  const leaves = trace(result.layers).flatMap((leaf) => narrow(leaf, path));
  const off = offLayers(manifests, result, path, places);
  if (path.length > 0 && leaves.length === 0 && !off.some(({ setsKey }) => setsKey)) {
    throw new ExplainError('question', `No layer of "${name}" sets ${key}. ${suggestKey(result.values, path)}`);
  }
  const setting = ({ path: at, value, layer }: Entry): LayerSetting => ({
    key: formatPath(at),
    value,
    ...describeLayer(layer),
    ...places?.ofKey(layer, at, value),
  });
  return {
    addon: name,
    view,
    values: leaves.map((leaf) => ({ ...setting(leaf), overrode: leaf.overrode.map(setting) })),
    layers: result.layers.map((layer) => ({ ...describeLayer(layer), ...places?.of(layer.value) })),
    off,
    ...(result.waitsFor && { waitsFor: describeUnmet(result.waitsFor) }),
    ...(undecided && { undecided }),
  };
}

function hasStatus(object: JsonMap): boolean {
  return ownKind(object) !== undefined && isMap(object.status) && Object.keys(object.status).length > 0;
}

/** The name of an addon on a remote destination starts with that destination and a dot. */
function findAddon(names: readonly string[], wanted: string): string {
  if (names.includes(wanted)) return wanted;
  const plain = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
  const remote = names.filter((name) => plain(name) === wanted);
  if (remote.length === 1) return remote[0] as string;
  if (remote.length > 1) {
    throw new ExplainError('question', `Several addons are called "${wanted}". Use one of: ${remote.join(', ')}.`);
  }
  const near = nearest(wanted, names.map(plain));
  const hint = names.length === 0 ? 'The input has no Addon.' : suggest(wanted, near ? [near] : names);
  throw new ExplainError('question', `There is no addon "${wanted}". ${hint}`);
}

function describeLayer({ selector, value }: Layer): ExplainedLayer {
  return { layer: selector.name, priority: selector.priority ?? 0, addonValue: value.metadata.name };
}

/** The part of a leaf that the key selects. If the key's parent map was replaced, it is the value that replaced it. */
function narrow(leaf: Leaf, path: KeyPath): Leaf[] {
  if (!overlap(leaf.path, path)) return [];
  if (leaf.path.length >= path.length) return [leaf];
  const inside = <T extends Entry>(entry: T): T | undefined => {
    if (entry.path.length >= path.length) return entry;
    const value = valueAt(entry.value, path.slice(entry.path.length));
    return value === undefined ? undefined : { ...entry, path, value };
  };
  const related = leaf.overrode.filter((entry) => overlap(entry.path, path));
  const part = inside(leaf);
  if (part) return [{ ...part, overrode: related.map((entry) => inside(entry) ?? entry) }];
  const overrode = related.flatMap((entry) => inside(entry) ?? []);
  return overrode.length > 0 || leaf.value === MASK ? [{ ...leaf, overrode }] : [];
}

function offLayers(manifests: Manifests, { addon, rules }: Pass, path: KeyPath, places?: Places): OffLayer[] {
  const phase = manifests.phase(addon.metadata.name);
  const selected = (selector: Selector): { values: JsonMap; first?: object } => {
    const merged = attempt(() => maskedMerge(manifests, addon, [selector]));
    // The operator does not render a layer that is off, so an error in that layer does not matter yet.
    if (merged instanceof OperatorError) return { values: {}, first: merged.object };
    return { values: merged.values, first: merged.layers[0]?.value };
  };
  return (phase?.spec.rules ?? []).flatMap(({ selector }, index) => {
    const unmet = rules?.[index]?.unmet;
    if (!phase || !unmet) return [];
    const { values, first } = selected(selector);
    return {
      layer: selector.name,
      priority: selector.priority ?? 0,
      ...(places?.of(phase, ['spec', 'rules', index]) ?? (first && places?.of(first))),
      ...describeUnmet(unmet),
      ...(path.length > 0 && { setsKey: valueAt(values, path) !== undefined }),
    };
  });
}
