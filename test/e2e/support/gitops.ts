import { join } from 'node:path';
import { GitOpsApp } from 'keelson/gitops';
import type { RunResult } from './child';
import type { Rig } from './rig';

/** Applies a folder of manifests. The API server refuses any field that its schemas do not know. */
export function applyFolder(rig: Rig, folder: string, ...flags: string[]): Promise<RunResult> {
  return rig.run('kubectl', ['apply', '--recursive', '--filename', folder, '--validate=strict', ...flags]);
}

/** A GitOps app, built in this process into a folder of the rig, and kubectl to apply it. */
export class GitOpsProject {
  static async create(rig: Rig, build: (app: GitOpsApp) => void): Promise<GitOpsProject> {
    // One level down, so that what is written beside the manifests goes with the rig too.
    const project = new GitOpsProject(rig, join(await rig.tempDir(), 'dist'));
    project.synth(build);
    return project;
  }

  private constructor(
    private readonly rig: Rig,
    readonly outdir: string,
  ) {}

  /** Synthesizes into the same folder, as a user does after editing the app. */
  synth(build: (app: GitOpsApp) => void): void {
    const app = new GitOpsApp({ outdir: this.outdir });
    build(app);
    app.synth();
  }

  /** Applies one target's folder. Its CRDs, and the namespace of its Applications, have to exist. */
  apply(target: string, ...flags: string[]): Promise<RunResult> {
    return applyFolder(this.rig, join(this.outdir, target), ...flags);
  }
}
