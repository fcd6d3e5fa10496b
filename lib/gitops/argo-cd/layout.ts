import type { Plan } from '../../core/fleet/plan';
import { isKept, type ReleaseUnit, type Unit } from '../../core/model/units';
import { isDeferred } from '../../core/tokens/deferred';
import { titleOf, type KubeObject } from '../../kubernetes/kinds';
import { needsServerSideApply, sizeViolations } from '../../kubernetes/sizes';
import { distinctBy } from '../../values/collections';
import { getPath } from '../../values/json';
import { externalSecret, missingSecret } from '../external-secret';
import { fileFor, sortedFiles } from '../output/file-names';
import type { ManifestFile } from '../output/files';
import { isArgoCdNamespace } from './outlines';
import { isRemoteObject, objectApplication, objectFolder, hookHostsOf } from './remote';
import type { RemoteSettings, RemoteUnit } from './remote';
import { retiredBatches } from './retired-batches';
import { schedule } from './schedule';
import type { GitOpsTargetProps } from './target-props';
import { earliestWave, withSyncAnnotations, type Handling } from './waves';

/** Gives every object of a plan its sync wave and its file. */
export function layOut(
  plan: Plan,
  hubFolder: string,
  settings: GitOpsTargetProps,
  install: (unit: ReleaseUnit) => KubeObject[],
): ManifestFile[] {
  const { slotOf, last, apart } = schedule(plan.units, hubFolder);
  for (const { construct, release } of apart) {
    plan.report(construct, {
      message: `it shares the Application of ${release.syncsWith?.node.path}, and something has to be deployed between the two.`,
      fix: 'Remove `syncsWith`, or the dependency on what lies between them.',
    });
  }
  const placed: ManifestFile[] = [];
  const remote = new Map<RemoteUnit, KubeObject>();
  for (const unit of plan.units) {
    for (const object of unit.type === 'release' ? install(unit) : plainObjects(unit, plan, settings)) {
      if (isRemoteObject(unit)) remote.set(unit, object);
      else
        placed.push(
          fileFor(withSyncAnnotations(object, slotOf(unit), handlingOf(unit, object, plan)), hubFolder, unit),
        );
    }
  }

  const delivery = remoteSettings(remote, plan, hubFolder, settings);
  if (delivery) {
    const { prune, enabled } = settings.syncPolicy?.automated ?? {};
    const prunes = !settings.syncPolicy || (prune === true && enabled !== false);
    const hostOf = hookHostsOf(remote, plan.report);
    for (const [unit, object] of remote) {
      const host = hostOf.get(unit) ?? object;
      const annotated = withSyncAnnotations(object, { wave: earliestWave(object) }, handlingOf(unit, object, plan));
      placed.push(fileFor(annotated, objectFolder(hubFolder, unit.destination, host), unit));
      if (host !== object) continue;
      const application = objectApplication(object, unit.destination, delivery);
      placed.push(fileFor(withSyncAnnotations(application, slotOf(unit), { keep: !prunes }), hubFolder, unit));
    }
    for (const [application, unit] of settings.retireBatches === false ? [] : retiredBatches(remote.keys(), delivery))
      placed.push(fileFor(withSyncAnnotations(application, last, {}), hubFolder, unit));
  }
  return sortedFiles(placed, plan);
}

/** Below this rough size, an object is far from every limit, and is not measured. */
const SMALL = 80_000;

/** Also reports an addon that is too large to be stored. Synthesis has judged the plain objects already. */
function handlingOf(unit: Unit, object: KubeObject, { report }: Plan): Handling {
  const keep = isKept(unit);
  if (roughSizeOf(unit) < SMALL && !getPath(object.spec, 'sources')) return { keep };
  const json = JSON.stringify(object);
  for (const violation of unit.type === 'release' ? sizeViolations(JSON.parse(json) as object) : []) {
    const { check, problem, fix } = violation;
    report(unit.construct, { check, message: `its ${object.kind} ${problem}.`, fix });
  }
  return { keep, isLarge: needsServerSideApply(json) };
}

function roughSizeOf(unit: Unit): number {
  if (unit.type !== 'release') return unit.type === 'object' ? (unit.roughSize ?? Infinity) : Infinity;
  if (unit.release.patches) return Infinity;
  return unit.release.layers.reduce(
    (sum, { content }) => sum + (content.template?.length ?? content.roughSize ?? 0),
    0,
  );
}

/** The settings for delivering remote objects. Returns `undefined` if there are none, or after reporting an error. */
function remoteSettings(
  remote: ReadonlyMap<RemoteUnit, KubeObject>,
  plan: Plan,
  hubFolder: string,
  settings: GitOpsTargetProps,
): RemoteSettings | undefined {
  const { repository } = settings;
  if (remote.size === 0) return undefined;
  if (repository && !isDeferred(repository.url) && !isDeferred(repository.revision))
    return { ...settings, repository, hubFolder };
  for (const [{ construct, destination }, object] of distinctBy([...remote], ([unit]) => unit.destination)) {
    plan.report(construct, {
      message: `${titleOf(object)} is for the remote cluster "${destination}", and Argo CD can take it there only from Git.`,
      fix: 'Give the target `repository: { url, path }`, as plain text: where the output folder is committed.',
    });
  }
  return undefined;
}

function plainObjects(unit: Exclude<Unit, ReleaseUnit>, plan: Plan, settings: GitOpsTargetProps): KubeObject[] {
  if (unit.type === 'object') return isArgoCdNamespace(unit, settings) ? [] : [unit.object];
  const external = externalSecret(unit, settings.secretStore);
  if (external) return [external];
  plan.report(unit.construct, missingSecret(unit));
  return [];
}
