// Works out the new entry of one chart, from the old lock and from what the chart's sources serve now.
import { LOCK_FILE, refKey, requestKey, type LockedChart } from '../../charts/lock-file';
import { isConsistent } from '../../charts/versions';
import { complain } from '../output';
import { fewOf, mirrorsOf, usersOf, type AppChart } from './app-charts';
import type { StoredChart } from './archives';
import { bumpedFrom } from './lock';
import { checkDigest, labelOf, mirrored, pull } from './pull';
import { localPath, Sources } from './sources';
import { PullError } from './sources/source';
import { CliError, EXIT } from '../errors';

export interface Relocked {
  readonly locked: LockedChart;
  readonly stored: StoredChart;
}

export class Relocker {
  private readonly sources = new Sources();
  /** The old entries by their `requestKey`, and the version that each is to stay at. */
  private readonly pinned = new Map<string, string>();
  /** The old entries whose digest belongs to their version. */
  private readonly trusted: LockedChart[] = [];

  constructor(old: readonly LockedChart[]) {
    for (const entry of old.filter((each) => localPath(each) === undefined)) {
      const before = bumpedFrom(entry);
      const original = before === undefined ? entry : { ...entry, version: before };
      const stays = [entry, original].find(isConsistent);
      if (stays) this.pinned.set(requestKey(entry), stays.version);
      // If only `requested` or only `version` was edited, nothing but the files can tell whose digest it is.
      if (before !== undefined || stays) this.trusted.push(original);
      if (before !== undefined && stays !== entry) {
        const problem = `${LOCK_FILE} has ${labelOf(entry)}, which is not what "${entry.requested}" asks for`;
        complain('warning', `${problem}.\n  To move to that version, change \`version\` in the app.`);
      }
    }
  }

  /** Pulls the chart from every place that a target takes it from, since each must serve the same archive. */
  async relock(chart: AppChart, update: boolean): Promise<Relocked> {
    const { ref } = chart;
    const version = (update ? undefined : this.pinned.get(refKey(ref))) ?? ref.version;
    const unreachable: PullError[] = [];
    let first: (Relocked & { readonly url: string }) | undefined;
    for (const from of mirrorsOf(chart).map((mirror) => mirrored(ref, mirror))) {
      const stored = await pull(this.sources, { ...from, version: first?.locked.version ?? version }).catch(
        (error: unknown) => {
          if (!(error instanceof PullError)) throw error;
          const placed = new PullError(`${fewOf(usersOf(chart))}: ${error.problem}`, error.fix, error.kind);
          if (error.kind !== 'unreachable') throw placed;
          unreachable.push(placed);
        },
      );
      if (!stored) continue;
      const locked = { ...ref, requested: ref.version, version: stored.version, sha256: stored.sha256 };
      for (const old of this.trusted) if (refKey(old) === refKey(locked)) checkDigest(old, stored, from.repoUrl);
      first ??= { locked, stored, url: from.repoUrl };
      if (first.stored.sha256 !== stored.sha256) {
        throw new CliError(
          `The chart ${labelOf(locked)} differs between two places that the app takes it from.\n` +
            `    ${first.url}: sha256 ${first.stored.sha256}\n    ${from.repoUrl}: sha256 ${stored.sha256}\n` +
            '  Copy the archive itself to the mirror. Packaging it again changes its digest.',
          EXIT.findings,
        );
      }
    }
    if (!first) throw unreachable[0] as PullError;
    // A mirror may be reachable only from its own cluster.
    for (const { problem } of unreachable) complain('warning', `${problem}. It was pulled from ${first.url} alone.`);
    return first;
  }
}
