// Finds the keys that an addon still sets, and that only the old version of its chart reads.
import { valuesProblems } from '../../../charts/check-values';
import type { ValuesFacts } from '../../../charts/facts';
import type { ChartRef } from '../../../charts/lock-file';
import { formatPath, type KeyPath } from '../../../values/json';
import type { Danger } from '../types';
import type { Release } from './releases';

export type Describe = (chart: ChartRef) => Promise<ValuesFacts | undefined>;

export async function unreadValues(was: Release, is: Release, describe: Describe): Promise<Danger[]> {
  const { values } = is.installation;
  const unknownTo = async ({ installation }: Release): Promise<KeyPath[] | undefined> => {
    const facts = await describe(installation.chart);
    return (
      facts && valuesProblems(facts, [values]).flatMap(({ check, path }) => (check === 'unknown-value' ? [path] : []))
    );
  };
  // Describing a large chart takes a while, so neither is described without need.
  const now = Object.keys(values).length > 0 ? ((await unknownTo(is)) ?? []) : [];
  const before = now.length > 0 ? await unknownTo(was) : undefined;
  if (!before) return [];
  return now
    .filter((path) => !before.some((other) => other.every((step, at) => step === path[at])))
    .map((path) => ({
      kind: 'unread-value',
      message: 'A value is still set, but the new chart no longer reads it',
      detail: formatPath(path),
    }));
}
