// Each plain object for a remote cluster has an Application of its own, named after the object alone. Argo CD deletes
// an object that leaves one Application for another, so no grouping that a later edit could change is safe.
import { posix } from 'node:path';
import { folderPolicy, hubNamespace } from '../../core/fleet/hub';
import type { Plan } from '../../core/fleet/plan';
import type { HubSettings } from '../../core/model/target';
import { LOCAL, stepsWaitedFor, unitsOf, type ReleaseUnit, type Step, type Unit } from '../../core/model/units';
import { identityOf, isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { shortHash, slug } from '../../kubernetes/names';
import { isHook } from '../../kubernetes/readiness/argo-cd';
import { isDeletedByController } from '../../kubernetes/readiness/table';
import { application } from '../../operator/application';
import type { Backend } from '../../operator/types';
import { clusterFolder } from '../output/files';
import type { GitRepository } from '../repository';

export type RemoteUnit = Exclude<Unit, ReleaseUnit>;

export interface RemoteSettings extends HubSettings {
  readonly repository: GitRepository;
  /** The target's own folder. */
  readonly hubFolder: string;
}

export function isRemoteObject(step: Step): step is RemoteUnit {
  return (step.type === 'object' || step.type === 'secret') && step.destination !== LOCAL;
}

export function objectFolder(hubFolder: string, destination: string, object: KubeObject): string {
  return `${clusterFolder(hubFolder, destination)}/${nameWithin(63, object).replace('.', '-')}`;
}

/** Returns `kind.name-hash`. If this result changed, Argo CD would delete the old Application and its object. */
function nameWithin(length: number, object: KubeObject): string {
  const plain = (text: string, limit: number): string =>
    text
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, limit)
      .replace(/^-|-$/g, '');
  const [kind, hash] = [plain(object.kind, 21), shortHash(identityOf(object))];
  const name = plain(object.metadata.name, length - kind.length - hash.length - 2);
  return `${kind}.${name && `${name}-`}${hash}`;
}

/** The object's Application. Its name fits in a label, and has two dots, so it cannot clash with an addon's. */
export function objectApplication(object: KubeObject, destination: string, settings: RemoteSettings): KubeObject {
  const prefix = `${slug(destination, 30)}.`;
  const { syncPolicy: given } = settings;
  const syncPolicy = folderPolicy(given && { automated: given.automated, retry: given.retry });
  const name = prefix + nameWithin(63 - prefix.length, object);
  const folder = objectFolder(settings.hubFolder, destination, object);
  // The finalizer is what prunes the object, so it is set even if the target switches it off for addons.
  const own = folderApplication(name, folder, destination, settings, { syncPolicy, finalizer: true });
  if (!isDeletedByController(object)) return own;
  return { ...own, metadata: { ...own.metadata, finalizers: ['resources-finalizer.argocd.argoproj.io/background'] } };
}

/** An Application that takes a folder of the output to a remote cluster. */
export function folderApplication(
  name: string,
  folder: string,
  destination: string,
  settings: RemoteSettings,
  behaviour: Pick<Backend, 'syncPolicy' | 'finalizer'>,
): KubeObject {
  const { url, path, revision = 'HEAD' } = settings.repository;
  return application({
    name,
    source: { repoURL: url, path: posix.join(path, folder), targetRevision: revision },
    destination,
    backend: { namespace: hubNamespace(settings), project: settings.project, ...behaviour },
  });
}

/**
 * Maps each hook to the object in whose Application it runs: one that it depends on, or that depends on it. Argo CD
 * runs a hook only during a sync, and an Application that holds nothing but a hook is never out of sync.
 */
export function hookHostsOf(
  remote: ReadonlyMap<RemoteUnit, KubeObject>,
  report: Plan['report'],
): Map<Unit, KubeObject> {
  const hooks = new Set<Unit>([...remote].filter(([, object]) => isHook(object)).map(([unit]) => unit));
  const hostOf = new Map<Unit, KubeObject>();
  if (hooks.size === 0) return hostOf;
  const offer = (hook: Unit, host: Unit): void => {
    const object = isRemoteObject(host) && host.destination === hook.destination ? remote.get(host) : undefined;
    if (hooks.has(hook) && object && !isHook(object) && !isKind(object, '', 'Namespace')) hostOf.set(hook, object);
  };
  // Later calls overwrite earlier ones. So the host is the first object after the hook, or else the last one before it.
  for (const hook of hooks) for (const earlier of stepsWaitedFor(hook).flatMap(unitsOf)) offer(hook, earlier);
  for (const later of [...remote.keys()].reverse())
    for (const hook of stepsWaitedFor(later).flatMap(unitsOf)) offer(hook, later);
  for (const [unit, object] of remote) {
    if (!hooks.has(unit) || hostOf.has(unit)) continue;
    report(unit.construct, {
      severity: 'warning',
      message: `${titleOf(object)} is a hook for a remote cluster, and belongs to no other object, so it would never run.`,
      fix: 'Order it with `dependsOn` before or after the plain object whose sync should run it.',
    });
  }
  return hostOf;
}
