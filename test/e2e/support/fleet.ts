import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ArgoCdTarget, GitOpsApp, RootApplication } from 'keelson/gitops';
import { apply, APPLICATIONS, type Loose } from './argo-cd';
import { GitRepository } from './git';
import type { Rig } from './rig';

/** A GitOps repository, and the root Application through which the rig's Argo CD follows it. */
export class Fleet {
  static async create(rig: Rig, root: string): Promise<Fleet> {
    return new Fleet(rig, await GitRepository.start(rig), root);
  }

  private head = '';

  private constructor(
    private readonly rig: Rig,
    readonly git: GitRepository,
    readonly root: string,
  ) {}

  /** For a target's `repository`. */
  get repository() {
    return { url: this.git.url, path: 'clusters' };
  }

  get outdir(): string {
    return join(this.git.folder, 'clusters');
  }

  /** Synthesizes and commits a model, and tells the root of it, as a webhook would. */
  async push(build: (app: GitOpsApp) => void): Promise<void> {
    await rm(this.outdir, { recursive: true, force: true });
    const app = new GitOpsApp({ outdir: this.outdir });
    build(app);
    app.synth();
    await this.commit();
  }

  async commit(): Promise<void> {
    this.head = await this.git.commit();
    if (await this.application(this.root)) await this.refresh(this.root);
  }

  /** Creates the root for a target's folder, as a person does once. */
  async bootstrap(folder: string): Promise<void> {
    const target = new ArgoCdTarget(new GitOpsApp(), 'bootstrap');
    new RootApplication(target, this.root, { repository: { url: this.git.url, path: `clusters/${folder}` } });
    await apply(this.rig, ...target.toJson());
  }

  async refresh(name: string): Promise<void> {
    const annotations = { 'argocd.argoproj.io/refresh': 'normal' };
    await this.rig.api('PATCH', `${APPLICATIONS}/${name}`, { metadata: { annotations } });
  }

  async applications(): Promise<Loose[]> {
    return JSON.parse(await this.rig.api('GET', APPLICATIONS)).items;
  }

  async application(name: string): Promise<Loose> {
    return (await this.applications()).find(({ metadata }) => metadata.name === name);
  }

  /**
   * Repeats a check until it holds, and otherwise fails with what each Application is doing. `polled` Applications are
   * refreshed every few seconds, in place of Argo CD's own poll every few minutes. All others are refreshed once a
   * minute, since Argo CD can miss a change of health until that poll, which may come after this has given up.
   */
  async until(check: () => Promise<unknown>, polled: readonly string[] = []): Promise<void> {
    const deadline = Date.now() + 300_000;
    for (let round = 1; ; round++) {
      try {
        return void (await check());
      } catch (cause) {
        if (Date.now() > deadline) throw new Error(`${String(cause)}\n\n${await this.describe()}`, { cause });
      }
      await sleep(500);
      const all = round % 120 === 0 ? (await this.applications()).map(({ metadata }) => metadata.name) : [];
      // One of them may have been pruned in the meantime.
      await Promise.allSettled(all.map((name) => this.refresh(name)));
      for (const name of round % 8 === 0 ? polled : []) await this.refresh(name);
    }
  }

  /** Waits until the root has synced the last commit, and it and all below it are Synced and Healthy. */
  settled(polled?: readonly string[]): Promise<void> {
    return this.until(async () => {
      const all = await this.applications();
      const tree = new Set([all.find(({ metadata }) => metadata.name === this.root)]);
      expect([...tree][0].status.sync.revision).toBe(this.head);
      for (const { metadata, status, operation } of tree) {
        expect([metadata.name, status.sync.status, status.health.status, operation]).toEqual([
          metadata.name,
          'Synced',
          'Healthy',
          undefined,
        ]);
        for (const { kind, name } of status.resources ?? [])
          if (kind === 'Application' || kind === 'Addon') tree.add(all.find((each) => each.metadata.name === name));
      }
    }, polled);
  }

  private async describe(): Promise<string> {
    const lines = (await this.applications()).map(({ metadata, status = {} }) =>
      [
        metadata.name,
        status.sync?.status,
        status.health?.status,
        status.operationState?.phase,
        status.operationState?.message,
        ...(status.resources ?? []).flatMap(({ name, status }: Loose) =>
          status === 'OutOfSync' ? `${name} differs` : [],
        ),
        ...(status.conditions ?? []).map(({ type, message }: Loose) => `${type}: ${message}`),
      ].join(' | '),
    );
    return [...lines, await this.rig.kubectl('get', 'deployments,daemonsets,pods,services', '-A')].join('\n');
  }
}
