// The input of `template` and `images`: everything that the clusters get, with each chart rendered.
import { posix } from 'node:path';
import { LOCK_FILE, nameOf, refKey, type Lock } from '../../charts/lock-file';
import { hasStandIns } from '../../charts/settings';
import type { Installation, Rendering } from '../../charts/rendering';
import type { TargetDump } from '../../core/model/dump-format';
import { isRelease, outputDeliveries, targetDeliveries } from '../../inspect/charts/deliveries';
import type { Delivery, ObjectDelivery, Place, ReleaseDelivery } from '../../inspect/charts/deliveries';
import type { Output } from '../../inspect/diff/read-output';
import { KUBERNETES_VERSION } from '../../kubernetes/versions';
import { IN_CLUSTER } from '../../operator/application';
import { suggest } from '../../values/suggest';
import { inspectTargets, type AppOptions } from '../app';
import { CliError } from '../errors';
import { usesApp } from '../input';
import { checkOption } from '../options';
import { complain } from '../output';
import { readOutput } from '../read-output';
import { readLock } from './lock';
import { lockedCrds } from './locked-crds';
import { renderAll } from './render';
import { localPath } from './sources';
import { chartStore } from './store';

export interface ContentOptions extends AppOptions {
  readonly addon?: string;
  readonly kubernetesVersion?: string;
}

export interface Contents {
  /** In deployment order. */
  readonly parts: readonly (
    ObjectDelivery | (Place & { readonly installation: Installation; readonly rendering: Rendering })
  )[];
  readonly failures: readonly (Place & { readonly message: string })[];
}

/** It has told the user of each failure, and of whatever makes a rendering differ from the installer's. */
export function clusterContents(paths: readonly string[], options: ContentOptions): Promise<Contents> {
  const lock = readLock();
  return contentsOf(chosen(readDeliveries(paths, options, lock), options.addon), lock, { isOutput: paths.length > 0 });
}

/** The same for one of a target's clusters, with the fields that differ at every rendering. */
export function targetContents(target: TargetDump, cluster: string): Promise<Contents> {
  const deliveries = targetDeliveries(target).filter((each) => each.cluster === cluster);
  return contentsOf(deliveries, readLock(), { findUnstable: true });
}

async function contentsOf(
  deliveries: readonly Delivery[],
  lock: Lock | undefined,
  { isOutput, findUnstable }: { isOutput?: boolean; findUnstable?: boolean },
): Promise<Contents> {
  const releases = deliveries.filter(isRelease).filter(({ problem }) => problem === undefined);
  // With a lock file, the app itself warns of a chart that the file lacks.
  if (!lock || isOutput) warnOfUnlocked(releases, lock);
  const installations = releases.map(({ installation }) => installation);
  const rendered = await renderAll(installations, chartStore(lock), { parseOnUse: true, findUnstable });
  const renderings = new Map(releases.map((release, index) => [release, rendered[index]]));

  const failures: Contents['failures'][number][] = [];
  const parts = deliveries.flatMap((delivery): Contents['parts'] => {
    if (!isRelease(delivery)) return [delivery];
    const { target, cluster, addon, installation, problem } = delivery;
    const rendering = renderings.get(delivery);
    if (rendering && rendering.failure === undefined) {
      for (const caveat of caveatsOf(delivery, rendering)) complain('warning', `${titleOf(delivery)}: ${caveat}`);
      return [{ target, cluster, addon, installation, rendering }];
    }
    const chart = `${nameOf(installation.chart)} ${installation.chart.version}`;
    const message = rendering
      ? `the chart ${chart} does not render: ${rendering.failure}`
      : `its values cannot be read. ${problem}`;
    complain('error', `${titleOf(delivery)}: ${message.replaceAll('\n', '\n  ')}`);
    failures.push({ target, cluster, addon, message });
    return [];
  });
  return { parts, failures };
}

/** Such as `prod`, or `prod/eu-1` for a remote cluster. It is empty for the only cluster of an output. */
export function clusterTitle({ target, cluster }: Place): string {
  return [target, cluster === IN_CLUSTER || cluster === target ? '' : cluster].filter(Boolean).join('/');
}

function titleOf(place: Place): string {
  return [clusterTitle(place), place.addon].filter(Boolean).join('/');
}

function readDeliveries(paths: readonly string[], options: ContentOptions, lock: Lock | undefined): Delivery[] {
  const { kubernetesVersion } = options;
  checkOption('--kubernetes-version', kubernetesVersion, KUBERNETES_VERSION);
  if (!usesApp(paths, options))
    return outputDeliveries(readOutputs(paths), { kubernetesVersion, crdsOf: lockedCrds(lock) });
  if (kubernetesVersion === undefined) return inspectTargets(options).flatMap(targetDeliveries);
  throw new CliError("--kubernetes-version is for paths.\n  In an app, set the target's `kubernetesVersion`.");
}

/** Each file keeps the path that it was found under, so that two targets' folders stay two targets. */
function readOutputs(paths: readonly string[]): Output {
  const outputs = [...new Set(paths)].map((root) => ({ root: paths.length > 1 ? root : '', ...readOutput(root) }));
  return {
    manifests: outputs.flatMap(({ root, manifests }) =>
      manifests.map(({ object, path }) => ({ object, path: posix.join(root, path) })),
    ),
    stacks: outputs.flatMap(({ stacks }) => stacks),
  };
}

function chosen(deliveries: readonly Delivery[], wanted: string | undefined): readonly Delivery[] {
  if (wanted === undefined) return deliveries;
  const named = deliveries.filter(({ addon }) => addon === wanted);
  if (named.length > 0) return named;
  const names = [...new Set(deliveries.flatMap(({ addon }) => addon ?? []))];
  throw new CliError(`There is no addon "${wanted}". ${suggest(wanted, names)}`);
}

function warnOfUnlocked(releases: readonly ReleaseDelivery[], lock: Lock | undefined): void {
  const locked = new Set(lock?.charts.map(refKey));
  const charts = releases
    .map(({ installation }) => installation.chart)
    .filter((chart) => !locked.has(refKey(chart)) && localPath(chart) === undefined);
  const names = [...new Set(charts.map((chart) => `${nameOf(chart)} ${chart.version}`))];
  if (names.length === 0) return;
  const which = lock ? `${LOCK_FILE} lacks ${names.join(', ')}, so these` : `There is no ${LOCK_FILE} here, so the`;
  complain(
    'warning',
    `${which} charts are not locked: nothing verifies them, and no chart is told of their CRDs.\n  Run \`keelson lock\` in the app's folder.`,
  );
}

function caveatsOf({ installation }: ReleaseDelivery, { assumes, unknowable }: Rendering): string[] {
  if (unknowable) return [`it is left out, because ${unknowable}.`];
  const { ignored = [] } = installation;
  return [
    ...ignored.map((setting) => `it is rendered without its \`${setting}\`, so the cluster may get something else.`),
    ...(assumes ? [`it renders only if the cluster serves ${assumes.join(', ')}, which is assumed here.`] : []),
    ...(hasStandIns(installation)
      ? ['it is rendered with stand-ins for the values that are known only at deployment.']
      : []),
  ];
}
