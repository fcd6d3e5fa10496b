// Compares an app's output with a checkout. This file only reads, so a refusal comes before anything is written.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCAL } from '../../core/model/units';
import type { Owner } from '../../gitops/output/cli-protocol';
import { compareText } from '../../values/json';
import { withReadErrors } from '../files';
import type { AppOutput } from './app-output';
import { plainFile } from './paths';
import { formatRecord, readRecord, type Entries, type Entry } from './record';

export interface Changes {
  readonly added: readonly string[];
  readonly changed: readonly string[];
  readonly removed: readonly string[];
  /** The files in `changed` that keelson did not write. */
  readonly foreign: readonly string[];
  /** Paths in the record where keelson's file no longer exists. */
  readonly vacated: readonly string[];
  /** The targets and remote clusters that would have no file left. */
  readonly removedClusters: readonly string[];
  /** The record to store while the files are being written. `record` replaces it afterwards. */
  readonly intent: Entries;
  readonly record: Entries;
  readonly upToDate: boolean;
}

/** Ignores line endings, because Git may check out text with CRLF. */
function hashOf(content: Buffer): string {
  return createHash('sha256').update(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1').digest('hex');
}

function hashAt(root: string, path: string): string | undefined {
  const file = join(root, path);
  return plainFile(root, path) && hashOf(withReadErrors(file, () => readFileSync(file)));
}

export function findChanges(root: string, { files }: AppOutput): Changes {
  const previous = readRecord(root);
  const owned = new Map<string, Entry>();
  const vacated: string[] = [];
  for (const [path, { owner, pending }] of previous ?? []) {
    if (pending ? hashAt(root, path) === pending : plainFile(root, path)) owned.set(path, { owner });
    else vacated.push(path);
  }

  const [added, changed]: [string[], string[]] = [[], []];
  const [intent, record] = [new Map(owned), new Map<string, Entry>()];
  for (const [path, { content, owner }] of [...files].sort(([a], [b]) => compareText(a, b))) {
    const [found, wanted] = [hashAt(root, path), hashOf(content)];
    if (found !== wanted) (found === undefined ? added : changed).push(path);
    if (!owned.has(path)) intent.set(path, { owner, pending: wanted });
    record.set(path, { owner });
  }

  const removed = staleFiles(root, owned, record);
  const recordHolds = previous !== undefined && formatRecord(previous) === formatRecord(record);
  const remaining = new Set([...record.values()].flatMap(({ owner }) => clustersOf(owner)));
  const lost = removed.flatMap((path) => clustersOf(owned.get(path)?.owner).find((name) => !remaining.has(name)) ?? []);
  return {
    added,
    changed,
    removed,
    foreign: changed.filter((path) => !owned.has(path)),
    vacated,
    removedClusters: [...new Set(lost)],
    intent,
    record,
    upToDate: recordHolds && added.length + changed.length + removed.length === 0,
  };
}

function staleFiles(root: string, owned: Entries, wanted: Entries): string[] {
  const spellings = new Map([...wanted.keys()].map((path) => [path.toLowerCase(), path]));
  // On a file system that ignores case, the old spelling of a path is the same file as the new one, and must stay.
  const differsOnlyInCase = (path: string): boolean => {
    const other = spellings.get(path.toLowerCase());
    return other !== undefined && plainFile(root, other)?.ino === plainFile(root, path)?.ino;
  };
  return [...owned.keys()].filter((path) => !wanted.has(path) && !differsOnlyInCase(path)).sort(compareText);
}

function clustersOf(owner: Owner | undefined): string[] {
  if (!owner) return [];
  const target = `target "${owner.target}"`;
  return owner.destination === LOCAL ? [target] : [target, `cluster "${owner.destination}" of ${target}`];
}
