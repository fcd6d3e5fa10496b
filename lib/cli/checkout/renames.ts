// When Argo CD prunes an Application, it deletes what that deployed, even if another Application now deploys it.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LOCAL } from '../../core/model/units';
import type { Owner } from '../../gitops/output/cli-protocol';
import { CHART_FOLDER, remoteFolder } from '../../gitops/output/files';
import { isKept, tryValues } from '../../inspect/diff/objects';
import { remember } from '../../values/collections';
import { getPath, isMap, listAt, textAt, type JsonMap } from '../../values/json';
import type { AppOutput } from './app-output';
import type { Changes } from './changes';

/** An Application or an Addon in a target's own folder. An Application with several charts is one for each. */
interface Deployer {
  readonly path: string;
  readonly owner: Owner;
  readonly object: JsonMap;
  readonly name: string;
  /** Describes what it deploys. The text stays the same if it is renamed or moved to another target for the cluster. */
  readonly subject: string;
}

const VALUES = /^( +)values: \|.*\n(?:\1 .*\n|\n)*/gm;

const BATCH = /\.remote\/[^/]+\/objects(-after-[^/]+)?$/;

/** One message for each change that would delete something which is still in the output, with the safe way to do it. */
export function destructiveRenames(
  root: string,
  { removed, added, changed, intent, record }: Changes,
  { files }: AppOutput,
): string[] {
  const read = (path: string): string => readFileSync(join(root, path), 'utf8');
  const deleted = removed
    .flatMap((path) => deployers(path, intent.get(path)?.owner, read))
    .filter(deletesWhatItDeployed);
  const parsed = new Map<string, Deployer[]>();
  const planned = (path: string): Deployer[] =>
    remember(parsed, path, () => deployers(path, record.get(path)?.owner, () => String(files.get(path)?.content)));
  const pruned = changed.flatMap((path) => {
    // Most edits change only values, and parsing a fleet's Applications takes seconds.
    if (read(path).replace(VALUES, '') === String(files.get(path)?.content).replace(VALUES, '')) return [];
    const staying = planned(path);
    if (!getPath(staying[0]?.object, 'spec', 'syncPolicy', 'automated', 'prune')) return [];
    const all = deployers(path, intent.get(path)?.owner, read);
    return all.filter(({ subject }) => !staying.some((each) => each.subject === subject));
  });
  if (deleted.length + pruned.length === 0) return [];
  const successors = new Map([...changed, ...added].flatMap(planned).map((each) => [each.subject, each]));
  const targets = new Set([...record.values()].map(({ owner }) => owner?.target));
  const delivered = ({ object, owner }: Deployer): string[] => {
    const [, inside] = textAt(object, 'spec', 'source', 'path').split(`${remoteFolder(owner.target)}/`);
    return removed.filter((path) => posix.dirname(path) === `${remoteFolder(owner.target)}/${inside}`);
  };

  return [...deleted, ...pruned].flatMap((old) => {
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
    // Renaming a whole target prunes nothing, because its root Application no longer finds its folder.
    if (!next || (next.name === old.name && !targets.has(old.owner.target))) return [];
    const isAddon = old.subject.startsWith('the release');
    if (!isAddon && objects.length === 0) return [];
    const step = pruned.includes(old)
      ? `Commit this change with \`prune: false\` in the \`syncPolicy\` of ${old.name}`
      : isAddon
        ? 'Keep its `name` and its target, or first commit it with `finalizer: false`'
        : 'First commit it with the annotation `argocd.argoproj.io/sync-options: Delete=false`';
    return `Argo CD would delete ${old.subject}, which moves from ${old.path} to ${next.path}.\n  ${step} and let Argo CD sync that.`;
  });
}

function deployers(path: string, owner: Owner | undefined, read: (path: string) => string): Deployer[] {
  if (!owner || posix.dirname(path) !== owner.target || !/^(application|addon)\./.test(posix.basename(path))) return [];
  const object = tryValues(read(path));
  if (!isMap(object)) return [];
  const name = textAt(object, 'metadata', 'name');
  const spec = (...keys: string[]): string => textAt(object, 'spec', ...keys);
  // Each target has its own local cluster, so a local destination is named after the target.
  const cluster = owner.destination === LOCAL ? owner.target : owner.destination;
  const charts = listAt(object, 'spec', 'sources').filter(
    (source) => getPath(source, 'helm') ?? CHART_FOLDER.test(textAt(source, 'path')),
  );
  return (charts.length > 0 ? charts : [getPath(object, 'spec', 'source')]).map((source) => {
    const namespace =
      textAt(source, 'helm', 'namespace') || spec('targetNamespace') || spec('destination', 'namespace');
    // The folder of a patched chart is named after its addon.
    const [, addon] = /\.charts\/([^/]+)-[\da-f]+$/.exec(textAt(source, 'path')) ?? [];
    const release = spec('releaseName') || textAt(source, 'helm', 'releaseName') || addon || name;
    const subject = `${namespace ? `the release ${namespace}/${release}` : `the object of ${name}`} in "${cluster}"`;
    return { path, owner, object, name, subject };
  });
}

function deletesWhatItDeployed({ object }: Deployer): boolean {
  const finalizes =
    listAt(object, 'metadata', 'finalizers').length > 0 || getPath(object, 'spec', 'backend', 'finalizer') === true;
  return finalizes && !isKept(object);
}
