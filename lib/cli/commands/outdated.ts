import { LOCK_FILE, nameOf, refKey, requestKey, type ChartRef, type LockedChart } from '../../charts/lock-file';
import { isCommit, isExact, isPrerelease, isVersion, newestFirst } from '../../charts/versions';
import { compareText } from '../../values/json';
import type { AppOptions } from '../app';
import { appCharts, fewOf, mirrorsOf, usersOf, type AppChart } from '../charts/app-charts';
import { readLock } from '../charts/lock';
import { mirrored } from '../charts/pull';
import { Sources } from '../charts/sources';
import { PullError, type Source } from '../charts/sources/source';
import { CliError, EXIT, type ExitCode } from '../errors';
import { complain, printable, printJson, printTable, tell } from '../output';

export interface OutdatedOptions extends AppOptions {
  readonly json?: boolean;
}

interface Versions {
  /** What `lock --update` would move to. */
  readonly wanted?: string;
  readonly latest?: string;
}

interface Row extends Omit<ChartRef, 'version'>, Versions {
  readonly name: string;
  readonly requested: string;
  /** `null` if the lock file lacks the chart. */
  readonly locked: string | null;
  readonly outdated?: boolean;
  readonly usedBy: readonly string[];
  readonly error?: string;
}

export async function run(options: OutdatedOptions): Promise<ExitCode> {
  const lock = new Map((readLock()?.charts ?? []).map((entry) => [requestKey(entry), entry]));
  const sources = new Sources();
  const { charts } = appCharts(options);
  const rows = await Promise.all(charts.map((chart) => rowOf(chart, lock.get(refKey(chart.ref)), sources)));
  rows.sort((a, b) => compareText(a.name, b.name) || compareText(a.requested, b.requested));

  if (options.json) printJson({ charts: rows });
  else {
    const cells = rows.map(({ name, requested, locked, wanted, latest, error, usedBy }) => [
      name,
      ...[requested, locked, wanted, latest].map(
        (it) => (it && isCommit(it) ? it.slice(0, 12) : it) ?? (error ? '?' : '-'),
      ),
      fewOf(usedBy),
    ]);
    printTable([['CHART', 'REQUESTED', 'LOCKED', 'IN RANGE', 'NEWEST', 'USED BY'], ...cells]);
  }
  if (rows.some(({ locked }) => locked === null)) tell(`${LOCK_FILE} lacks some of the charts. Run \`keelson lock\`.`);
  for (const { name, error } of rows) if (error) complain('error', `The versions of ${name} are not known: ${error}`);
  return rows.some(({ error }) => error) ? EXIT.badInput : EXIT.fine;
}

async function rowOf(chart: AppChart, entry: LockedChart | undefined, sources: Sources): Promise<Row> {
  const { version: requested, ...place } = chart.ref;
  const row = { name: nameOf(chart.ref), ...place, requested, locked: entry?.version ?? null, usedBy: usersOf(chart) };
  const errors: CliError[] = [];
  for (const mirror of mirrorsOf(chart)) {
    try {
      const { wanted, latest } = await versionsOf(sources.of(mirrored(chart.ref, mirror)), requested, entry?.version);
      const current = entry?.version ?? wanted;
      return { ...row, wanted, latest, outdated: [wanted, latest].some((it) => it !== undefined && it !== current) };
    } catch (error) {
      if (!(error instanceof PullError)) throw error;
      errors.push(error);
    }
  }
  return { ...row, error: printable(errors[0]?.message ?? '') };
}

async function versionsOf(source: Source, requested: string, locked: string | undefined): Promise<Versions> {
  const wanted = locked !== undefined && isExact(requested) ? locked : await source.resolve(requested);
  const current = locked ?? wanted;
  // A branch has only its head.
  if (current !== undefined && !isVersion(current)) return { wanted, latest: wanted };
  const latest = await source.resolve(current !== undefined && isPrerelease(current) ? '>=0.0.0-0' : '*');
  // The locked version may have been withdrawn since.
  return { wanted, latest: latest && newestFirst([current ?? latest, latest])[0] };
}
