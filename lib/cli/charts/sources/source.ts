// What all the places that a chart can come from have in common.
import { CliError } from '../../errors';
import { numberOption } from '../../options';
import { runProgram, type HelmResult, type Program, type RunOptions } from '../helm';
import { limitTo } from '../limit';

export interface Pulled {
  /** The exact version, Git tag or commit. */
  readonly version: string;
  /** The path of a .tgz in a work folder. */
  readonly file: string;
  /** Set if the archive was made here from a folder, so that its bytes differ each time. */
  readonly isPackaged?: boolean;
}

/** One chart in one place. */
export interface Source {
  /** @param wanted A version, a range or a Git revision. */
  pull(wanted: string): Promise<Pulled>;
  /** What `pull` would give now, or `undefined` if no version fits. */
  resolve(wanted: string): Promise<string | undefined>;
}

/** The message is a clause, to follow the chart's name. */
export class PullError extends CliError {
  constructor(
    readonly problem: string,
    readonly fix: string,
    readonly kind?: 'unreachable' | 'missing',
  ) {
    super(`${problem}.\n  ${fix}`);
  }
}

const whenFree = limitTo(6);

export function timeoutSeconds(): number {
  return numberOption('KEELSON_TIMEOUT', process.env.KEELSON_TIMEOUT || '60', 'seconds', 86_400);
}

/** Runs a program for a pull. Only a few run at once, and none waits for ever. */
export function runBounded(program: Program, args: readonly string[], options?: RunOptions): Promise<HelmResult> {
  return whenFree(() => runProgram(program, args, { timeoutSeconds: timeoutSeconds(), ...options }));
}
