import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import type { Chart } from '../../lib/charts/chart';
import { crdsOf, type Trial } from '../../lib/charts/crds';
import { describeValues } from '../../lib/charts/describe';
import { FACTS_VERSION } from '../../lib/charts/facts';
import { CHARTS_FOLDER, fileStem, formatLock, LOCK_FILE } from '../../lib/charts/lock-file';
import type { JsonMap } from '../../lib/values/json';
import { tempDir } from '.';

export const REPO_URL = 'https://charts.example.com';

export interface TestChart extends Partial<Chart> {
  readonly name: string;
  readonly requested?: string;
  /** What it renders with its defaults, and with other settings. */
  readonly objects?: readonly JsonMap[];
  readonly trials?: readonly Trial[];
}

const start = process.cwd();
afterEach(() => process.chdir(start));

/** Moves the test into a folder that has what `keelson lock` would write. Returns the stem of each chart's files. */
export function lockCharts(...charts: TestChart[]): string[] {
  process.chdir(tempDir());
  mkdirSync(CHARTS_FOLDER);
  const entries = charts.map(({ requested, objects = [], trials = [], ...given }) => {
    const chart = { version: '1.0.0', defaults: {}, templates: [], dependencies: [], ...given };
    const { name, version } = chart;
    const sha256 = createHash('sha256').update(`${name} ${version}`).digest('hex');
    const entry = { repoUrl: REPO_URL, chart: name, requested: requested ?? version, version, sha256 };
    const { crds, definitions } = crdsOf(objects, trials);
    const stem = `${CHARTS_FOLDER}/${fileStem(entry)}`;
    writeFileSync(`${stem}.json`, JSON.stringify({ version: FACTS_VERSION, values: describeValues(chart), crds }));
    writeFileSync(`${stem}.crds.json`, JSON.stringify({ version: FACTS_VERSION, definitions }));
    return { entry, stem };
  });
  writeFileSync(LOCK_FILE, formatLock(entries.map(({ entry }) => entry)));
  return entries.map(({ stem }) => stem);
}
