import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DUMP_VARIABLE, type Origin } from './dump-format';
import { LIBRARY_FOLDER } from './library-folder';

const DUMPING = Boolean(process.env[DUMP_VARIABLE]);

/** Where the user wrote a layer: the calling line, or `file`. Stack traces are slow, so only the CLI gets this. */
export function callerOrigin(file?: string): Origin | undefined {
  if (!DUMPING) return undefined;
  if (file !== undefined) return { file: resolve(file) };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const { stack = '' } = new Error();
  Error.stackTraceLimit = limit;
  return originIn(stack);
}

/** The first line of a stack trace that is in the user's code. */
export function originIn(stack: string): Origin | undefined {
  const frames = Array.from(stack.matchAll(/^ +at (?:.*? \()?(.+):(\d+):\d+\)?$/gm), ([, place = '', line]) => ({
    file: place.startsWith('file:') ? fileURLToPath(place) : place,
    line: Number(line),
  }));
  return frames.find(
    (frame) => !frame.file.startsWith(LIBRARY_FOLDER) && !/^node:|[\\/]node_modules[\\/]/.test(frame.file),
  );
}
