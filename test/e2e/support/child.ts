import { spawn, type ChildProcess } from 'node:child_process';
import { eventually } from './wait';

export interface RunOptions {
  readonly cwd?: string;
  /** Laid over the environment. `undefined` removes a variable. */
  readonly env?: NodeJS.ProcessEnv;
  readonly input?: string;
  /** Returns a non-zero status instead of throwing. */
  readonly allowFailure?: boolean;
  /** Gives it a process group of its own, so that `stop` ends its children too, as the loss of a machine would. */
  readonly group?: boolean;
}

export interface RunResult {
  /** -1 when the process could not start or a signal ended it. */
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

/** A process that the harness started. Signals go through its handle, so a recycled pid is never hit. */
export class Child {
  stdout = '';
  stderr = '';
  /** Never rejects. */
  readonly done: Promise<RunResult>;
  private readonly process: ChildProcess;
  private readonly exited: Promise<unknown>;

  constructor(
    private readonly command: string,
    private readonly args: readonly string[],
    private readonly options: RunOptions & { readonly env: NodeJS.ProcessEnv },
  ) {
    const child = spawn(command, args, { cwd: options.cwd, env: options.env, detached: options.group });
    this.process = child;
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => (this.stdout += chunk));
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => (this.stderr += chunk));
    child.on('error', (error) => (this.stderr += error.message));
    // A process may exit without reading its input; its status says what went wrong.
    child.stdin.on('error', () => undefined).end(options.input);
    this.done = new Promise((resolve) => {
      child.once('close', (code) => {
        resolve({ status: Math.max(code ?? -1, -1), stdout: this.stdout, stderr: this.stderr });
      });
    });
    // A grandchild can hold the pipes open after the exit, so stopping does not wait for them.
    this.exited = Promise.race([this.done, new Promise((resolve) => child.once('exit', resolve))]);
  }

  get running(): boolean {
    return this.process.exitCode === null && this.process.signalCode === null;
  }

  async result(): Promise<RunResult> {
    const result = await this.done;
    if (result.status !== 0 && !this.options.allowFailure) {
      const line = [this.command, ...this.args].join(' ');
      throw new Error(`${line} ended with status ${String(result.status)}:\n${result.stdout}${result.stderr}`);
    }
    return result;
  }

  /** Waits until `probe` stops throwing. A process that dies or never gets ready is reported with its last output. */
  async ready(probe: () => Promise<unknown>): Promise<void> {
    let cause: unknown;
    try {
      await eventually(() => (this.running ? probe() : undefined), 90_000);
      if (this.running) return;
    } catch (error) {
      cause = error;
    }
    await this.stop();
    throw new Error(`${this.command} did not start:\n${this.stdout.slice(-2000)}${this.stderr.slice(-2000)}`, {
      cause,
    });
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    if (!this.running) return;
    const { pid } = this.process;
    if (this.options.group && pid !== undefined) process.kill(-pid, signal);
    else this.process.kill(signal);
    const escalation = setTimeout(() => this.process.kill('SIGKILL'), 5000);
    await this.exited;
    clearTimeout(escalation);
  }
}
