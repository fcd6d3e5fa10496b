import type { ClusterState } from '../../conditions/types';
import { Manifests, OperatorError } from '../../operator/manifests';
import type { Layer, Pass } from '../../operator/pass';
import type { AddonObject, Selector } from '../../operator/types';
import { ownKind } from '../../operator/validate';
import { formatPath, isMap, type Json, type JsonMap } from '../../values/json';
import { nearest, suggest } from '../../values/suggest';
import type { KeyPath } from '../../values/yaml-reader';
import { overlap, parseKey, valueAt } from './keys';
import { trace, type Entry, type Leaf } from './trace';
import type { ExplainedLayer, Explanation, OffLayer, Place, Setting } from './types';
import { MASK, maskedMerge, maskedPass } from '../masking';
import { describeFailure, type Locate } from '../render';
import { describeUnmet, playMasked } from '../rollout/play';

/** Where things were written. */
export interface Places {
  /** An object, or a field of it. */
  of(object: object, path?: KeyPath): Place | undefined;
  /** A key among the values of an AddonValue. */
  ofKey(layer: Layer, path: KeyPath, value: Json): Place | undefined;
}

export interface ExplainOptions {
  readonly key?: string;
  /** @default 'now' if an Addon or an AddonPhase has a status */
  readonly view?: Explanation['view'];
  /** Answers for the objects that are not in the input. */
  readonly state?: ClusterState;
  readonly undecided?: ReadonlyMap<string, string>;
  readonly places?: Places;
  readonly locate?: Locate;
}

export class ExplainError extends Error {
  constructor(
    /** Whether the question is at fault, or the addon. */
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
  const manifests = new Manifests(objects, options.state);
  const name = findAddon(manifests.addonNames, wanted);
  const undecided = options.undecided?.get(name);
  let result: Pass;
  try {
    const addon = manifests.addon(name) as AddonObject;
    result = view === 'now' ? maskedPass(manifests, addon) : convergedPass(manifests, addon);
  } catch (error) {
    if (!(error instanceof OperatorError)) throw error;
    const unrecorded = error.stage === 'sources' ? undecided : undefined;
    throw new ExplainError('addon', unrecorded ?? describeFailure(error, options.locate));
  }

  const leaves = trace(result.layers).flatMap((leaf) => narrow(leaf, path));
  const off = offLayers(manifests, result, path, places);
  if (path.length > 0 && leaves.length === 0 && !off.some(({ setsKey }) => setsKey)) {
    throw new ExplainError('question', `No layer of "${name}" sets ${key}. ${suggestKey(result.values, path)}`);
  }
  const setting = ({ path: at, value, layer }: Entry): Setting => ({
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

function convergedPass(manifests: Manifests, addon: AddonObject): Pass {
  const { name } = addon.metadata;
  const phase = manifests.phase(name);
  const { addons, flipping, state } = playMasked(manifests, () => true);
  const { rules, selectors = [], waitsFor, error = '', failedAt } = addons.get(name) ?? {};
  const restless = flipping.filter((rule) => rule.addon === name).map(({ rule }) => `"${rule}"`);
  if (restless.length > 0) {
    const why = `It never converges: ${restless.join(', ')} would switch on and off without end. See \`keelson rollout\`.`;
    throw new OperatorError('rules', phase as unknown as JsonMap, why);
  }
  if (failedAt === 'rules' || failedAt === 'dependencies') {
    throw new OperatorError(failedAt, (failedAt === 'rules' ? phase : addon) as unknown as JsonMap, error);
  }
  return { addon, rules, waitsFor, ...maskedMerge(manifests, addon, selectors, state) };
}

function describeLayer({ selector, value }: Layer): ExplainedLayer {
  return { layer: selector.name, priority: selector.priority ?? 0, addonValue: value.metadata.name };
}

/** The part of a leaf that a key chooses. A key that was deleted with its map is answered by what deleted it. */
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
    try {
      const { values, layers } = maskedMerge(manifests, addon, [selector]);
      return { values, first: layers[0]?.value };
    } catch (error) {
      // The operator does not render a layer that is off, so its faults harm nothing yet.
      if (error instanceof OperatorError) return { values: {}, first: error.object };
      throw error;
    }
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

function suggestKey(values: JsonMap, path: KeyPath): string {
  const mended: (string | number)[] = [];
  for (const [index, step] of path.entries()) {
    const holder = valueAt(values, mended);
    const keys = isMap(holder) ? Object.keys(holder) : [];
    const dotted = path.slice(index).join('.');
    if (keys.includes(dotted)) return `Did you mean ${formatPath([...mended, dotted])}?`;
    const next = valueAt(holder, [step]) === undefined ? nearest(String(step), keys) : step;
    if (next === undefined) {
      const choices = keys.length > 0 ? keys.map((key) => formatPath([...mended, key])) : [formatPath(mended)];
      return mended.length + keys.length === 0 ? 'It has no values.' : `Use one of: ${choices.join(', ')}.`;
    }
    mended.push(next);
  }
  return `Did you mean ${formatPath(mended)}?`;
}
