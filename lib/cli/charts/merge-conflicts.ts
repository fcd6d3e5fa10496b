// Settles the conflicts that Git leaves in the lock when two branches have both changed it.
import { writeFileSync } from 'node:fs';
import { hasConflictMarkers, LOCK_FILE, parseLock, requestKey, type Lock } from '../../charts/lock-file';
import { indexFile, TYPES_FILE } from '../../charts/types';
import { newestFirst } from '../../charts/versions';
import { unlessThrows } from '../../values/catch-error';
import { withWriteErrors } from '../write-files';
import { committedText } from './lock-output';

/** With the style diff3, the common base stands between the two sides. */
const CONFLICT = /^<{7}.*\n([^]*?)(?:^\|{7}.*\n[^]*?)?^={7}\n([^]*?)^>{7}.*\n?/gm;

/** The entries of both sides, if the lock file has conflicts. Where both have one, the newer version is kept. */
export function mergedLock(): Lock | undefined {
  const text = committedText(LOCK_FILE) ?? '';
  const sides =
    hasConflictMarkers(text) && unlessThrows(() => ['$1', '$2'].map((side) => parseLock(text.replace(CONFLICT, side))));
  if (!sides) return undefined;
  const entries = new Map<string, Lock['charts'][number]>();
  for (const entry of sides.flatMap(({ charts }) => charts)) {
    const other = entries.get(requestKey(entry));
    if (!other || newestFirst([other.version, entry.version])[0] === entry.version)
      entries.set(requestKey(entry), entry);
  }
  return { version: 1, charts: [...entries.values()] };
}

/** The app has to compile before its lock can be written, and it does not while its types have conflicts. */
export function settleTypes(lock: Lock | undefined): void {
  if (!hasConflictMarkers(committedText(TYPES_FILE) ?? '')) return;
  withWriteErrors(TYPES_FILE, () => writeFileSync(TYPES_FILE, indexFile(lock?.charts ?? [])));
}
