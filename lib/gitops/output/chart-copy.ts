// A GitOps installer reads a chart of the project from a copy in the output.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Release } from '../../core/model/release';
import { readLocalChart } from '../../core/synthesis/files/local-chart';
import type { Report } from '../../core/validation/findings';
import { isSafePath, SAFE_PATH } from './files';

export interface ChartCopy {
  readonly digest: string;
  /** Their paths start with `charts/` and the chart's name. */
  readonly files: readonly (readonly [string, Buffer])[];
}

/** Returns `undefined` after reporting an error. */
export function copyOfChart(release: Release, report: Report): ChartCopy | undefined {
  if (release.path !== undefined)
    return void report({
      message: 'it has a local `repoUrl` and a `path`.',
      fix: "Give the folder's name as `chart`.",
    });
  const local = readLocalChart(release, report);
  if (!local) return undefined;
  const { folder, digest } = local;
  const files = local.files.filter((file) => !/(^|\/)\.(?!helmignore$)/.test(file));
  for (const file of files.filter((each) => !isSafePath(each)))
    report({ message: `${folder}/${file} cannot be copied to the output.`, fix: `Give it ${SAFE_PATH}.` });
  return { digest, files: files.map((file) => [`charts/${release.chart}/${file}`, readFileSync(join(folder, file))]) };
}
