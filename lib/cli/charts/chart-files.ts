// The files that `keelson lock` writes beside the lock file.
import { describeValues } from '../../charts/describe';
import { FACTS_VERSION, type ChartDefinitions, type ChartFacts } from '../../charts/facts';
import { CHARTS_FOLDER, fileStem, type LockedChart } from '../../charts/lock-file';
import type { Chart } from '../../charts/chart';
import type { Installation } from '../../charts/rendering';
import { typeFiles } from '../../charts/types';
import { findCrds } from './crds';
import { readCharts } from './read';
import type { ChartStore } from './store';

export interface UsedChart {
  readonly locked: LockedChart;
  /** One of the app's releases of the chart, with the locked version. */
  readonly use: Installation;
}

/** The text of each file, by its path from the folder of the lock file. */
export async function chartFiles(charts: readonly UsedChart[], store: ChartStore): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const typed = await Promise.all(
    charts.map(async ({ locked, use }) => {
      const chart = readCharts([(await store.get(use.chart, use.mirror)).archive])[0] as Chart;
      const { crds, definitions } = await findCrds(chart, use, store);
      const facts: ChartFacts = { version: FACTS_VERSION, values: describeValues(chart), crds };
      const stem = `${CHARTS_FOLDER}/${fileStem(locked)}`;
      files.set(`${stem}.json`, `${JSON.stringify(facts)}\n`);
      const schemas: ChartDefinitions = { version: FACTS_VERSION, definitions };
      if (definitions.length > 0) files.set(`${stem}.crds.json`, `${JSON.stringify(schemas)}\n`);
      return { locked, chart, facts: facts.values };
    }),
  );
  return new Map([...files, ...typeFiles(typed)]);
}
