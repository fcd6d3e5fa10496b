// Finds the place that a reference to a chart stands for.
import { copyFileSync, existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { ChartRef } from '../../../charts/lock-file';
import { unlessThrows } from '../../../values/catch-error';
import { remember } from '../../../values/collections';
import { withoutCredentials } from '../../../values/url-credentials';
import { shown } from '../../files';
import { workFolder, writingToCache } from '../cache';
import { readCharts } from '../read';
import { isInside, packageFolder } from './folder';
import { GitRemote } from './git';
import { registrySource } from './registry';
import { Repositories } from './repository';
import { PullError, type Pulled, type Source } from './source';

/** A URL with a scheme, Git's `host:path`, or Helm's `@NAME`. A drive letter is none of these. */
const REMOTE = /^(?!file:)([^/\\:]{2,}:|@)/;

/** The folder or archive on this machine that a canonical reference names, if it does. */
export function localPath({ repoUrl, chart, path, version }: ChartRef): string | undefined {
  const location = repoUrl || (chart ?? '');
  if (REMOTE.test(location)) return undefined;
  const toPath = (text: string): string => unlessThrows(() => fileURLToPath(text)) ?? text.replace(/^file:(\/\/)?/, '');
  const folder = toPath(location);
  // Argo CD reads a file: URL through Git.
  const isGit = ['.git', 'HEAD'].some((name) => existsSync(join(folder, name)));
  if (path !== undefined && version !== '' && isGit) return undefined;
  return resolve(folder, repoUrl ? `./${chart ?? path}` : '');
}

/** Remembers what it has learnt of each repository, so it serves for one command. */
export class Sources {
  private readonly repositories = new Repositories();
  private readonly remotes = new Map<string, GitRemote>();

  of(ref: ChartRef): Source {
    const local = localPath(ref);
    if (local !== undefined) return this.local(local);
    if (ref.chart === undefined) return this.gitFolder(withoutLogin(ref.repoUrl), ref.path ?? '');
    if (ref.repoUrl !== '') return this.packaged(ref.repoUrl, ref.chart);
    // Terraform takes a registry's whole URL as the chart.
    const [, registry, name] = /^(oci:\/\/.+)\/([^/]+)$/.exec(ref.chart) ?? [];
    if (registry && name) return this.packaged(registry, name);
    throw new PullError('keelson does not pull a chart by the URL of its archive', 'Give its repository and its name.');
  }

  private readonly packaged = (written: string, chart: string): Source => {
    const url = withoutLogin(written).replace(/\/+$/, '');
    return url.startsWith('oci://') ? registrySource(url, chart) : this.repositories.source(url, chart);
  };

  private gitFolder(url: string, path: string): Source {
    const remote = remember(this.remotes, url, () => new GitRemote(url.includes(':') ? url : resolve(url)));
    return {
      resolve: (wanted) => remote.resolve(wanted),
      pull: async (wanted) => {
        const { folder: root, version } = await remote.checkout(wanted);
        const folder = join(root, path);
        if (!existsSync(folder) || !statSync(folder).isDirectory() || !isInside(root, folder)) {
          throw new PullError(`${url} has no folder "${path}" at ${version}`, 'Check `path` and `version`.');
        }
        return { version, file: await packageFolder(folder, { root, sourceOf: this.packaged }), isPackaged: true };
      },
    };
  }

  private local(path: string): Source {
    const pull = async (): Promise<Pulled> => {
      if (!existsSync(path)) {
        throw new PullError(`${shown(path)} does not exist`, "A chart's folder is looked for from the current folder.");
      }
      const isPackaged = statSync(path).isDirectory();
      const file = isPackaged
        ? await packageFolder(path, { sourceOf: this.packaged })
        : join(workFolder(), 'chart.tgz');
      if (!isPackaged) writingToCache(() => copyFileSync(path, file));
      return { version: readCharts([file])[0]?.version ?? '', file, isPackaged };
    };
    return { pull, resolve: async () => (await pull()).version };
  }
}

/** A login in a URL would be on a command line, where every user of the machine can read it. */
function withoutLogin(url: string): string {
  return withoutCredentials(url, 'url').replace(/^((?:https?|oci):\/\/)[^/]*:[^/]*@/, '$1');
}
