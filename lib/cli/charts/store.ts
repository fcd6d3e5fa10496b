// Gives a chart's archive, from the cache or else from its source.
import { canonicalRef, refKey, type ChartRef, type Lock, type LockedChart } from '../../charts/lock-file';
import { remember } from '../../values/collections';
import { complain } from '../output';
import { cached, recorded, type StoredChart } from './archives';
import { bumpedFrom } from './lock';
import { checkDigest, isFixed, labelOf, mirrored, pull } from './pull';
import { localPath, Sources } from './sources';
import { PullError } from './sources/source';

export type { StoredChart };

export interface ChartStore {
  /**
   * Pulls a chart at most once, and not at all if the cache has that exact version. If the lock has the chart, its digest
   * must match. Throws a `CliError` that says what to do. A folder that holds no chart gives a chart that prints its objects.
   */
  get(chart: ChartRef, mirror?: string): Promise<StoredChart>;
}

export function chartStore(lock: Lock | undefined): ChartStore {
  const sources = new Sources();
  const known = new Map<string, Promise<StoredChart>>();
  const pulls = new Map<string, Promise<StoredChart>>();
  const pullOnce = (ref: ChartRef): Promise<StoredChart> => remember(pulls, refKey(ref), () => pull(sources, ref));

  const unlocked = async (ref: ChartRef, fallback?: () => StoredChart | undefined): Promise<StoredChart> => {
    const last = recorded(refKey(ref));
    if (last && isFixed(ref, last.version)) return last;
    try {
      return await pullOnce(ref);
    } catch (error) {
      if (!(error instanceof PullError)) throw error;
      const standIn = (error.kind === 'unreachable' ? last : undefined) ?? fallback?.();
      if (!standIn) throw error;
      complain('warning', `${error.problem}. The cache's version ${standIn.version} is used.`);
      return standIn;
    }
  };

  const find = async (ref: ChartRef, from: ChartRef): Promise<StoredChart> => {
    // A folder on this machine can change at any time.
    if (localPath(from) !== undefined) return pullOnce(from);
    const locked = entryFor(lock, ref, ref.repoUrl) ?? entryFor(lock, ref);
    if (!locked) return unlocked(from);
    const exact = { ...from, version: locked.version };
    if (bumpedFrom(locked) !== undefined) return unlocked(exact);
    if (canonicalRef(locked).repoUrl === ref.repoUrl) {
      const stored = cached(locked) ?? (await pullOnce(exact));
      checkDigest(locked, stored, from.repoUrl);
      return stored;
    }
    // An output names a mirror in place of the chart's repository. But so does one from before a chart was moved.
    const stored = await unlocked(exact, () => cached(locked));
    if (stored.sha256 !== locked.sha256) {
      const digests = `sha256 ${stored.sha256}, and the one that is locked for ${locked.repoUrl} has ${locked.sha256}`;
      complain('warning', `The chart ${labelOf(exact)} from ${from.repoUrl} has ${digests}.`);
    }
    return stored;
  };

  return {
    get: (chart, mirror) => {
      const [ref, from] = [canonicalRef(chart), mirrored(chart, mirror)];
      return remember(known, `${refKey(ref)}\n${from.repoUrl}`, () => find(ref, from));
    },
  };
}

/** Without `repoUrl`, it finds a chart of that name from a repository that the lock does not know. */
function entryFor(lock: Lock | undefined, ref: ChartRef, repoUrl?: string): LockedChart | undefined {
  const entries = (lock?.charts ?? []).map((locked) => ({ locked, ...canonicalRef(locked) }));
  if (repoUrl === undefined && (ref.chart === undefined || entries.some((each) => each.repoUrl === ref.repoUrl)))
    return undefined;
  const same = entries
    .filter((each) => each.chart === ref.chart && each.path === ref.path && each.repoUrl === (repoUrl ?? each.repoUrl))
    .map(({ locked }) => locked);
  return same.find(({ version }) => version === ref.version) ?? same.find(({ requested }) => requested === ref.version);
}
