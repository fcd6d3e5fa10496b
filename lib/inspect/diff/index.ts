// What changes between two outputs, by cluster.
import { refOf } from '../../conditions/objects';
import { titleOf } from '../../kubernetes/kinds';
import { ownKind } from '../../operator/types';
import { hasMixedTypes, MIXED_TYPES } from '../../rbac/tke/controller-rules';
import { remember } from '../../values/collections';
import { compareText, type JsonMap } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import { identityKey } from '../identity';
import { isRoute, loginNames, replacedRoute, widenedAccess } from './access';
import { addonDiff, changesBetween, paired, statusOf, type Compare } from './changes';
import { addonDangers, changeDangers, removalDangers } from './destructive-changes';
import { contentOf } from './objects';
import { readSides, type Output, type Sides } from './read-output';
import type { AddonDiff, AddonItem, Change, ClusterDiff, Danger, Diff, ObjectItem, Placed, Side } from './types';

export function diff(beforeOutput: Output, afterOutput: Output): Diff {
  return diffSides(readSides(beforeOutput, afterOutput), changesBetween);
}

export function diffSides([before, after, formerName]: Sides, compare: Compare): Diff {
  const clusters = new Map<string, ClusterDiff>();
  const destructive: Diff['destructive'] = [];
  const record = (item: Placed, subject: string, dangers: readonly Danger[]): ClusterDiff => {
    const name = clusterOf(item);
    for (const { detail, ...danger } of dangers) {
      destructive.push({ cluster: name, subject, ...danger, ...(detail && { detail: maskMessage(detail) }) });
    }
    return remember(clusters, name, () => ({ name, addons: [], objects: [] }));
  };

  const reported = new Set<JsonMap>();
  const warnings: string[] = [];
  for (const [was, is] of pairedAddons(before, after)) {
    const found = addonDiff(was, is, compare);
    if (found.settings.length + found.values.length + found.offLayers.length === 0) continue;
    const item = (is ?? was) as AddonItem;
    const others = (): AddonItem[] => after.addons.filter((other) => clusterOf(other) === clusterOf(item));
    record(item, found.name, was ? addonDangers(was, is, others) : []).addons.push(found);
    for (const object of reportedWithAddon(found, was, is)) reported.add(object);
    const changesInstaller = was && is && was.installer !== is.installer && found.values.length > 0;
    if (changesInstaller) warnings.push(...offLayerWarnings(was, 'old'), ...offLayerWarnings(is, 'new'));
  }
  for (const { problem, uses = [] } of [...before.addons, ...after.addons]) {
    if (problem) for (const object of uses) reported.delete(object);
  }

  const logins = loginNames(before.objects.map(({ object }) => object));
  const routes = before.objects.filter(({ object }) => isRoute(object));
  const routesBefore = (item: ObjectItem): JsonMap[] =>
    routes.flatMap((each) => (clusterOf(each) === clusterOf(item) ? [each.object] : []));
  const switched = switchedTargets(before, after);
  for (const [was, is] of paired(before.objects, after.objects, keyOf)) {
    const item = (is ?? was) as ObjectItem;
    if ([was, is].every((side) => !side || reported.has(side.object))) continue;
    if (switched.has(item.target) && (item.foreign || ownKind(item.object))) continue;
    const edit = was && is && objectEdit(was, is, switched.has(item.target), compare);
    if (edit?.changes.length === 0) continue;
    const earlier = was?.object ?? replacedRoute(item.object, routesBefore(item)) ?? {};
    const dangers = [
      ...(edit?.dangers ?? []),
      ...(is ? widenedAccess(earlier, is.object, logins) : removalDangers(item)),
    ];
    const { kind, namespace, name } = refOf(item.object);
    const found = { kind, namespace, name, status: statusOf(was, is), changes: edit?.changes ?? [] };
    const title = titleOf({ kind, metadata: { namespace, name } });
    record(item, title, dangers).objects.push(found);
    if (is && hasMixedTypes(is.object)) warnings.push(`The new ${title} ${MIXED_TYPES.message}`);
  }

  const renamed = formerName && [...after.addons, ...after.objects].find(({ target }) => target !== '');
  if (renamed && !switched.has(renamed.target)) {
    const message = 'It is renamed, and so is the folder or the state from which it is deployed';
    record({ ...renamed, destination: '' }, `Target ${formerName}`, [{ kind: 'moved', message }]);
  }

  return {
    different: clusters.size > 0,
    clusters: [...clusters.values()].sort((a, b) => compareText(a.name, b.name)),
    destructive: destructive.sort((a, b) => compareText(a.cluster, b.cluster)),
    warnings: [...problems(before, 'old'), ...problems(after, 'new'), ...warnings].map(maskMessage),
  };
}

/** The operator's objects whose change is already reported under the addon, and must not be reported again. */
function reportedWithAddon({ values, offLayers }: AddonDiff, was?: AddonItem, is?: AddonItem): JsonMap[] {
  const uses = [was, is].flatMap((side) => side?.uses ?? []);
  if (was?.installer !== is?.installer)
    return [...uses, ...[was?.phase, is?.phase].filter((phase) => phase !== undefined)];
  return values.length + offLayers.length > 0 ? uses : [];
}

function objectEdit(
  was: ObjectItem,
  is: ObjectItem,
  switched: boolean,
  compare: Compare,
): { changes: Change[]; dangers: Danger[] } {
  const [a, b] = [contentOf(was, switched, is.object), contentOf(is, switched, was.object)];
  const changes = compare(a, b);
  if (was.protected !== is.protected && was.installer.protectsOutsideObject && !switched) {
    changes.push({ path: 'protected', before: was.protected, after: is.protected });
  }
  return { changes, dangers: changeDangers(was, is, a.real, b.real) };
}

export function pairedAddons(before: Side, after: Side): [AddonItem?, AddonItem?][] {
  return paired(before.addons, after.addons, (addon) => `${clusterOf(addon)}\0${addon.name}`);
}

export function clusterOf({ target, destination }: Placed): string {
  return destination ? `${target ? `${target}.` : ''}remote/${destination}` : target;
}

export function keyOf(item: ObjectItem): string {
  return `${clusterOf(item)}\0${identityKey(item.object)}`;
}

/** The targets whose output has another format on each side, such as manifests before and a Terraform stack after. */
function switchedTargets(before: Side, after: Side): Set<string> {
  const formats = ({ addons, objects }: Side): Map<string, string> =>
    new Map([...addons, ...objects].map(({ target, installer }) => [target, installer.format]));
  const [was, is] = [formats(before), formats(after)];
  return new Set([...was.keys()].filter((target) => is.has(target) && is.get(target) !== was.get(target)));
}

function pathOf(addon: AddonItem): string {
  return [clusterOf(addon), addon.name].filter(Boolean).join('/');
}

function problems({ addons }: Side, which: string): string[] {
  return addons.flatMap((addon) =>
    addon.problem ? [`The ${which} values of "${pathOf(addon)}" are not known. ${addon.problem}`] : [],
  );
}

/** Warns of layers that look off only because the operator's output, unlike other targets, has no state file. */
function offLayerWarnings(addon: AddonItem, which: string): string[] {
  const lack = `The ${which} values of "${pathOf(addon)}" lack the layer`;
  return Array.from(addon.whyOff ?? [], ([layer, why]) => `${lack} "${layer}", which may be on in the cluster. ${why}`);
}
