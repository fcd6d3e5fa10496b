// The charts that an app asks for.
import { canonicalRef, refKey, type ChartRef } from '../../charts/lock-file';
import { IGNORE_LOCK_VARIABLE, type ReleaseDump } from '../../core/model/dump-format';
import { formatFinding } from '../../core/validation/findings';
import { append } from '../../values/collections';
import { isUnknown } from '../../values/unknown';
import { runApp, type AppOptions } from '../app';
import { CliError, EXIT } from '../errors';
import { complain } from '../output';

export interface AppChart {
  /** With the version as the app gives it. */
  readonly ref: ChartRef;
  readonly releases: readonly [ReleaseDump, ...ReleaseDump[]];
}

export interface AppCharts {
  readonly charts: readonly AppChart[];
  /** The construct paths of the addons whose chart cannot be known. */
  readonly skipped: readonly string[];
  /** If it is set, some addons may be missing from `charts`. */
  readonly hasErrors: boolean;
}

/** Errors in the app do not stop this, since a new lock may be what mends them. */
export function appCharts(options: AppOptions): AppCharts {
  const { targets, findings } = runApp(options, { [IGNORE_LOCK_VARIABLE]: '1' });
  const [error, ...others] = findings.filter(({ severity }) => severity === 'error');
  if (error) {
    const more = others.length > 0 ? `\n  \`keelson check\` lists ${others.length} more.` : '';
    complain('warning', `The app has errors, so some of its charts may be missed. ${formatFinding(error)}${more}`);
  }
  const byChart = new Map<string, ReleaseDump[]>();
  const skipped: string[] = [];
  for (const release of targets.flatMap(({ releases, folderBuilds }) => [...releases, ...folderBuilds])) {
    const { repoUrl, version, chart, path } = release.chart;
    const token = (['version', 'repoUrl'] as const).find((prop) => isUnknown(release.chart[prop]));
    if (token) complain('warning', `${release.path}: its chart cannot be locked: \`${token}\` is a Terraform token.`);
    // A prop that the addon refused is empty, and is among the errors.
    if (token || !repoUrl || !version || !(chart ?? path)) skipped.push(release.path);
    else append(byChart, refKey(release.chart), release);
  }
  const charts = [...byChart.values()].map((list) => {
    const releases = list as [ReleaseDump, ...ReleaseDump[]];
    return { ref: canonicalRef(releases[0].chart), releases };
  });
  return { charts, skipped, hasErrors: error !== undefined };
}

export function usersOf({ releases }: AppChart): string[] {
  return releases.map(({ path }) => path);
}

/** The first few of a list that may have hundreds. */
export function fewOf(paths: readonly string[]): string {
  return paths.length > 3 ? `${paths.slice(0, 2).join(', ')} and ${paths.length - 2} more` : paths.join(', ');
}

/** Each place that the chart is pulled from: a mirror, or `undefined` for its own repository, which comes first. */
export function mirrorsOf({ releases }: AppChart): (string | undefined)[] {
  return [...new Set(releases.map(({ mirror }) => mirror ?? ''))].sort().map((mirror) => mirror || undefined);
}

/** Waits for all the work, and then throws one error that has every failure. */
export async function allOrErrors<T>(work: readonly Promise<T>[], summary: string): Promise<T[]> {
  const errors = (await Promise.allSettled(work)).flatMap((result) =>
    result.status === 'rejected' ? [result.reason as unknown] : [],
  );
  if (errors.length === 0) return Promise.all(work);
  const unforeseen = errors.find((error) => !(error instanceof CliError));
  if (unforeseen) throw unforeseen;
  const failures = errors as CliError[];
  for (const message of new Set(failures.map(({ message }) => message))) complain('error', message);
  const onlyFindings = failures.every(({ exitCode }) => exitCode === EXIT.findings);
  throw new CliError(summary, onlyFindings ? EXIT.findings : EXIT.badInput);
}
