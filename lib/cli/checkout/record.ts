// The list of the files that keelson owns in a checkout. Anyone who can commit can edit it, so it is not trusted.
import { join } from 'node:path';
import type { Owner } from '../../gitops/output/cli-protocol';
import { isSafePath, SAFE_PATH } from '../../gitops/output/files';
import { compareText } from '../../values/json';
import { CliError } from '../errors';
import { readText, shown } from '../files';
import { plainFile } from './paths';

export const RECORD = '.keelson-files';

const VERSION = 1;
const HEADER = /^keelson-files (\d+)$/;
const ENTRY = /^(?:file|pending ([0-9a-f]{64})) (\S+)(?: (\S+) (\S+))?$/;
const END = 'end';

/** A finished record has no hashes, because they would add a second changed line to every diff. */
export interface Entry {
  readonly owner?: Owner;
  /** The hash of a file that a run was about to write. keelson owns the path only if the file has this content. */
  readonly pending?: string;
}

export type Entries = ReadonlyMap<string, Entry>;

export function formatRecord(entries: Entries): string {
  const lines = [...entries]
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, { owner, pending }]) =>
      [pending ? `pending ${pending}` : 'file', path, ...(owner ? [owner.target, owner.destination] : [])].join(' '),
    );
  return [`keelson-files ${VERSION}`, ...lines, END, ''].join('\n');
}

export function readRecord(root: string): Entries | undefined {
  if (!plainFile(root, RECORD)) return undefined;
  const file = join(root, RECORD);
  const damaged = (line: number, what: string): CliError =>
    new CliError(
      `${shown(file)}:${line}: the record of keelson's files is damaged: ${what}.\n` +
        '  Restore it from Git. Or delete it, run with --adopt, and remove stale files yourself. Nothing was changed.',
    );
  const [header = '', ...lines] = readText(file)
    .trimEnd()
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd());
  const conflict = [header, ...lines].findIndex((line) => line.startsWith('<<<<<<< '));
  if (conflict >= 0) throw damaged(conflict + 1, 'this is an unresolved merge conflict');
  const version = Number(HEADER.exec(header)?.[1]);
  if (version > VERSION) {
    throw new CliError(
      `${shown(file)} has format ${version}, and this keelson reads format ${VERSION}.\n  Upgrade keelson. Nothing was changed.`,
    );
  }
  if (version !== VERSION) throw damaged(1, `it must start with "keelson-files ${VERSION}"`);
  if (lines.at(-1) !== END) throw damaged(lines.length + 1, `its last line must be "${END}"`);

  const entries = new Map<string, Entry>();
  lines.slice(0, -1).forEach((line, index) => {
    if (line === '') return;
    const [, pending, path, target, destination] = ENTRY.exec(line) ?? [];
    if (path === undefined) throw damaged(index + 2, 'this line is not an entry');
    if (!isSafePath(path)) throw damaged(index + 2, `${JSON.stringify(path)} is not ${SAFE_PATH}`);
    entries.set(path, { pending, owner: target && destination ? { target, destination } : undefined });
  });
  return entries;
}
