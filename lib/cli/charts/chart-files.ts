// The files that `keelson lock` writes beside the lock file.
import type { Chart } from '../../charts/chart';
import { describeValues } from '../../charts/describe';
import { FACTS_VERSION, type ChartDefinitions, type ChartFacts } from '../../charts/facts';
import { CHARTS_FOLDER, fileStem, type LockedChart } from '../../charts/lock-file';
import type { Installation } from '../../charts/rendering';
import { typeFiles, type TypedChart } from '../../charts/types';
import { remember } from '../../values/collections';
import { CliError } from '../errors';
import { NO_CHART, type StoredChart } from './archives';
import { findCrds } from './crds';
import { allOrErrors } from './app-charts';
import { labelOf } from './pull';
import { readCharts } from './read';

export interface UsedChart {
  readonly locked: LockedChart;
  readonly stored: StoredChart;
  /** One of the app's releases of the chart. */
  readonly use: Installation;
}

/** The text of each file, by its path from the folder of the lock file. */
export async function chartFiles(charts: readonly UsedChart[]): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const describe = async ({ locked, stored, use }: UsedChart): Promise<Omit<TypedChart, 'locked'>> => {
    const chart = readChart(locked, stored);
    const { crds, definitions } = await findCrds(chart, use, { get: async () => stored });
    // What is not a chart takes any values, and is no cause for a warning.
    const values = chart.name === NO_CHART ? { name: chart.name, version: '', shape: {} } : describeValues(chart);
    const facts: ChartFacts = { version: FACTS_VERSION, values, crds };
    const stem = `${CHARTS_FOLDER}/${fileStem(locked)}`;
    files.set(`${stem}.json`, `${JSON.stringify(facts)}\n`);
    const schemas: ChartDefinitions = { version: FACTS_VERSION, definitions };
    if (definitions.length > 0) files.set(`${stem}.crds.json`, `${JSON.stringify(schemas)}\n`);
    return { chart, facts: values };
  };
  // Two ranges that resolve to one version share its files.
  const described = new Map<string, ReturnType<typeof describe>>();
  const typed = charts.map(async (used) => ({
    locked: used.locked,
    ...(await remember(described, fileStem(used.locked), () => describe(used))),
  }));
  const types = typeFiles(await allOrErrors(typed, 'No file was changed.'));
  return new Map([...files, ...types]);
}

function readChart(locked: LockedChart, { archive }: StoredChart): Chart {
  try {
    return readCharts([archive])[0] as Chart;
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    const cause = error.message.replace(/^.*?[\da-f]{64}\.tgz[/\\]?(: )?/, '');
    throw new CliError(`The chart ${labelOf(locked)} cannot be read: ${cause}\n  Choose another version, or mend it.`);
  }
}
