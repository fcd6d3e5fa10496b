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
  { input = '', cwd }: { input?: string; cwd?: string } = {},
): Promise<HelmResult> {
  return new Promise((resolve, reject) => {
    const child = execFile('helm', args, { cwd, maxBuffer: 2 ** 28 }, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') reject(new CliError('`helm` is not on PATH.\n  Install Helm 3 or 4.'));
      else resolve({ ok: !error, stdout, stderr });
    });
    child.stdin?.on('error', () => undefined).end(input);
  });
}
