import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { Child, type RunOptions, type RunResult } from './child';
import { CHECKOUT } from './paths';
import { PortBlock } from './ports';

// Whatever could point a tool at the developer's own cluster, state or proxy, or tell it that it runs under jest.
const NOT_INHERITED = /^(TF_|TERRAFORM_|TOFU_|CDKTF_|CDK8S_|KUBE|HELM_|CONSUL_|ETCD|TRAEFIK_|JEST_|NODE_ENV$)|_PROXY$/i;

export interface Service {
  /** Starts it and waits until it is ready. Does nothing if it is running. */
  readonly up: () => Promise<void>;
  readonly down: () => Promise<void>;
}

/** A temporary folder, ports, an environment, and every process started in them. */
export class Sandbox {
  static async create(): Promise<Sandbox> {
    return new Sandbox(await mkdtemp(join(tmpdir(), 'keelson-rig-')), await PortBlock.claim());
  }

  readonly env: NodeJS.ProcessEnv;
  private readonly cleanups: (() => Promise<void>)[] = [];

  private constructor(
    readonly dir: string,
    readonly ports: PortBlock,
  ) {
    this.env = {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
      CDK8S_CHECK_UPGRADE: 'false',
      CDKTF_HOME: join(dir, 'cdktf'),
      CHECKPOINT_DISABLE: '1',
      DISABLE_VERSION_CHECK: '1',
      FORCE_COLOR: '0',
      HELM_CACHE_HOME: join(dir, 'helm'),
      HELM_CONFIG_HOME: join(dir, 'helm'),
      HELM_DATA_HOME: join(dir, 'helm'),
      KUBECACHEDIR: join(dir, 'kube-cache'),
      npm_config_update_notifier: 'false',
    };
    this.addToPath(join(CHECKOUT, 'node_modules/.bin'));
    this.defer(() => rm(dir, { recursive: true, force: true, maxRetries: 3 }));
    this.defer(() => ports.release());
  }

  addToPath(dir: string): void {
    this.env.PATH = [dir, this.env.PATH].join(delimiter);
  }

  spawn(command: string, args: readonly string[], options: RunOptions = {}): Child {
    const child = new Child(command, args, { cwd: this.dir, ...options, env: { ...this.env, ...options.env } });
    this.defer(() => child.stop());
    return child;
  }

  run(command: string, args: readonly string[], options?: RunOptions): Promise<RunResult> {
    return this.spawn(command, args, options).result();
  }

  service(command: string, args: readonly string[], probe: () => Promise<unknown>): Service {
    let child: Child | undefined;
    return {
      up: async () => {
        if (!child?.running) child = this.spawn(command, args);
        await child.ready(probe);
      },
      // Killed outright: the API server's graceful shutdown waits for its watchers.
      down: async () => child?.stop('SIGKILL'),
    };
  }

  /** Registers work for `dispose`, which does it in reverse order. */
  defer(cleanup: () => Promise<void>): void {
    this.cleanups.push(cleanup);
  }

  async dispose(): Promise<void> {
    const errors: unknown[] = [];
    for (const cleanup of this.cleanups.splice(0).reverse()) {
      await cleanup().catch((error: unknown) => errors.push(error));
    }
    if (errors.length > 0) throw new AggregateError(errors, 'The rig did not stop cleanly.');
  }
}
