// Lets one run at a time change a folder. Each run adds a mark of its own and then looks for the marks of others, so
// two runs never both go ahead, and removing the mark of a dead run cannot remove that of a live one.
//
// A mark is an empty folder, which Git does not commit. The lock libraries on npm need a native module, or a timer that
// cannot fire while files are written synchronously.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';

const MARK = /^\.keelson-lock\.([1-9]\d{0,8})\.([0-9a-f]{8})$/;
const MAX_WAIT_MS = 5000;
/** The age at which a mark is abandoned. A local process id may be reused, and a remote one cannot be checked. */
const MAX_AGE_MS = { here: 10 * 60_000, elsewhere: 60_000 };
const READ_ONLY = ['EACCES', 'EPERM', 'EROFS'];

export class FolderBusy extends Error {
  constructor(
    readonly problem: string,
    readonly fix: string,
  ) {
    super(`${problem}\n  ${fix}`);
  }
}

/** Creates the folder if need be. Throws `FolderBusy` if another run holds it for more than a few seconds. */
export function withFolderLock<T>(folder: string, work: () => T): T {
  const machine = machineId();
  const own = `.keelson-lock.${process.pid}.${machine}`;
  const unmark = (name: string): void => rmSync(join(folder, name), { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const start = performance.now(); ;) {
    if (!addMark(join(folder, own))) return work();
    let holder: string | undefined;
    try {
      for (const name of readdirSync(folder).filter((each) => each !== own && MARK.test(each))) {
        if (isHeld(folder, name, machine)) holder = name;
        else unmark(name);
      }
      if (holder === undefined) return work();
    } finally {
      unmark(own);
    }
    if (performance.now() - start > MAX_WAIT_MS) {
      throw new FolderBusy(
        `Another run of keelson is writing to ${folder}, so this one changed nothing there.`,
        `Try again when it has ended. If there is no such run, remove ${join(folder, holder)}.`,
      );
    }
    // The delay is random, so that two runs that found each other's mark do not try again at the same moment.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20 + Math.random() * 80);
  }
}

/** Returns false in a read-only folder. The run goes on without a lock, and fails only if it has to write. */
function addMark(path: string): boolean {
  try {
    // A killed run with the same process id may have left a mark. It is replaced, so that the mark's age is right.
    rmSync(path, { recursive: true, force: true });
    mkdirSync(path);
    return true;
  } catch (error) {
    if (READ_ONLY.includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}

/** Identifies the host and its PID namespace, because containers can share a host name and a folder. */
function machineId(): string {
  const namespace = '/proc/self/ns/pid';
  const place = hostname() + (existsSync(namespace) ? readlinkSync(namespace) : '');
  return createHash('sha256').update(place).digest('hex').slice(0, 8);
}

function isHeld(folder: string, name: string, machine: string): boolean {
  const stats = statSync(join(folder, name), { throwIfNoEntry: false });
  const [, pid, itsMachine] = MARK.exec(name) ?? [];
  // A waiting run removes its mark and adds it again, so a missing mark does not mean that the run has ended.
  if (!stats) return true;
  const age = Math.abs(Date.now() - stats.mtimeMs);
  return itsMachine === machine ? age < MAX_AGE_MS.here && isRunning(Number(pid)) : age < MAX_AGE_MS.elsewhere;
}

function isRunning(pid: number): boolean {
  try {
    // A killed process keeps its id until its parent collects it, which the first process of a container may never do.
    const status = `/proc/${pid}/status`;
    return process.kill(pid, 0) && !(existsSync(status) && /^State:\s+Z/m.test(readFileSync(status, 'utf8')));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
