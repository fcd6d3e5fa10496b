// Argo CD deletes what an Application deployed when it prunes that Application, even if another now deploys the same.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LOCAL } from '../../core/model/units';
import type { Owner } from '../../gitops/output/cli-protocol';
import { remoteFolder } from '../../gitops/output/files';
import { isKept, tryValues } from '../../inspect/diff/objects';
import { getPath, isMap, listAt, type JsonMap } from '../../values/json';
import { textAt } from '../../values/lookup';
import type { AppOutput } from './app-output';
import type { Changes } from './changes';

/** An Application or an Addon in a target's own folder. */
interface Deployer {
  readonly path: string;
  readonly owner: Owner;
  readonly object: JsonMap;
  readonly name: string;
  /** What it deploys, in words that are the same under any name and in any target for that cluster. */
  readonly subject: string;
}

const BATCH = /\.remote\/[^/]+\/objects(-after-[^/]+)?$/;

/** For each change that would delete something which is still in the output, what it is and how to make it safely. */
export function losingRenames(
  root: string,
  { removed, added, intent, record }: Changes,
  { files }: AppOutput,
): string[] {
  const read = (path: string): string => readFileSync(join(root, path), 'utf8');
  const gone = removed.flatMap((path) => deployer(path, intent.get(path)?.owner, read)).filter(deletesWhatItDeployed);
  if (gone.length === 0) return [];
  const come = added.flatMap((path) => deployer(path, record.get(path)?.owner, () => String(files.get(path)?.content)));
  const successors = new Map(come.map((each) => [each.subject, each]));
  const targets = new Set([...record.values()].map(({ owner }) => owner?.target));
  /** The files in the folder that an Application syncs. */
  const delivered = ({ object, owner }: Deployer): string[] => {
    const [, inside] = textAt(object, 'spec', 'source', 'path').split(`${remoteFolder(owner.target)}/`);
    return removed.filter((path) => posix.dirname(path) === `${remoteFolder(owner.target)}/${inside}`);
  };

  return gone.flatMap((old) => {
    const objects = delivered(old).filter((path) => !/\bDelete=false\b/.test(read(path)));
    if (BATCH.test(textAt(old.object, 'spec', 'source', 'path'))) {
      const remaining = new Set(added.map((path) => posix.basename(path)));
      if (!objects.some((path) => remaining.has(posix.basename(path)))) return [];
      return (
        `Argo CD would delete the objects that the Application ${old.name} delivers, though they are still in the model.\n` +
        '  First commit the model as it was, without `retireBatches: false`, and let Argo CD sync that.'
      );
    }
    const next = successors.get(old.subject);
    // A target that is renamed as a whole prunes nothing: its root no longer finds its folder.
    if (!next || (next.name === old.name && !targets.has(old.owner.target))) return [];
    const isAddon = old.subject.startsWith('the release');
    if (!isAddon && objects.length === 0) return [];
    const step = isAddon
      ? 'Keep its `name` and its target, or first commit it with `finalizer: false`'
      : 'First commit it with the annotation `argocd.argoproj.io/sync-options: Delete=false`';
    return `Argo CD would delete ${old.subject}, which moves from ${old.path} to ${next.path}.\n  ${step} and let Argo CD sync that.`;
  });
}

function deployer(path: string, owner: Owner | undefined, read: (path: string) => string): Deployer | [] {
  if (!owner || posix.dirname(path) !== owner.target || !/^(application|addon)\./.test(posix.basename(path))) return [];
  const object = tryValues(read(path));
  if (!isMap(object)) return [];
  const name = textAt(object, 'metadata', 'name');
  const spec = (...keys: string[]): string => textAt(object, 'spec', ...keys);
  const namespace = spec('targetNamespace') || spec('destination', 'namespace');
  const release = spec('releaseName') || spec('source', 'helm', 'releaseName') || name;
  // Two targets for their own clusters have two clusters.
  const cluster = owner.destination === LOCAL ? owner.target : owner.destination;
  const subject = `${namespace ? `the release ${namespace}/${release}` : `the object of ${name}`} in "${cluster}"`;
  return { path, owner, object, name, subject };
}

function deletesWhatItDeployed({ object }: Deployer): boolean {
  const finalizes =
    listAt(object, 'metadata', 'finalizers').length > 0 || getPath(object, 'spec', 'backend', 'finalizer') === true;
  return finalizes && !isKept(object);
}
