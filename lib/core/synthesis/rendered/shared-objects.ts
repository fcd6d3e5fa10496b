// Finds objects that have two owners: two charts, or a chart and the model.
import { identityOf, isClusterScoped, isCrd, isKind } from '../../../kubernetes/kinds';
import { isHook } from '../../../kubernetes/readiness/argo-cd';
import { isInCrdsFolder } from '../../../kubernetes/readiness/helm';
import { append } from '../../../values/collections';
import { same } from '../../../values/json';
import { isUnknown } from '../../../values/unknown';
import type { Draft } from '../../model/draft';
import type { TargetProfile } from '../../model/profile';
import type { ChartObject } from '../../model/renderings';
import type { ObjectUnit, SecretUnit, Unit } from '../../model/units';
import { isPatch } from '../validate-objects';
import { crdsAmong, kindOfCrd, titleWithSource } from './load';
import type { Timing } from './timing';

type Owner = ChartObject | ObjectUnit | SecretUnit;
type Verdict = readonly [severity: 'error' | 'warning', outcome: string];

const MAX_LISTED = 5;

const unitOf = (owner: Owner): Unit => (owner.type === 'rendered' ? owner.addon : owner);

/** @param rendered The objects of all charts in one cluster. */
export function checkSharedObjects(draft: Draft, rendered: readonly ChartObject[], timing: Timing): void {
  const profile = draft.target._profile;
  const cluster = rendered[0]?.addon.destination;
  const plain = draft.units.flatMap((unit) => (unit.type !== 'release' && unit.destination === cluster ? unit : []));
  // A cdk8s Chart gives its namespace to a cluster-scoped custom resource too.
  const clusterCrds = crdsAmong([...plain, ...rendered]).filter(({ object }) => isOfClusterKind(object.spec));
  const clusterKinds = new Set(clusterCrds.map(({ object }) => kindOfCrd(object)));
  const owners = new Map<string, Owner[]>();
  for (const unit of plain) {
    const { object } = unit;
    const isGlobal = isClusterScoped(object) || clusterKinds.has(`${object.kind}.${object.apiVersion.split('/')[0]}`);
    append(owners, identityOf(isGlobal ? { ...object, metadata: { name: object.metadata.name } } : object), unit);
  }

  // Two releases of one chart may share dozens of objects, so each pair of owners gets one finding.
  const clashes = new Map<string, { own: ChartObject; other: Owner; verdict: Verdict }[]>();
  for (const own of rendered) {
    const identity = identityOf(own.object);
    if (isUnknown(identity) || !own.object.kind || 'generateName' in own.object.metadata) continue;
    for (const other of owners.get(identity) ?? []) {
      const verdict = verdictOn(own, other, profile, timing);
      if (!verdict) continue;
      append(clashes, JSON.stringify([pathOf(own), pathOf(other), verdict]), { own, other, verdict });
      break;
    }
    append(owners, identity, own);
  }
  for (const all of clashes.values()) {
    const [{ own, other, verdict }] = all as [(typeof all)[number]];
    const titles = all.slice(0, MAX_LISTED).map((clash) => titleWithSource(clash.own));
    const objects = `${titles.join(', ')}${all.length > MAX_LISTED ? ` and ${all.length - MAX_LISTED} more` : ''}`;
    const rival = other.type === 'rendered' ? `the chart of ${pathOf(other)} does` : `${pathOf(other)} does`;
    // A setting that the rendering could not follow may switch the object off.
    const isUnsure = [own, other].some(
      (each) => each.type === 'rendered' && draft.renderedCharts.get(each.addon)?.ignored,
    );
    draft.report(own.addon.construct, {
      check: 'shared-object',
      severity: isUnsure ? 'warning' : verdict[0],
      message: `its chart defines ${objects}${unitOf(other) === own.addon ? ' twice' : `, and ${rival} too`}. ${verdict[1]}.`,
      fix:
        other.type === 'object' && isKind(other.object, '', 'Namespace')
          ? "Switch it off in the addon's values, or list the namespace in the target's `existingNamespaces`."
          : "Leave one owner: switch the object off or rename it in an addon's values, or remove the other one.",
    });
  }
}

function isOfClusterKind(spec: unknown): boolean {
  return (spec as { scope?: unknown } | undefined)?.scope === 'Cluster';
}

function pathOf(owner: Owner): string {
  return unitOf(owner).construct.node.path;
}

function verdictOn(own: ChartObject, other: Owner, profile: TargetProfile, timing: Timing): Verdict | undefined {
  const { installsReleases, upgradesCrds, takesSyncOptions, takesOver } = profile;
  const pair = [own, other];
  const isSameChart = unitOf(other) === own.addon;
  if (other.type !== 'rendered' && (!timing.placementOf(other) || (takesSyncOptions && isPatch(other.object))))
    return undefined;

  const hooks = pair.filter(({ object }) => isHook(object)).length;
  if (hooks === 2 || (hooks === 1 && isSameChart)) return undefined;
  if (hooks === 1) return ['warning', 'One of them is a hook, which replaces the object whenever it runs'];

  const isEqual = isCrd(own.object) && same(own.object.spec, other.object.spec);
  // Helm creates what is in `crds/` only if it is missing, and does not mark it as its own.
  const [lenient, ...alsoLenient] = pair.filter((each) => each.type === 'rendered' && isInCrdsFolder(each.source));
  if (lenient && !upgradesCrds) {
    const strict = pair.find((each) => each !== lenient) as Owner;
    const when = isSameChart ? 'before' : timing.of(unitOf(lenient), unitOf(strict));
    if (alsoLenient.length > 0 || when === 'after')
      return isEqual ? undefined : ['warning', 'They differ, and the cluster keeps the one that is installed first'];
    const isSure = when === 'before' && strict.type === 'rendered';
    return [isSure ? 'error' : 'warning', 'Once Helm has created the one in `crds/`, it refuses the other'];
  }
  if (isSameChart && !(lenient && installsReleases))
    return installsReleases ? ['error', 'Helm cannot create it twice'] : ['warning', 'The last one wins'];
  if (other.type !== 'rendered' && other.adopt) return ['warning', 'Each overwrites what the other has written'];
  // An implied namespace is only created if it is missing.
  if (installsReleases && takesOver && other.type === 'object' && other.implied) return undefined;
  if (!takesOver && other.type === 'object' && other.implied && timing.of(other, own.addon) !== 'before')
    return ['warning', 'Helm refuses it if the other one is first'];
  if (!takesOver) return ['error', 'Helm refuses an object that exists and belongs to another release'];
  // Argo CD does not mark a CRD as an Application's own, so two equal ones are both in sync.
  if (isEqual) return ['warning', 'Once an upgrade makes them differ, each overwrites the other'];
  return ['error', 'Each sync takes the object from its other owner, so they are never both in sync'];
}
