// Pulls a chart from its source into the cache, whatever the cache has.
import { canonicalRef, LOCK_FILE, nameOf, refKey, type ChartRef, type LockedChart } from '../../charts/lock-file';
import { isExact } from '../../charts/versions';
import { CliError, EXIT } from '../errors';
import { keep, record, type StoredChart } from './archives';
import type { Sources } from './sources';
import { PullError } from './sources/source';

/** Where a chart is pulled from. A mirror has charts, and no Git folders. */
export function mirrored(ref: ChartRef, mirror: string | undefined): ChartRef {
  return canonicalRef(mirror === undefined || ref.chart === undefined ? ref : { ...ref, repoUrl: mirror });
}

export function labelOf(ref: ChartRef): string {
  // The usual names of a kustomization's folder do not say whose it is.
  const isVague = ref.path !== undefined && /^(default|bases?|crds?)$/.test(nameOf(ref));
  return `${isVague ? `${nameOf({ ...ref, path: '' })}/${ref.path}` : nameOf(ref)} ${ref.version}`.trim();
}

/** Whether the reference means the same chart at any time, given the version that it resolved to. */
export function isFixed(ref: ChartRef, version: string): boolean {
  return ref.version === version || (ref.chart !== undefined && isExact(ref.version));
}

/** Throws a `PullError`, or a `CliError` if the fault is not the source's. */
export async function pull(sources: Sources, ref: ChartRef): Promise<StoredChart> {
  try {
    const stored = keep(await sources.of(ref).pull(ref.version));
    for (const version of new Set([ref.version, stored.version])) record(refKey({ ...ref, version }), stored);
    return stored;
  } catch (error) {
    if (!(error instanceof PullError)) throw error;
    throw new PullError(`The chart ${labelOf(ref)} cannot be pulled: ${error.problem}`, error.fix, error.kind);
  }
}

/** Throws unless what was pulled from `url` is what the lock file has. */
export function checkDigest(locked: LockedChart, { sha256 }: StoredChart, url: string): void {
  if (sha256 === locked.sha256) return;
  const cause =
    locked.path === undefined
      ? 'It was published again, or tampered with.'
      : 'Its tag was moved, or a dependency that no Chart.lock pins has changed.';
  throw new CliError(
    `The chart ${labelOf(locked)} from ${url} no longer matches its digest. ${cause}\n` +
      `    locked: sha256 ${locked.sha256}\n    pulled: sha256 ${sha256}\n` +
      `  Find out why. To accept it, delete each entry with the locked digest from ${LOCK_FILE}, and run \`keelson lock\`.`,
    EXIT.findings,
  );
}
