// Runs the user's `helm`, `git` and `kubectl`.
import { spawn } from 'node:child_process';
import { lazy } from '../../values/lazy';
import { causeOf, CliError } from '../errors';

export interface HelmResult {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
  /** Set if the program was ended because of `timeoutSeconds`. */
  readonly timedOut?: boolean;
}

export interface RunOptions {
  readonly input?: string;
  readonly cwd?: string;
  /** Laid over the environment. `undefined` removes a variable. */
  readonly env?: NodeJS.ProcessEnv;
  /** Ends the program once it has printed nothing for so long. */
  readonly timeoutSeconds?: number;
}

const INSTALL = {
  helm: 'Install Helm 3 or 4 (https://helm.sh/docs/intro/install/), which keelson runs to pull and render charts.',
  kubectl: 'Install kubectl, whose kustomize keelson runs to build a kustomization.',
  git: 'Install Git, which keelson runs to pull a chart that has a `path`.',
};

export type Program = keyof typeof INSTALL;

export class MissingProgram extends CliError {}

/** Throws only if Helm does not start. */
export function helm(args: readonly string[], options?: RunOptions): Promise<HelmResult> {
  return runProgram('helm', args, options);
}

export const helmVersion = lazy(async () => (await helm(['version', '--short'])).stdout);

export function runProgram(
  program: Program,
  args: readonly string[],
  { input = '', cwd, env, timeoutSeconds }: RunOptions = {},
): Promise<HelmResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, env: env && { ...process.env, ...env } });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    const finish = (ok: boolean, timedOut?: boolean): void => {
      clearTimeout(timer);
      resolve({ ok, timedOut, stdout: Buffer.concat(stdout).toString(), stderr: Buffer.concat(stderr).toString() });
    };
    const giveUp = (): void => {
      child.kill('SIGKILL');
      // A program that it started may hold the pipes open.
      for (const stream of child.stdio) stream?.destroy();
      finish(false, true);
    };
    const timer = timeoutSeconds === undefined ? undefined : setTimeout(giveUp, timeoutSeconds * 1000);
    const collect = (pieces: Buffer[]) => (piece: Buffer) => {
      pieces.push(piece);
      timer?.refresh();
    };
    child.on('error', (error: NodeJS.ErrnoException) => {
      clearTimeout(timer);
      const cause = error.code === 'ENOENT' ? 'is not installed, or not on PATH' : `does not start: ${causeOf(error)}`;
      reject(new MissingProgram(`\`${program}\` ${cause}.\n  ${INSTALL[program]}`));
    });
    child.on('close', (status) => finish(status === 0));
    child.stdout.on('data', collect(stdout));
    child.stderr.on('data', collect(stderr));
    child.stdin.on('error', () => undefined).end(input);
  });
}
