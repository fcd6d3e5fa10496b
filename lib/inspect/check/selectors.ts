// Finds AddonValues that no selector matches, and selectors that match no AddonValue.
import { labelKey } from '../../operator/selectors';
import { LABEL_PREFIX, type Labels } from '../../operator/types';
import { append } from '../../values/collections';
import { getKey, listAt, mapAt, without, type JsonMap } from '../../values/json';
import { nearest } from '../../values/suggest';
import { finding, inside, type CheckFinding } from './finding';
import type { CheckedFleet, SelectorUse } from './fleet';

/** Keeps the search for a near miss linear where very many selectors share their labels. */
const MAX_CANDIDATES = 50;

export function checkSelectors(fleet: CheckedFleet): CheckFinding[] {
  const owners = new Set([...fleet.addons.keys(), ...fleet.phases.keys()]);
  const uses = [...owners].flatMap((name) => fleet.selectorsOf(name));
  const selected = new Set(uses.map(({ selector }) => labelKey(selector.matchLabels)));
  const offered = new Set(fleet.input.target?.selects.map(labelKey));
  for (const value of fleet.values.values()) offered.add(labelKey(value.metadata.labels));
  for (const object of fleet.malformed.values()) {
    if (object.kind === 'AddonValue') offered.add(labelKey(mapAt(object, 'metadata', 'labels') as Labels));
    for (const labels of matchLabelsOf(object)) selected.add(labelKey(labels));
  }
  const empty = new Set(uses.filter(({ selector }) => !offered.has(labelKey(selector.matchLabels))));
  const nearMiss = nearMissFinder([...empty, ...uses.filter((use) => !empty.has(use))]);
  const hints = new Map<SelectorUse, string>();

  const findings = [...fleet.values].flatMap(([name, object]) => {
    const labels = object.metadata.labels ?? {};
    if (selected.has(labelKey(labels))) return [];
    const at = { object, path: ['metadata', 'labels'] };
    const message = 'No selector matches it, so its values go nowhere.';
    const miss = nearMiss(labels);
    if (!miss) {
      const fix = `Give it exactly the ${LABEL_PREFIX} labels of a selector, unless its Addon is made elsewhere.`;
      return finding('unselected-value', at, message, fix);
    }
    const { use, difference } = miss;
    hints.set(use, ` AddonValue "${name}" comes close, but ${difference}.`);
    return finding(
      'unselected-value',
      { ...at, other: use.object as JsonMap },
      `${message} The selector "${use.selector.name}" of "${use.addon}" comes close, but the value ${difference}.`,
      `Make the ${LABEL_PREFIX} labels of the two exactly equal.`,
    );
  });

  for (const use of uses) {
    const { name, matchLabels } = use.selector;
    if (empty.has(use)) {
      const message = `The selector "${name}" matches no AddonValue.${hints.get(use) ?? ''}`;
      const fix = `Add one with exactly its ${LABEL_PREFIX} labels, unless that is made elsewhere.`;
      findings.push(finding('empty-selector', use, message, fix));
    }
    for (const key of Object.keys(matchLabels).filter((each) => !each.startsWith(LABEL_PREFIX))) {
      const message = `The operator ignores the label "${key}" of the selector "${name}".`;
      const fix = `Start it with ${LABEL_PREFIX}, here and on the values, or remove it.`;
      findings.push(finding('ignored-label', inside(use, 'matchLabels', key), message, fix));
    }
  }
  return findings;
}

function matchLabelsOf(malformed: JsonMap): Labels[] {
  const ofRules = listAt(malformed, 'spec', 'rules').map((rule) => mapAt(rule, 'selector'));
  const selectors = [...listAt(malformed, 'spec', 'valuesSelectors'), ...ofRules];
  return selectors.map((selector) => mapAt(selector, 'matchLabels') as Labels);
}

function counted(labels: Labels): string[] {
  return Object.keys(labels).filter((key) => key.startsWith(LABEL_PREFIX));
}

/** Index keys for the labels, and for the labels with each one left out. Sets that differ by one label share a key. */
function neighbourhood(labels: Labels): string[] {
  return [labels, ...counted(labels).map((key) => without(labels, key) as Labels)].map(labelKey);
}

interface Miss {
  readonly use: SelectorUse;
  /** Completes "the value". */
  readonly difference: string;
}

/** Among equally close selectors, the earlier one is taken. */
function nearMissFinder(uses: readonly SelectorUse[]): (labels: Labels) => Miss | undefined {
  let index: Map<string, SelectorUse[]> | undefined;
  return (labels) => {
    if (!index) {
      index = new Map();
      for (const use of uses) for (const key of neighbourhood(use.selector.matchLabels)) append(index, key, use);
    }
    const candidates = neighbourhood(labels).flatMap((key) => index?.get(key)?.slice(0, MAX_CANDIDATES) ?? []);
    for (const compare of [misspelt, unequal]) {
      for (const use of candidates) {
        const difference = compare(labels, use.selector.matchLabels);
        if (difference) return { use, difference };
      }
    }
    return undefined;
  };
}

function lacking(labels: Labels, wanted: Labels): string | undefined {
  return counted(wanted).find((key) => getKey(labels, key) !== wanted[key]);
}

function misspelt(labels: Labels, wanted: Labels): string | undefined {
  const key = lacking(labels, wanted);
  if (key === undefined) return undefined;
  const bare = (name: string): string => name.slice(name.indexOf('/') + 1);
  const alike = (a = '', b = ''): boolean => nearest(a, [b]) !== undefined;
  const written = Object.keys(labels).find((each) =>
    each === key
      ? alike(labels[key], wanted[key])
      : !Object.hasOwn(wanted, each) && labels[each] === wanted[key] && alike(bare(each), bare(key)),
  );
  return written && `has "${written}: ${labels[written]}" in place of "${key}: ${wanted[key]}"`;
}

function unequal(labels: Labels, wanted: Labels): string | undefined {
  const [missing, extra] = [lacking(labels, wanted), lacking(wanted, labels)];
  if (counted(labels).length === 0 || (missing && extra)) return undefined;
  return extra ? `has the extra label "${extra}"` : `lacks the label "${missing}: ${wanted[missing ?? '']}"`;
}
