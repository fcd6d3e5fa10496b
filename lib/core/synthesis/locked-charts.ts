// What the committed files say of an app's charts. Without a lock file, synthesis loads none of this.
import { readFileSync } from 'node:fs';
import { LOCK_FILE, parseLock, refKey, requestKey } from '../../charts/lock-file';
import { decodeText } from '../../values/text';
import type { Draft } from '../model/draft';

/** Gives each release the version that the lock file has for it. */
export function applyLock(drafts: readonly Draft[]): void {
  const charts = new Map(parseLock(decodeText(readFileSync(LOCK_FILE))).charts.map((it) => [requestKey(it), it]));
  for (const unit of drafts.flatMap(({ units }) => units)) {
    const locked = unit.type === 'release' && charts.get(refKey(unit.release));
    if (locked) Object.assign(unit.release, { version: locked.version, locked });
  }
}
