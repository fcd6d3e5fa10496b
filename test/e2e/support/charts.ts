import { existsSync } from 'node:fs';
import { copyFile, cp, mkdir, readFile, readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parse } from 'yaml';
import { writeChart, type Files } from './files';
import { serve, withLogin } from './http';
import { CHECKOUT } from './paths';
import { crdFile, type CrdSet } from './upstream';
import type { Workplace } from './workbench';

interface Fixture {
  readonly name: string;
  readonly versions: readonly string[];
  /** Real CRDs, and the folder of the chart that the real one keeps them in. */
  readonly crds?: { readonly sets: readonly CrdSet[]; readonly folder: 'crds' | 'templates' };
}

const FIXTURES: readonly Fixture[] = [
  { name: 'argo-cd', versions: ['10.1.1'] },
  { name: 'echo', versions: ['1.0.0'] },
  { name: 'cert-manager', versions: ['v1.21.1'], crds: { sets: ['cert-manager'], folder: 'templates' } },
  { name: 'cilium', versions: ['1.20.0'] },
  {
    name: 'external-secrets',
    versions: ['2.9.0'],
    crds: { sets: ['external-secrets', 'external-secrets-stores'], folder: 'templates' },
  },
  { name: 'longhorn', versions: ['1.12.1'], crds: { sets: ['longhorn'], folder: 'templates' } },
  { name: 'metallb', versions: ['0.16.1'], crds: { sets: ['metallb'], folder: 'templates' } },
  { name: 'traefik', versions: ['34.5.0', '41.3.0'], crds: { sets: ['traefik'], folder: 'crds' } },
];

/** A Helm repository on loopback, which ends with the rig. */
export class ChartRepository {
  /** Serves the charts in the folder `KEELSON_CHARTS`, and a fixture for each chart name that is not among them. */
  static async start(rig: Workplace): Promise<ChartRepository> {
    const repository = await ChartRepository.empty(rig);
    await repository.add(...(await realCharts()));
    const real = (parse(await readFile(join(repository.dir, 'index.yaml'), 'utf8')) as { entries: object }).entries;
    for (const fixture of FIXTURES.filter(({ name }) => !(name in real))) await repository.packageFixture(fixture);
    await repository.index();
    return repository;
  }

  /** @param login The `user:password` that it asks for. */
  static async empty(rig: Workplace, login?: string): Promise<ChartRepository> {
    const dir = await rig.tempDir();
    const delays = new Map<string, number>();
    const requests: string[] = [];
    const server = await serve(
      withLogin(login, (request, response) => {
        const file = basename(request.url ?? '');
        requests.push(file);
        sleep(delays.get(file) ?? 0, undefined, { ref: false })
          .then(() => readFile(join(dir, file)))
          .then(
            (content) => response.end(content),
            () => response.writeHead(404).end(),
          );
      }),
    );
    rig.sandbox.defer(server.close);
    return new ChartRepository(rig, dir, server.url, delays, requests, server.close);
  }

  private publishing = Promise.resolve();

  private constructor(
    private readonly rig: Workplace,
    readonly dir: string,
    readonly url: string,
    /** The milliseconds that the server takes to answer, by the name of a file such as `echo-1.0.0.tgz`. */
    readonly delays: Map<string, number>,
    /** The name of each file that was asked for. */
    readonly requests: string[],
    /** Makes the repository unreachable. */
    readonly stop: () => Promise<void>,
  ) {}

  /** Adds chart folders or `.tgz` archives, by absolute path. */
  async add(...charts: string[]): Promise<void> {
    for (const chart of charts) {
      if (chart.endsWith('.tgz')) await copyFile(chart, join(this.dir, basename(chart)));
      else await this.rig.run('helm', ['package', chart, '--destination', this.dir]);
    }
    await this.index();
  }

  /** Adds a chart made of these files. A file that is not text is written as JSON, which is YAML too. */
  async publish(name: string, version: string, files: Files = {}): Promise<void> {
    const chart = join(await this.rig.tempDir(), name);
    await writeChart(chart, name, version, files);
    // Tests that run side by side share the index.
    await (this.publishing = this.publishing.then(() => this.add(chart)));
  }

  private async packageFixture({ name, versions, crds }: Fixture): Promise<void> {
    const chart = join(await this.rig.tempDir(), name);
    await cp(join(CHECKOUT, 'test/e2e/fixtures/charts', name), chart, { recursive: true });
    if (crds) {
      await mkdir(join(chart, crds.folder), { recursive: true });
      for (const set of crds.sets) await copyFile(await crdFile(set), join(chart, crds.folder, `${set}.yaml`));
    }
    for (const version of versions) {
      await this.rig.run('helm', ['package', chart, '--version', version, '--destination', this.dir]);
    }
  }

  private async index(): Promise<void> {
    await this.rig.run('helm', ['repo', 'index', this.dir, '--url', this.url]);
  }
}

/** The path of each chart folder and archive in the folder `KEELSON_CHARTS`, if that is set. */
export async function realCharts(): Promise<string[]> {
  const folder = process.env.KEELSON_CHARTS;
  if (!folder) return [];
  const charts = (await readdir(folder))
    .map((name) => resolve(folder, name))
    .filter((path) => path.endsWith('.tgz') || existsSync(join(path, 'Chart.yaml')));
  if (charts.length === 0) throw new Error(`KEELSON_CHARTS names ${folder}, which holds no chart folder or .tgz.`);
  return charts;
}
