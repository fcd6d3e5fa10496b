// Gives a chart's archive, from the cache or else from its source.
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { refKey, type ChartRef, type Lock } from '../../charts/lock-file';
import { CliError } from '../errors';
import { cacheFolder } from './cache';
import { helm } from './helm';
import { readCharts } from './read';

export interface StoredChart {
  /** The exact version, Git tag or commit. */
  readonly version: string;
  readonly sha256: string;
  /** The path of a .tgz that holds the chart with its subcharts. */
  readonly archive: string;
}

export interface ChartStore {
  /**
   * Pulls a chart at most once, and not at all if the cache has that exact version. If the lock has the chart, its digest
   * must match. Throws a `CliError` that says what to do.
   */
  get(chart: ChartRef, mirror?: string): Promise<StoredChart>;
}

export function chartStore(lock: Lock | undefined): ChartStore {
  const known = new Map<string, Promise<StoredChart>>();
  const pull = async (ref: ChartRef, mirror?: string): Promise<StoredChart> => {
    const folder = cacheFolder('archives');
    const locked = lock?.charts.find((each) => refKey(each) === refKey(ref));
    if (locked && existsSync(join(folder, `${locked.sha256}.tgz`)))
      return { ...locked, archive: join(folder, `${locked.sha256}.tgz`) };
    const cwd = mkdtempSync(join(folder, 'pull-'));
    const { ok, stderr } = await helm(
      ['pull', `${ref.chart}`, '--repo', mirror ?? ref.repoUrl, '--version', ref.version],
      { cwd },
    );
    if (!ok) throw new CliError(stderr);
    const file = join(cwd, readdirSync(cwd)[0] as string);
    const sha256 = createHash('sha256').update(readFileSync(file)).digest('hex');
    const archive = join(folder, `${sha256}.tgz`);
    renameSync(file, archive);
    rmSync(cwd, { recursive: true });
    return { version: readCharts([archive])[0]?.version ?? '', sha256, archive };
  };
  return {
    get: (ref, mirror) =>
      known.get(refKey(ref)) ?? (known.set(refKey(ref), pull(ref, mirror)).get(refKey(ref)) as Promise<StoredChart>),
  };
}
