// Finds the changes to an output after which Flux would delete something that is still wanted.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LOCAL } from '../../core/model/units';
import type { Owner } from '../../gitops/output/cli-protocol';
import { HEADER } from '../../gitops/output/files';
import { isKept, tryValues } from '../../inspect/diff/objects';
import { keyOfObject, keyOfRef, readRelease } from '../../inspect/flux-releases';
import { FLUX_NAMESPACE, isFlux } from '../../kubernetes/flux';
import { isMap, mapAt, textAt, type JsonMap } from '../../values/json';
import type { AppOutput } from './app-output';
import type { Changes } from './changes';

interface Written {
  readonly object: JsonMap;
  readonly target: string;
  /** What a HelmRelease or the Kustomization of `Manifests` deploys. The text stays the same if the object is renamed. */
  readonly subject?: string;
  /** If this changes, Flux uninstalls the release before it installs it again. */
  readonly installed?: string;
}

/** By target and object. */
type Side = ReadonlyMap<string, Written>;

const FILES = /^(helmrelease|kustomization|gitrepository|ocirepository|cluster)\..*\./;

/** One message for each such change, with the safe way to do it. */
export function fluxLosses(root: string, { removed, changed, added, intent }: Changes, { files }: AppOutput): string[] {
  if (removed.length + changed.length === 0) return [];
  const fresh = new Set(added);
  const old = sideOf(
    [...intent].filter(([path]) => !fresh.has(path)),
    (path) => readFileSync(join(root, path), 'utf8'),
  );
  const now = sideOf([...files], (path) => String(files.get(path)?.content));
  const targetsOf = (side: Side): Set<string> => new Set([...side.values()].map(({ target }) => target));
  const [before, after] = [targetsOf(old), targetsOf(now)];
  // The Kustomizations of a target that has gone leave their objects in the cluster.
  const deleted = [...old].flatMap(([key, each]) =>
    !now.has(key) && after.has(each.target) && !isKept(each.object) ? each : [],
  );
  const created = [...now].flatMap(([key, each]) => (old.has(key) ? [] : each));
  return [
    ...renames(deleted, created),
    ...reinstalls(old, now),
    ...strandedMachines(deleted),
    ...leftBehind(
      root,
      [...before].filter((target) => !after.has(target)),
      [...after].filter((target) => !before.has(target)),
    ),
  ];
}

function renames(deleted: readonly Written[], created: readonly Written[]): string[] {
  return deleted.flatMap(({ subject, object }) => {
    const next = subject && created.find((each) => each.subject === subject);
    if (!next) return [];
    return `Flux would delete ${subject}, which moves from ${keyOfObject(object)} to ${keyOfObject(next.object)}.\n  Keep its \`name\`, \`metadata.name\` and \`fluxNamespace\`.`;
  });
}

function reinstalls(old: Side, now: Side): string[] {
  return [...old].flatMap(([key, { object, subject, installed }]) => {
    const next = now.get(key);
    if (!next || !isKept(object) || next.installed === installed) return [];
    return `Flux would uninstall ${subject}, which holds data, since its name, namespace, storage or chart changes.\n  Undo that change, or first commit the addon with \`holdsData: false\`.`;
  });
}

function strandedMachines(deleted: readonly Written[]): string[] {
  const cluster = deleted.find(
    ({ object }) => object.kind === 'Cluster' && textAt(object, 'apiVersion').startsWith('cluster.x-k8s.io/'),
  );
  const provider = deleted.find(
    ({ object, subject, target }) => subject && object.kind === 'Kustomization' && target === cluster?.target,
  );
  if (!cluster || !provider) return [];
  return [
    `Flux would delete ${keyOfObject(cluster.object)} and ${keyOfObject(provider.object)} at once. Without its provider, a cluster's machines keep running.\n` +
      '  First commit the removal of the cluster alone, and wait with `keelson cluster status NAME --wait`.',
  ];
}

function leftBehind(root: string, gone: readonly string[], added: readonly string[]): string[] {
  const hasFlux = (target: string): boolean => existsSync(join(root, target, FLUX_NAMESPACE));
  const from = gone.find(hasFlux);
  if (from === undefined || added.length === 0 || added.some(hasFlux)) return [];
  return [
    `${from}/${FLUX_NAMESPACE} would be left behind, and Flux would delete itself if it started at ${added[0]}.\n` +
      `  Copy that folder to ${added[0]}/, and set the new \`path\` in the gotk-sync.yaml of both.`,
  ];
}

function sideOf(
  entries: readonly (readonly [path: string, { readonly owner?: Owner }])[],
  read: (path: string) => string,
): Side {
  const found = entries.flatMap(([path, { owner }]) => {
    const text = owner && FILES.test(posix.basename(path)) ? read(path) : '';
    const object = text.startsWith(HEADER.trimEnd()) && tryValues(text);
    return owner && isMap(object) ? { object, owner, key: `${owner.target} ${keyOfObject(object)}` } : [];
  });
  const objects = new Map(found.map(({ key, object }) => [key, object]));
  return new Map(
    found.map(({ key, object, owner: { target, destination } }): [string, Written] => {
      const cluster = `"${destination === LOCAL ? target : destination}"`;
      const { chartRef, sourceRef = chartRef, path, prune, deletionPolicy } = mapAt(object, 'spec');
      const url = textAt(objects.get(`${target} ${keyOfRef(object, mapAt(sourceRef))}`), 'spec', 'url');
      if (!isFlux(object, 'HelmRelease')) {
        const deletes = isFlux(object, 'Kustomization') && prune === true && deletionPolicy !== 'Orphan';
        return [
          key,
          { object, target, subject: deletes ? `the objects of ${url || textAt(path)} in ${cluster}` : undefined },
        ];
      }
      const { namespace, releaseName, storageNamespace, chart } = readRelease(object, new Map());
      const subject = `the release ${namespace}/${releaseName} in ${cluster}`;
      return [
        key,
        { object, target, subject, installed: [subject, storageNamespace, posix.basename(chart.chart || url)].join() },
      ];
    }),
  );
}
