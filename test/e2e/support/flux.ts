// Flux's controllers cannot run in the tests. Its CLI builds each Kustomization, and this file plays the rest.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import type { Loose } from './argo-cd';
import type { Rig } from './rig';
import type { Workplace } from './workbench';

const PREFIX = 'kustomize.toolkit.fluxcd.io';

export const isKustomization = ({ apiVersion }: Loose): boolean => apiVersion.startsWith(`${PREFIX}/`);
export const keyOf = ({ kind, metadata }: Loose): string => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`;

export function rootFor(path: string): Loose {
  const spec = { interval: '10m', path, prune: true, sourceRef: { kind: 'GitRepository', name: 'flux-system' } };
  return {
    apiVersion: `${PREFIX}/v1`,
    kind: 'Kustomization',
    metadata: { name: 'flux-system', namespace: 'flux-system' },
    spec,
  };
}

/** What `flux build kustomization` makes of a Kustomization whose source is the folder `checkout`. */
export async function fluxBuild(place: Workplace, checkout: string, kustomization: Loose): Promise<Loose[]> {
  const file = join(await place.tempDir(), 'kustomization.yaml');
  await writeFile(file, JSON.stringify(kustomization));
  const { metadata, spec } = kustomization;
  const flags = [
    `--namespace=${metadata.namespace}`,
    `--path=${spec.path}`,
    `--kustomization-file=${file}`,
    '--dry-run',
  ];
  const { stdout } = await place.run('flux', ['build', 'kustomization', metadata.name, ...flags], { cwd: checkout });
  return parseAllDocuments(stdout, { version: '1.1' }).flatMap((document) => document.toJS() ?? []);
}

/** Applies and prunes as kustomize-controller does, without health checks. */
export class FluxStandIn {
  private readonly inventories = new Map<string, Loose[]>();

  constructor(
    private readonly rig: Rig,
    private readonly checkout: string,
  ) {}

  /** Returns the Kustomizations that the folder holds, in the order in which they ran. */
  async reconcile(path: string): Promise<Loose[]> {
    const open = (await this.run(rootFor(path))).filter(isKustomization);
    const done: Loose[] = [];
    while (open.length > 0) {
      const isDone = ({ name }: Loose) => done.some(({ metadata }) => metadata.name === name);
      const next = open.findIndex(({ spec }) => (spec.dependsOn ?? []).every(isDone));
      if (next < 0) throw new Error(`These wait for ever: ${open.map(keyOf).join(', ')}`);
      done.push(...open.splice(next, 1));
      await this.run(done.at(-1));
    }
    return done;
  }

  async run(kustomization: Loose): Promise<Loose[]> {
    const objects = await fluxBuild(this.rig, this.checkout, kustomization);
    const kubectl = (items: Loose[], ...args: string[]) =>
      this.rig.run('kubectl', [...args, '--filename=-'], {
        input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
      });
    if (objects.length > 0) {
      const sorted = objects.toSorted((a, b) => Number(b.kind === 'Namespace') - Number(a.kind === 'Namespace'));
      await kubectl(
        sorted,
        'apply',
        '--server-side',
        '--force-conflicts',
        '--field-manager=kustomize-controller',
        '--validate=strict',
      );
    }
    const stale = (this.inventories.get(keyOf(kustomization)) ?? []).filter(
      (old) => !objects.some((each) => keyOf(each) === keyOf(old)),
    );
    this.inventories.set(keyOf(kustomization), objects);
    for (const old of kustomization.spec.prune ? stale : []) {
      const { labels, annotations } = (await this.rig.get<Loose>(old.kind, old.metadata.name, old.metadata.namespace))
        .metadata;
      if (labels[`${PREFIX}/name`] === kustomization.metadata.name && annotations?.[`${PREFIX}/prune`] !== 'disabled')
        await kubectl([old], 'delete');
    }
    return objects;
  }
}
