// A chart in a folder of the project. Each target copies it into its output, which can then be applied from anywhere.
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fits } from '../../../charts/versions';
import type { Release } from '../../model/release';
import { filesIn, folderDigest } from './folder-files';
import type { Report } from '../../validation/findings';
import { messageOf } from '../../../values/describe';
import { listAt, textAt, type JsonMap } from '../../../values/json';
import { decodeText } from '../../../values/text';
import { parseValues } from '../../../values/yaml/reader';

export interface LocalChart {
  readonly folder: string;
  readonly version: string;
  /** Paths from the folder, without those that `.helmignore` names, which may hold secrets. */
  readonly files: readonly string[];
  /** Of those files. */
  readonly digest: string;
}

export function readLocalChart({ repoUrl, chart = '', version }: Release, report: Report): LocalChart | undefined {
  const folder = posix.join(repoUrl, chart);
  try {
    const manifest = parseValues(decodeText(readFileSync(join(folder, 'Chart.yaml'))));
    const files = packagedFiles(folder);
    const own = String(manifest.version);
    if (own !== version && !fits(own, version)) {
      const fix = 'Change `version`, and run `keelson lock` if the app has a lock file.';
      report({ message: `it asks for version ${version}, and ${folder}/Chart.yaml has ${own}.`, fix });
    }
    for (const name of missingDependencies(manifest, files)) {
      const fix = `Run \`helm dependency build ${folder}\`.`;
      report({ message: `its chart depends on ${name}, which is not in ${folder}/charts.`, fix });
    }
    return { folder, version: own, files, digest: `sha256:${folderDigest(folder, files)}` };
  } catch (error) {
    const fix = '`repoUrl` is a path from the folder in which the app runs, and `chart` names a folder in it.';
    report({ message: `its chart ${folder} cannot be read: ${messageOf(error).replace(/\.$/, '')}.`, fix });
    return undefined;
  }
}

function packagedFiles(folder: string): string[] {
  const files = filesIn(folder);
  if (!files.includes('.helmignore')) return files;
  const ignore = require('ignore') as typeof import('ignore');
  const rules = decodeText(readFileSync(join(folder, '.helmignore')));
  return ignore({ ignorecase: false }).add(rules).filter(files);
}

function missingDependencies(manifest: JsonMap, files: readonly string[]): string[] {
  // Helm goes by the name in a subchart's Chart.yaml, so a folder of another name may hold any of them.
  const names = listAt(manifest, 'dependencies').map((dependency) => textAt(dependency, 'name'));
  const present = files.flatMap((file) => /^charts\/([^/]+)(?:\/Chart\.yaml|\.tgz)$/.exec(file)?.[1] ?? []);
  if (!present.every((entry) => names.some((name) => entry.startsWith(name)))) return [];
  return names.filter((name) => !present.some((entry) => entry.startsWith(name)));
}
