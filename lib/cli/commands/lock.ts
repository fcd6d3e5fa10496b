import { formatLock, LOCK_FILE, nameOf, refKey, requestKey, type LockedChart } from '../../charts/lock-file';
import type { Installation } from '../../charts/rendering';
import { compareText } from '../../values/json';
import { suggest } from '../../values/suggest';
import type { AppOptions } from '../app';
import { allOrErrors, appCharts, usersOf, type AppChart } from '../charts/app-charts';
import { chartFiles, type UsedChart } from '../charts/chart-files';
import { readLock } from '../charts/lock';
import { committedText, fileChanges, writeLock, type FileChanges } from '../charts/lock-output';
import { mergedLock, settleTypes } from '../charts/merge-conflicts';
import { labelOf } from '../charts/pull';
import { Relocker } from '../charts/relock';
import { chartStore } from '../charts/store';
import { CliError, EXIT, type ExitCode } from '../errors';
import { printJson, printTable, tell } from '../output';

export interface LockOptions extends AppOptions {
  readonly check?: boolean;
  /** A chart's name, or `true` for all. */
  readonly update?: string | true;
  readonly json?: boolean;
}

interface Entry extends LockedChart {
  readonly change: 'added' | 'changed' | 'unchanged';
  /** The version that the old lock had, if it was another. */
  readonly previous?: string;
  readonly usedBy: readonly string[];
}

export async function run(options: LockOptions): Promise<ExitCode> {
  const original = committedText(LOCK_FILE);
  const lock = (options.check ? undefined : mergedLock()) ?? readLock();
  if (!options.check) settleTypes(lock);
  const old = new Map((lock?.charts ?? []).map((entry) => [requestKey(entry), entry]));
  const relocker = new Relocker([...old.values()]);
  const { charts, skipped, hasErrors } = appCharts(options);
  const updated = chartsToUpdate(charts, options.update);
  const users = new Map(charts.map((chart) => [refKey(chart.ref), usersOf(chart)]));
  const unused = [...old].filter(([key]) => !users.has(key)).map(([, entry]) => entry);

  let done = 0;
  if (charts.length > 0) tell(`Pulling ${charts.length} ${charts.length === 1 ? 'chart' : 'charts'}.`);
  const pulls = charts.map(async (chart): Promise<UsedChart> => {
    const { locked, stored } = await relocker.relock(chart, updated.includes(chart));
    tell(`[${++done}/${charts.length}] ${labelOf(locked)}`);
    return { locked, stored, use: chart.releases[0], builds: chart.releases.filter(({ isBuilt }) => isBuilt) };
  });
  // An addon that has an error may be missing from the model, and its version must not be lost.
  const store = chartStore(lock);
  const kept = (hasErrors ? unused : []).map(async (locked): Promise<UsedChart> => {
    tell(`${labelOf(locked)} stays locked until the app has no errors.`);
    return { locked, stored: await store.get(locked), use: defaultUse(locked) };
  });
  const used = await allOrErrors([...pulls, ...kept], 'No file was changed.');

  const entries = used.map(({ locked }) => entryOf(locked, old.get(requestKey(locked)), users.get(requestKey(locked))));
  entries.sort((a, b) => compareText(labelOf(a), labelOf(b)));
  const files = (await chartFiles(used)).set(LOCK_FILE, formatLock(entries));
  const changes = options.check ? fileChanges(files, [...old.values()]) : writeLock(files, [...old.values()], original);
  const upToDate = Object.values(changes).flat().length === 0;
  const removed = hasErrors ? [] : unused;
  if (options.json) printJson({ upToDate, charts: entries, removed, skipped, files: changes });
  else printChanges(entries, removed, options.check ? changes : undefined);

  if (upToDate) tell(`${LOCK_FILE} is up to date.`);
  else if (options.check) tell(`${LOCK_FILE} or its files are out of date.\n  Run \`keelson lock\`, and commit them.`);
  else tell(`Wrote ${LOCK_FILE} and its files. Commit them.`);
  return options.check && !upToDate ? EXIT.findings : EXIT.fine;
}

/** The name is that of a chart, or else of an addon. */
function chartsToUpdate(charts: readonly AppChart[], name: string | true | undefined): readonly AppChart[] {
  if (typeof name !== 'string') return name ? charts : [];
  const named = charts.filter(({ ref }) => nameOf(ref) === name);
  const found = named.length > 0 ? named : charts.filter(({ releases }) => releases.some((it) => it.name === name));
  if (found.length > 0) return found;
  const names = [...new Set(charts.map(({ ref }) => nameOf(ref)))].sort();
  throw new CliError(`The app has no chart "${name}". ${names.length > 0 ? suggest(name, names) : ''}`.trim());
}

function defaultUse(chart: LockedChart): Installation {
  return { chart, releaseName: 'release', namespace: 'default', values: {}, installer: 'argocd', apiVersions: [] };
}

function entryOf(locked: LockedChart, old: LockedChart | undefined, usedBy: readonly string[] = []): Entry {
  const isSame = old?.version === locked.version && old.sha256 === locked.sha256;
  const previous = old?.version === locked.version ? undefined : old?.version;
  return { ...locked, change: !old ? 'added' : isSame ? 'unchanged' : 'changed', previous, usedBy };
}

function printChanges(entries: readonly Entry[], removed: readonly LockedChart[], files?: FileChanges): void {
  const rows = [
    ...entries
      .filter(({ change }) => change !== 'unchanged')
      .map((entry) => [entry.change, `${labelOf(entry)}${entry.previous ? ` (was ${entry.previous})` : ''}`]),
    ...removed.map((entry) => ['removed', labelOf(entry)]),
    ...(files?.added ?? []).map((path) => ['missing', path]),
    ...(files?.changed ?? []).map((path) => ['differs', path]),
    ...(files?.removed ?? []).map((path) => ['unused', path]),
  ];
  printTable(rows);
}
