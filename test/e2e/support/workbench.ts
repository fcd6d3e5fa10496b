// Real Helm and the compiled CLI, without a cluster.
import { mkdir, mkdtemp, readdir, readFile, symlink } from 'node:fs/promises';
import { join, relative } from 'node:path';
import type { Child, RunOptions, RunResult } from './child';
import { writeFiles, type Files } from './files';
import { CHECKOUT } from './paths';
import { Sandbox } from './sandbox';
import { installTools } from './tools';

const MAIN = join(CHECKOUT, 'build/lib/cli/main.js');

/** What a loopback server needs. A `Rig` is one too. */
export type Workplace = Pick<Workbench, 'sandbox' | 'tempDir' | 'run'>;

/** A sandbox with Helm on PATH, and with a Helm configuration and a keelson cache of its own. */
export class Workbench {
  /** Uses the `helm` in the folder `KEELSON_HELM`, if that is set. */
  static async start(): Promise<Workbench> {
    const sandbox = await Sandbox.create();
    sandbox.addToPath(process.env.KEELSON_HELM ?? join(await installTools('main'), 'bin'));
    Object.assign(sandbox.env, {
      KEELSON_CACHE: join(sandbox.dir, 'cache'),
      DOCKER_CONFIG: join(sandbox.dir, 'docker'),
      GIT_CONFIG_GLOBAL: join(sandbox.dir, 'gitconfig'),
      GIT_CONFIG_NOSYSTEM: '1',
    });
    return new Workbench(sandbox);
  }

  private constructor(readonly sandbox: Sandbox) {}

  tempDir(): Promise<string> {
    return mkdtemp(join(this.sandbox.dir, 'tmp-'));
  }

  /** Throws with the output on failure. */
  run(command: string, args: readonly string[], options?: RunOptions): Promise<RunResult> {
    return this.sandbox.run(command, args, options);
  }

  /** A new project. See `ChartProject.setApp` for `body`. */
  project(body: string): Promise<ChartProject> {
    return projectIn(this, body);
  }

  stop(): Promise<void> {
    return this.sandbox.dispose();
  }
}

export async function projectIn(place: Workplace, body: string): Promise<ChartProject> {
  const project = new ChartProject(place.sandbox, await place.tempDir());
  await mkdir(join(project.dir, 'node_modules'));
  await symlink(CHECKOUT, join(project.dir, 'node_modules/keelson'));
  await project.write({ 'cdk8s.yaml': 'app: node main.js\n' });
  await project.setApp(body);
  return project;
}

export class ChartProject {
  constructor(
    private readonly sandbox: Sandbox,
    readonly dir: string,
  ) {}

  /** The app runs `body` with `app`, its Argo CD target `prod`, `keelson`, `gitops` and `Addon` in scope. */
  setApp(body: string): Promise<void> {
    return this.write({
      'main.js': `
        const [keelson, gitops] = [require('keelson'), require('keelson/gitops')];
        const { Addon } = keelson;
        const app = new gitops.GitOpsApp();
        const prod = new gitops.ArgoCdTarget(app, 'prod');
        ${body}
        app.synth();`,
    });
  }

  write(files: Files): Promise<void> {
    return writeFiles(this.dir, files);
  }

  read(path: string): Promise<string> {
    return readFile(join(this.dir, path), 'utf8');
  }

  /** The text of every file, by its path. */
  async files(): Promise<Record<string, string>> {
    const below = async (folder: string): Promise<string[]> => {
      const entries = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => name !== 'node_modules');
      const paths = entries.map((entry) =>
        (entry.isDirectory() ? below : (path: string) => [path])(join(folder, entry.name)),
      );
      return (await Promise.all(paths)).flat();
    };
    const paths = (await below(this.dir)).map((path) => relative(this.dir, path));
    return Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await this.read(path)] as const)));
  }

  /** Runs the CLI, and does not throw if it fails. */
  keelson(args: readonly string[], options?: RunOptions): Promise<RunResult> {
    return this.spawn(args, options).done;
  }

  spawn(args: readonly string[], options?: RunOptions): Child {
    return this.sandbox.spawn(process.execPath, [MAIN, ...args], { cwd: this.dir, ...options });
  }
}
