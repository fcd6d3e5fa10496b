// Checks each addon's values against its locked chart, and traces each finding to the layer that set the value.
import { relative } from 'node:path';
import { harmlessTest, valuesProblems, type ValuesProblem } from '../../charts/check-values';
import type { ValuesFacts } from '../../charts/facts';
import { excludesKubernetes } from '../../charts/kube-version';
import { settingsIn } from '../../charts/settings/overrides';
import { addsValues, setsValueAt, skipsSchema } from '../../charts/settings/values';
import { formatPath, textAt, valueAt, type JsonMap, type TreeMap } from '../../values/json';
import { byPriority, mergePatch } from '../../values/merge';
import type { Plan } from '../fleet/plan';
import type { Draft } from '../model/draft';
import type { Layer, Release } from '../model/release';
import type { ReleaseUnit } from '../model/units';
import type { Report } from '../validation/findings';

export function checkValues(draft: Draft, plan: Plan): void {
  for (const unit of plan.fleet.releases) {
    const { construct, release } = unit;
    const facts = release.locked?.values;
    // A built-in service may have refused the same values, with a better message.
    if (!facts || (draft.hasError(construct.node.scope) && construct.node.scope !== draft.target)) continue;
    const report: Report = (problem) => draft.report(construct, problem);
    if (facts.unchecked ?? facts.kubeVersion) checkChart(facts, release, draft, report);
    if (!isRightAsWritten(release)) checkLayers(facts, unit, plan, report);
  }
}

/** Most addons of a fleet have only layers that are right as they are written, and then nothing is merged. */
function isRightAsWritten({ layers, locked }: Release): boolean {
  if (!locked?.values || layers.length === 0 || layers.some(isComputed)) return false;
  return layers.map(({ content }) => content.tree).every(harmlessTest(locked.values));
}

function isComputed({ content, select }: Layer): boolean {
  return content.template !== undefined || content.placeholders.length > 0 || select !== undefined;
}

function settingsOf({ patches }: Release): JsonMap {
  return patches ? settingsIn(patches.reduce(mergePatch, {}) as JsonMap) : {};
}

function checkChart(facts: ValuesFacts, release: Release, { target }: Draft, report: Report): void {
  const { kubeVersion, unchecked } = facts;
  const kubernetesVersion = textAt(settingsOf(release), 'helm', 'kubeVersion') || target._settings.kubernetesVersion;
  unchecked?.forEach((why) =>
    report({
      check: 'chart-lock',
      severity: 'warning',
      message: `the values of ${titleOf(facts)} are not fully checked: ${why}.`,
      fix: 'Read what they render with `keelson template`.',
    }),
  );
  if (kubeVersion === undefined || !excludesKubernetes(kubeVersion, kubernetesVersion)) return;
  const cluster = kubernetesVersion ? `the target has ${kubernetesVersion}` : 'keelson supports only 1.28 and later';
  report({
    check: 'kube-version',
    message: `${titleOf(facts)} needs Kubernetes ${kubeVersion}, and ${cluster}.`,
    fix: "Choose another version of the chart, or correct the target's `kubernetesVersion`.",
  });
}

/** Checks the layers that are on, and then the same with each other layer switched on. */
function checkLayers(facts: ValuesFacts, unit: ReleaseUnit, plan: Plan, report: Report): void {
  const { layers } = unit.release;
  const active = byPriority(plan.activeLayersOf(unit));
  const evaluated = plan.layersOf(unit);
  // A layer gives nothing if it reads what the state file lacks. What its author wrote can still be checked.
  const trees = evaluated.map((tree, index) => (isEmpty(tree) ? (active[index] as Layer).content.tree : tree));
  const found = valuesProblems(facts, trees);
  if (found.length === 0 && active.length === layers.length) return;

  const treeOf = (layer: Layer): TreeMap => trees[active.indexOf(layer)] ?? layer.content.tree;
  const isUnread = (layer: Layer): boolean =>
    (layer.content.template !== undefined || layer.select !== undefined) && isEmpty(treeOf(layer));
  const settings = settingsOf(unit.release);
  const seen = new Set<string>();
  const reportNew = (problems: readonly ValuesProblem[], stack: readonly Layer[], off?: Layer): void => {
    for (const { check, severity, path, problem, fix } of problems) {
      const layer = stack.findLast((each) => path.length > 0 && valueAt(treeOf(each) as JsonMap, path) !== undefined);
      const message = `${layer ? `${describeLayer(layer)}: ` : ''}${titleOf(facts)} ${problem}`;
      // A value that is missing may come from a layer that cannot be read here, or from an override.
      if (seen.has(message) || (!layer && (stack.some(isUnread) || addsValues(settings)))) continue;
      if (setsValueAt(settings, formatPath(path))) continue;
      // The check `dotted-key` says more about such a key.
      if (severity === 'warning' && path.length === 1 && /^\w+(\.\w+)+$/.test(String(path[0]))) continue;
      seen.add(message);
      const when = off ? `, once layer "${off.name}" is on` : '';
      const isTaken = off || (check !== 'value-type' && skipsSchema(settings));
      report({ check, severity: isTaken ? 'warning' : severity, message: `${message}${when}.`, fix });
    }
  };
  reportNew(found, active);
  for (const off of layers.filter((layer) => !active.includes(layer))) {
    const stack = byPriority([...active, off]);
    reportNew(valuesProblems(facts, stack.map(treeOf)), stack, off);
  }
}

function isEmpty(tree: TreeMap): boolean {
  for (const key in tree) if (Object.hasOwn(tree, key)) return false;
  return true;
}

function describeLayer({ name, content: { origin } }: Layer): string {
  const place = origin && ` (${relative('.', origin.file)}${origin.line === undefined ? '' : `:${origin.line}`})`;
  return `layer "${name}"${place ?? ''}`;
}

function titleOf({ name, version }: ValuesFacts): string {
  return `the chart ${name} ${version}`;
}
