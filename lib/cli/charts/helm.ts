// Runs the user's `helm`.
import { execFile } from 'node:child_process';
import { CliError } from '../errors';

export interface HelmResult {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

/** Throws only if Helm does not start. */
export function helm(
  args: readonly string[],
  { input = '', cwd, env }: { input?: string; cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<HelmResult> {
  return new Promise((resolve, reject) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const child = execFile('helm', args, options, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') reject(new CliError('`helm` is not on PATH.\n  Install Helm 3 or 4.'));
      else resolve({ ok: !error, stdout, stderr });
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}
