// Failures of the file system, in plain words.
import { getSystemErrorMap } from 'node:util';
import { messageOf } from '../../../values/describe';
import { SynthesisError } from '../../validation/findings';
import { FolderBusy } from './folder-lock';

/** The system's words for why a call failed, without Node's code, call and path around them. */
export function causeOf(error: unknown): string {
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
}

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return typeof error === 'object' && error !== null && 'syscall' in error;
}

/** Runs the step of a synthesis that writes to a folder. A full disk is then a finding, with no stack trace. */
export function writingTo<T>(folder: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    const fail = (message: string, fix: string): Error =>
      new SynthesisError([{ path: '', severity: 'error', message, fix }]);
    if (error instanceof FolderBusy) throw fail(error.problem, error.fix);
    // ENOENT comes from a file that the app's own code tried to read, so it is not an error of writing.
    if (!isSystemError(error) || error.code === 'ENOENT') throw error;
    throw fail(
      `${error.path ?? `the output in ${folder}`} cannot be written: ${causeOf(error)}.`,
      'Make room on the disk, or make the folder writable, and synthesize again.',
    );
  }
}
