// The Kustomization and the folder of each stage.
//
// A Kustomization prunes an object that leaves it, even for a later one, and any new dependency can move an object so. That
// is why only the last stage of a lane prunes. It includes the folders of all the others, and they label their objects
// as its own, so that they apply exactly the same.
import { posix } from 'node:path';
import { LOCAL } from '../../core/model/units';
import { OWNER } from '../../kubernetes/flux';
import type { KubeObject } from '../../kubernetes/kinds';
import { slug } from '../../kubernetes/names';
import { readinessOf } from '../../kubernetes/readiness/table';
import { isEncrypted, staysEncrypted } from '../../kubernetes/sops';
import { distinctBy, unlessEmpty } from '../../values/collections';
import { compareText } from '../../values/json';
import { toYaml } from '../../values/yaml/writer';
import { clusterFolder, HEADER, stagesFolder, type ChartFolder } from '../output/files';
import { fluxObject, INTERVAL, kubeConfigFor, RETRY_INTERVAL } from './objects';
import type { Applied, Lane, Stage } from './schedule';
import { usesVariables } from './secrets';
import { fluxNamespaceOf, ownSource, type FluxTargetProps } from './target-props';

// Without it, Flux takes a custom resource that has no status yet for ready.
const IS_READY = "status.conditions.exists(each, each.type == 'Ready' && each.status == 'True')";

const isLast = (stage: Stage): boolean => stage === stage.lane.stages.at(-1);

/** Flux may read a new commit with a Kustomization's old `path`. So the one that prunes always has the same folder. */
export function titleOfStage(stage: Stage): string {
  return isLast(stage) ? 'final' : `stage-${stage.lane.stages.indexOf(stage) + 1}`;
}

/** If this changed, the objects that leave the model in the same commit would not be pruned. */
export function laneName({ destination, isRemote }: Lane, hubFolder: string): string {
  const own = `keelson-${slug(hubFolder, 17)}`;
  return destination === LOCAL ? own : `${own}.${slug(destination, 18)}.${isRemote ? 'objects' : 'addons'}`;
}

function stageName(stage: Stage, hubFolder: string): string {
  return `${laneName(stage.lane, hubFolder)}${isLast(stage) ? '' : `.${titleOfStage(stage)}`}`;
}

export function folderOf(stage: Stage, hubFolder: string): string {
  const { destination, isRemote } = stage.lane;
  if (isRemote) return `${clusterFolder(hubFolder, destination)}/${titleOfStage(stage)}`;
  return `${stagesFolder(hubFolder)}/${destination === LOCAL ? '' : `${slug(destination)}.`}${titleOfStage(stage)}`;
}

/** @param fileNames Those of the stage's own objects. */
export function kustomizationFile(stage: Stage, hubFolder: string, fileNames: readonly string[]): ChartFolder {
  const { stages, destination } = stage.lane;
  const others = isLast(stage) ? stages.slice(0, -1) : [];
  const resources = [...others.map((other) => `../${posix.basename(folderOf(other, hubFolder))}`), ...fileNames];
  const text = HEADER + toYaml({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources });
  return { path: folderOf(stage, hubFolder), destination, files: new Map([['kustomization.yaml', text]]) };
}

export function stageObject(stage: Stage, applied: Applied, hubFolder: string, settings: FluxTargetProps): KubeObject {
  const { lane } = stage;
  const { repository, sopsSecret, substituteFrom } = settings;
  const previous = lane.stages[lane.stages.indexOf(stage) - 1];
  const earlier = [...(previous ? [previous] : []), ...stage.after].map((other) => stageName(other, hubFolder));
  const units = (isLast(stage) ? lane.stages : [stage]).flatMap((each) => each.units);
  const decrypts = units.some(
    (unit) => unit.type === 'object' && isEncrypted(unit.object) && !staysEncrypted(unit.object),
  );
  const checked = [...stage.checked].flatMap((unit) => applied(unit) ?? []);
  const sorted = <T>(items: T[]): T[] | undefined =>
    unlessEmpty(distinctBy(items, JSON.stringify).sort((a, b) => compareText(JSON.stringify(a), JSON.stringify(b))));
  const withCondition = checked.filter((object) => readinessOf(object)?.flux);
  return fluxObject(
    'Kustomization',
    { name: stageName(stage, hubFolder), namespace: fluxNamespaceOf(settings) },
    {
      interval: INTERVAL,
      retryInterval: RETRY_INTERVAL,
      timeout: '5m',
      sourceRef: ownSource(settings),
      path: `./${posix.join(repository.path, folderOf(stage, hubFolder))}`,
      kubeConfig: lane.isRemote ? kubeConfigFor(lane.destination) : undefined,
      dependsOn: sorted(earlier.map((name) => ({ name }))),
      prune: isLast(stage),
      // Renaming the target replaces this Kustomization, and must delete nothing.
      ...(isLast(stage)
        ? { deletionPolicy: 'Orphan' }
        : { commonMetadata: { labels: { [OWNER]: laneName(lane, hubFolder) } } }),
      decryption: decrypts ? { provider: 'sops', secretRef: sopsSecret && { name: sopsSecret } } : undefined,
      postBuild: substituteFrom && units.some(usesVariables) ? { substituteFrom } : undefined,
      healthChecks: sorted(
        checked.map(({ apiVersion, kind, metadata: { name, namespace } }) => ({ apiVersion, kind, name, namespace })),
      ),
      healthCheckExprs: sorted(withCondition.map(({ apiVersion, kind }) => ({ apiVersion, kind, current: IS_READY }))),
    },
  );
}
