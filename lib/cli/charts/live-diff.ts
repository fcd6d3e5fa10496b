// Compares one target of the app with its cluster. It changes nothing there.
import { posix } from 'node:path';
import { refKey, refOf } from '../../conditions/objects';
import type { TargetDump } from '../../core/model/dump-format';
import { clusterFolder, FILE_NAME, stagesFolder } from '../../gitops/output/files';
import { liveDiff, toApply, type LiveObject } from '../../inspect/diff/live';
import type { Diff } from '../../inspect/diff/types';
import { IN_CLUSTER } from '../../operator/application';
import { mapAt, textAt, without, type JsonMap } from '../../values/json';
import { suggest } from '../../values/suggest';
import { isUnknown } from '../../values/unknown';
import { inspectTargets, onlyTarget, projectCommand, type AppOptions } from '../app';
import { synthesizeApp } from '../checkout/app-output';
import { CliError, EXIT } from '../errors';
import { Kubectl } from '../kubectl';
import { parseManifests } from '../manifests';
import { numberOption } from '../options';
import { targetContents } from './cluster-contents';

export interface LiveOptions extends AppOptions {
  readonly cluster?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly timeout?: string;
}

export async function diffWithCluster(options: LiveOptions): Promise<Diff> {
  const { kubeconfig, context, cluster = IN_CLUSTER } = options;
  const timeoutSeconds = numberOption('--timeout', options.timeout ?? '120', 'seconds', 86_400);
  const kubectl = new Kubectl({ kubeconfig, context, timeoutSeconds });
  const target = onlyTarget(inspectTargets(options));
  const wanted = await wantedIn(target, cluster, options);

  const served = await Promise.all(wanted.map((each) => placed(each, kubectl)));
  const live = await kubectl.getAll(served.flatMap(({ object, isServed }) => (isServed ? [object] : [])));
  const byKey = (objects: readonly JsonMap[]): Map<string, JsonMap> => new Map(objects.map((it) => [keyOf(it), it]));
  const existing = byKey(live);
  const found = served.map((each) => ({ ...each, live: existing.get(keyOf(each.object)) }));
  const present = found.filter((each) => each.live);
  // As Argo CD's own manager, the dry run also drops the fields that Argo CD has applied and the app no longer has.
  const manager = target.profile.fieldManager ?? 'keelson';
  const results = await kubectl.dryRun(present.map(toApply), manager);
  const applied = new Map(present.map((each, at) => [each, results[at]]));
  const name = cluster === IN_CLUSTER ? target.name : `${target.name}/${cluster}`;
  return liveDiff(
    name,
    found.map((each) => ({ ...each, applied: applied.get(each) })),
  );
}

function keyOf(object: JsonMap): string {
  return refKey(refOf(object));
}

async function wantedIn(target: TargetDump, cluster: string, options: AppOptions): Promise<LiveObject[]> {
  const { parts, failures } = await targetContents(target, cluster);
  if (failures.length > 0) throw new CliError('Nothing was compared.', EXIT.findings);
  const clusters = [
    ...new Set([
      IN_CLUSTER,
      ...[...target.releases, ...target.deployed].flatMap((each) => ('destination' in each ? each.destination : [])),
    ]),
  ];
  if (!clusters.includes(cluster))
    throw new CliError(`The target has no cluster "${cluster}". ${suggest(cluster, clusters)}`);
  const rendered = parts.flatMap((part): LiveObject[] => {
    if ('object' in part) return target.profile.writesManifests ? [] : [{ object: part.object }];
    const release = { addon: part.addon ?? '', installation: part.installation, rendering: part.rendering };
    return part.rendering.objects.map(({ object, unstable }) => ({ object, unstable, release }));
  });
  const written = target.profile.writesManifests ? writtenFor(target, cluster, options) : [];
  return [...written, ...rendered].filter(isLasting);
}

/** A GitOps target's own objects, its Applications among them, exactly as its installer gets them. */
function writtenFor({ name }: TargetDump, cluster: string, options: AppOptions): LiveObject[] {
  const folders = cluster === IN_CLUSTER ? [name, stagesFolder(name)] : [clusterFolder(name, cluster)];
  return [...synthesizeApp(options.app ?? projectCommand()).files]
    .filter(([path]) => folders.some((folder) => path.startsWith(`${folder}/`)) && FILE_NAME.test(posix.basename(path)))
    .flatMap(([path, { content }]) => parseManifests(content.toString(), { path, named: true }))
    .map(({ object }) => ({ object }));
}

/** A hook is gone once it has run, and an object without a fixed name cannot be looked up. */
function isLasting({ object, unstable = [] }: LiveObject): boolean {
  const [name, annotations] = [textAt(object, 'metadata', 'name'), mapAt(object, 'metadata', 'annotations')];
  const isHook = 'helm.sh/hook' in annotations || 'argocd.argoproj.io/hook' in annotations;
  const isNamedAnew = unstable.some((path) => ['', 'metadata', 'metadata,name'].includes(path.join()));
  return name !== '' && !isUnknown(name) && !isHook && !isNamedAnew;
}

/** Gives the object the namespace that it will have, which depends on the scope of its kind. */
async function placed(each: LiveObject, kubectl: Kubectl): Promise<LiveObject & { isServed: boolean }> {
  const isNamespaced = await kubectl.isNamespaced(refOf(each.object));
  const given = mapAt(each.object, 'metadata');
  const namespace = textAt(given, 'namespace') || each.release?.installation.namespace || 'default';
  const metadata = isNamespaced
    ? { ...given, namespace }
    : isNamespaced === false
      ? without(given, 'namespace')
      : given;
  return { ...each, object: { ...each.object, metadata }, isServed: isNamespaced !== undefined };
}
