import { join } from 'node:path';
import { App } from 'cdktf';
import type { Child, RunOptions, RunResult } from './child';
import type { Rig } from './rig';

/** Text is passed as it is, and anything else as JSON. `undefined` leaves a variable unset. */
export type Variables = Readonly<Record<string, unknown>>;

export interface TerraformOptions extends Pick<RunOptions, 'env' | 'allowFailure' | 'group'> {
  /**
   * `tofu` needs a rig with the tool `opentofu`.
   * @default 'terraform'
   */
  readonly binary?: 'terraform' | 'tofu';
  readonly variables?: Variables;
  /** @default the app's only stack */
  readonly stack?: string;
}

interface Plan {
  readonly resource_changes?: readonly { readonly address: string; readonly change: { readonly actions: string[] } }[];
  readonly output_changes?: Readonly<Record<string, { readonly actions: string[] }>>;
}

export function variableEnv(variables: Variables = {}): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(variables).map(([name, value]) => [
      `TF_VAR_${name}`,
      typeof value === 'string' ? value : JSON.stringify(value),
    ]),
  );
}

/** Both streams on one line, since Terraform wraps and frames its messages. */
export function printed({ stdout, stderr }: RunResult): string {
  return `${stdout} ${stderr}`.replace(/[\s│]+/g, ' ');
}

/** A CDKTF app, built in this process into a folder of the rig, and Terraform to run on it. */
export class TerraformProject {
  /** `defaults` apply to every command. Each stack needs a backend: CDKTF's own would write state into the checkout. */
  static async create(rig: Rig, build: (app: App) => void, defaults: TerraformOptions = {}): Promise<TerraformProject> {
    const project = new TerraformProject(rig, await rig.tempDir(), defaults);
    await project.synth(build);
    return project;
  }

  private stacks: string[] = [];

  private constructor(
    private readonly rig: Rig,
    readonly outdir: string,
    private readonly defaults: TerraformOptions,
  ) {}

  /** Synthesizes into the same folder, as a user does after editing the app, and initializes each stack. */
  async synth(build: (app: App) => void): Promise<void> {
    const app = new App({ outdir: this.outdir, stackTraces: false });
    build(app);
    app.synth();
    this.stacks = Object.keys(app.manifest.stacks);
    for (const stack of this.stacks) await this.run(['init', '-input=false'], { stack, allowFailure: false });
  }

  stackDir(stack = this.defaults.stack): string {
    const [only, ...others] = this.stacks;
    const name = stack ?? (others.length === 0 ? only : undefined);
    if (name === undefined) throw new Error(`Give \`stack\`, one of: ${this.stacks.join(', ')}.`);
    return join(this.outdir, 'stacks', name);
  }

  run(args: readonly string[], options: TerraformOptions = {}): Promise<RunResult> {
    return this.spawn(args, options).result();
  }

  /** As `run`, for a command that the test watches or interrupts. */
  spawn(args: readonly string[], options: TerraformOptions = {}): Child {
    const { binary = 'terraform', stack, allowFailure, group } = { ...this.defaults, ...options };
    const variables = variableEnv({ ...this.defaults.variables, ...options.variables });
    const env = { TF_CLI_ARGS: '-no-color', ...variables, ...this.defaults.env, ...options.env };
    return this.rig.spawn(binary, args, { cwd: this.stackDir(stack), env, allowFailure, group });
  }

  plan(options?: TerraformOptions): Promise<RunResult> {
    return this.run(['plan', '-input=false'], options);
  }

  apply(options?: TerraformOptions): Promise<RunResult> {
    return this.run(['apply', '-input=false', '-auto-approve'], options);
  }

  destroy(options?: TerraformOptions): Promise<RunResult> {
    return this.run(['destroy', '-input=false', '-auto-approve'], options);
  }

  /** What an apply would do, as lines such as `update helm_release.traefik`. Empty when it would do nothing. */
  async changes(options?: TerraformOptions): Promise<string[]> {
    const file = join(await this.rig.tempDir(), 'plan');
    await this.run(['plan', '-input=false', `-out=${file}`], options);
    const plan = JSON.parse((await this.run(['show', '-json', file], options)).stdout) as Plan;
    return [
      ...(plan.resource_changes ?? []).map(({ address, change }) => `${change.actions.join('+')} ${address}`),
      ...Object.entries(plan.output_changes ?? {}).map(([name, { actions }]) => `${actions.join('+')} output.${name}`),
    ].filter((line) => !line.startsWith('no-op '));
  }

  /** The same in sorted order, without the records that keelson keeps in state, which change nothing in the cluster. */
  async objectChanges(options?: TerraformOptions): Promise<string[]> {
    return (await this.changes(options)).filter((line) => !/ (terraform_data|data\.\w+)\.keelson__/.test(line)).sort();
  }

  /** The state as text, whichever backend holds it. */
  async state(options?: TerraformOptions): Promise<string> {
    return (await this.run(['state', 'pull'], options)).stdout;
  }
}
