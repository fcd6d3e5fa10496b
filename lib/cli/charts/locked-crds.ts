// The CRDs that the committed files record for the charts of an output.
import { FACTS_VERSION, type ChartCrd } from '../../charts/facts';
import { CHARTS_FOLDER, fileStem, nameOf, parseVersioned } from '../../charts/lock-file';
import type { ChartRef, Lock, LockedChart } from '../../charts/lock-file';
import { unlessThrows } from '../../values/catch-error';
import { remember } from '../../values/collections';
import { listAt } from '../../values/json';
import { readText } from '../files';

/**
 * A chart is found by its name, since an output may name a mirror. Another version stands in for one that is not
 * locked, so that a cluster does not seem to lack all of a chart's CRDs before an upgrade.
 */
export function lockedCrds(lock: Lock | undefined): (chart: ChartRef) => readonly ChartCrd[] {
  const known = new Map<LockedChart, readonly ChartCrd[]>();
  // Synthesis reports a file that is missing or damaged.
  const read = (locked: LockedChart): unknown =>
    unlessThrows(() => parseVersioned(readText(`${CHARTS_FOLDER}/${fileStem(locked)}.json`), FACTS_VERSION));
  return (chart) => {
    const named = lock?.charts.filter((each) => nameOf(each) === nameOf(chart)) ?? [];
    const locked = named.find(({ version }) => version === chart.version) ?? named[0];
    return locked ? remember(known, locked, () => listAt(read(locked), 'crds') as ChartCrd[]) : [];
  };
}
