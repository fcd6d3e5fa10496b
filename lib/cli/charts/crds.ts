// Finds the CRDs that a chart can install.
import type { Chart } from '../../charts/chart';
import type { ChartCrd } from '../../charts/facts';
import type { Installation } from '../../charts/rendering';
import type { JsonMap } from '../../values/json';
import type { ChartStore } from './store';

export interface FoundCrds {
  readonly crds: readonly ChartCrd[];
  readonly definitions: readonly JsonMap[];
}

/** @param use One of the app's releases of the chart. */
export async function findCrds(chart: Chart, use: Installation, store: ChartStore): Promise<FoundCrds> {
  void [chart, use, store];
  return { crds: [], definitions: [] };
}
