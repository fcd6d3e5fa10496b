// The clusters of the Flux checkout around a folder.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, lstatSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import type { Repository } from '../inspect/import/checkout/repository';
import type { Kustomize } from '../inspect/import/flux/build';
import { readClusters, usesFlux, type FluxCluster } from '../inspect/import/flux/clusters';
import { asSentence } from '../inspect/import/refusal';
import { unlessThrows } from '../values/catch-error';
import { inTempFolder } from './app';
import { CliError } from './errors';
import { shown, SKIPPED_FOLDERS, withReadErrors } from './files';
import { parseManifests } from './manifests';
import { gitRootOf, repositoryAt } from './read-checkout';

export interface FluxCheckout {
  readonly root: string;
  readonly repository: Repository;
  readonly clusters: readonly FluxCluster[];
}

/** Gives nothing unless the folder has a HelmRelease or a Kustomization of Flux's. */
export function fluxCheckoutAt(path: string): FluxCheckout | undefined {
  if (!unlessThrows(() => statSync(path).isDirectory())) return undefined;
  const folder = resolve(path);
  const near = repositoryAt(folder);
  if (!usesFlux(near)) return undefined;
  const root = gitRootOf(folder) ?? folder;
  const repository = root === folder ? near : repositoryAt(root);
  const top = relative(root, folder).split(sep).join('/') || '.';
  const clusters = inTempFolder((copy) => {
    // Flux edits each kustomization before it builds it, and its sources have no links.
    const filter = (file: string): boolean =>
      file === root || (!SKIPPED_FOLDERS.includes(basename(file)) && !lstatSync(file).isSymbolicLink());
    withReadErrors(root, () => cpSync(root, copy, { recursive: true, filter }));
    return readClusters(repository, kustomizeIn(copy), top);
  });
  for (const { folder: start, nodes } of clusters)
    if (nodes[0]?.problem)
      throw new CliError(
        `${shown(join(root, start))} cannot be built: ${asSentence(nodes[0].problem.replace(/\.$/, ''))}\n  Mend it, so that \`kubectl kustomize\` builds it.`,
      );
  return { root, repository, clusters };
}

function kustomizeIn(copy: string): Kustomize {
  return (folder, replaced) => {
    const originals = [...replaced.keys()]
      .map((file) => join(copy, file))
      .map((file) => [file, existsSync(file) && readFileSync(file)] as const);
    const path = join(copy, folder);
    if (!existsSync(path)) return `${folder} is a link`;
    for (const [file, text] of replaced) unlessThrows(() => writeFileSync(join(copy, file), text));
    const args = ['kustomize', '--load-restrictor=LoadRestrictionsNone', path];
    const { error, status, stdout, stderr } = spawnSync('kubectl', args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
    for (const [file, content] of originals) {
      if (content) writeFileSync(file, content);
      else rmSync(file, { force: true });
    }
    if (error)
      throw new CliError(
        `A Flux checkout is read with \`kubectl kustomize\`, which failed: ${error.message}.\n  Install kubectl.`,
      );
    // The rest of its message can quote a file, and so a secret.
    if (status !== 0)
      return `kustomize fails on ${folder}${/no such file/.test(stderr) ? ', which names a file that is missing' : ''}`;
    return parseManifests(stdout, { path, named: false }).map(({ object }) => object);
  };
}
