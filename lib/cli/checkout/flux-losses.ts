// Flux deletes all that has left the output at once, and a deleted HelmRelease uninstalls its release.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LOCAL } from '../../core/model/units';
import type { Owner } from '../../gitops/output/cli-protocol';
import { HEADER } from '../../gitops/output/files';
import { isKept, tryValues } from '../../inspect/diff/objects';
import { keyOfObject, readRelease } from '../../inspect/flux-releases';
import { isFlux } from '../../kubernetes/flux';
import { isMap, mapAt, textAt, type JsonMap } from '../../values/json';
import type { AppOutput } from './app-output';
import type { Changes } from './changes';

interface Written {
  readonly object: JsonMap;
  readonly owner: Owner;
}

/** One message for each change that would lose something which is still wanted, with the safe way to do it. */
export function fluxLosses(root: string, { removed, changed, intent }: Changes, { files }: AppOutput): string[] {
  const old = [...removed, ...changed].flatMap((path) =>
    written(path, intent.get(path)?.owner, () => readFileSync(join(root, path), 'utf8')),
  );
  if (old.length === 0) return [];
  const now = [...files].flatMap(([path, { owner, content }]) => written(path, owner, () => String(content)));
  const identity = ({ object, owner }: Written): string => `${owner.target} ${keyOfObject(object)}`;
  const targets = new Set(now.map(({ owner }) => owner.target));
  const [remaining, successors] = [new Set(now.map(identity)), new Map(now.map((each) => [subjectOf(each), each]))];
  // The Kustomizations of a target that has gone leave their objects in the cluster.
  const deleted = old.filter(
    (each) => !remaining.has(identity(each)) && targets.has(each.owner.target) && !isKept(each.object),
  );

  const renames = deleted.flatMap((each) => {
    const subject = subjectOf(each);
    const next = subject && successors.get(subject);
    if (!next) return [];
    const [from, to] = [each, next].map(({ object }) => keyOfObject(object));
    return `Flux would delete ${subject}, which moves from ${from} to ${to}.\n  Keep its \`name\`, \`metadata.name\` and \`fluxNamespace\`.`;
  });
  const cluster = deleted.find(
    ({ object }) => object.kind === 'Cluster' && textAt(object, 'apiVersion').startsWith('cluster.x-k8s.io/'),
  );
  const provider = deleted.find(
    ({ object, owner }) =>
      subjectOf({ object, owner })?.startsWith('the folder') && owner.target === cluster?.owner.target,
  );
  if (!cluster || !provider) return renames;
  return [
    ...renames,
    `Flux would delete ${keyOfObject(cluster.object)} and ${keyOfObject(provider.object)} at once. Without its provider, a cluster's machines keep running.\n` +
      '  First commit the removal of the cluster alone, and wait with `keelson cluster status NAME --wait`.',
  ];
}

function written(path: string, owner: Owner | undefined, read: () => string): Written | [] {
  if (!owner || !/^(helmrelease|kustomization|cluster)\..*\./.test(posix.basename(path))) return [];
  const text = read();
  const object = text.startsWith(HEADER.trimEnd()) && tryValues(text);
  return isMap(object) ? { object, owner } : [];
}

/** What it deploys. The text stays the same if the object is renamed. */
function subjectOf({ object, owner }: Written): string | undefined {
  const cluster = `"${owner.destination === LOCAL ? owner.target : owner.destination}"`;
  if (isFlux(object, 'HelmRelease')) {
    const { namespace, releaseName } = readRelease(object, new Map());
    return `the release ${namespace}/${releaseName} in ${cluster}`;
  }
  const { path, prune, deletionPolicy } = mapAt(object, 'spec');
  const deletes = isFlux(object, 'Kustomization') && prune === true && deletionPolicy !== 'Orphan';
  return deletes ? `the folder ${textAt(path)} in ${cluster}` : undefined;
}
