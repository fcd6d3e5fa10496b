// Gives a rendered diff its charts, from the store and the user's `helm`.
import type { Chart } from '../../charts/chart';
import { describeValues } from '../../charts/describe';
import type { ValuesFacts } from '../../charts/facts';
import { refKey, type ChartRef } from '../../charts/lock-file';
import { installationsOf } from '../../inspect/charts/installations';
import { readSides, type Output } from '../../inspect/diff/read-output';
import { renderedDiff } from '../../inspect/diff/rendered';
import type { Diff } from '../../inspect/diff/types';
import { remember } from '../../values/collections';
import { isUnknown } from '../../values/unknown';
import { readLock } from './lock';
import { lockedCrds } from './locked-crds';
import { renderAll } from './render';
import { chartStore } from './store';

export async function diffWithCharts(before: Output, after: Output, kubernetesVersion?: string): Promise<Diff> {
  const sides = readSides(before, after);
  const lock = readLock();
  const store = chartStore(lock);
  const known = { kubernetesVersion, crdsOf: lockedCrds(lock) };
  const facts = new Map<string, Promise<ValuesFacts | undefined>>();
  const describe = async (chart: ChartRef): Promise<ValuesFacts | undefined> => {
    if (Object.values(chart).some(isUnknown)) return undefined;
    const [{ archive }, { readCharts }] = await Promise.all([store.get(chart), import('./read.js')]);
    return describeValues(readCharts([archive])[0] as Chart);
  };
  return renderedDiff(sides, {
    installationsOf: (side) => installationsOf(side, known),
    render: (installations, findUnstable) => renderAll(installations, store, { findUnstable, parseOnUse: true }),
    describe: (chart) => remember(facts, refKey(chart), () => describe(chart)),
  });
}
