// Reads a management cluster, and stands in for the controllers that do not run on it.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { mapValues } from '../../lib/values/collections';
import { renderTemplate } from '../../lib/values/template';
import { applyFolder, type KubeObject, type Rig } from './support';

export const CLUSTER_KINDS = [
  'clusters.cluster.x-k8s.io',
  'yandexclusters',
  'kubeadmcontrolplanes',
  'machinedeployments',
  'machinehealthchecks',
  'yandexmachinetemplates',
  'kubeadmconfigtemplates',
  'clusterresourcesets',
  'helmchartproxies',
].join(',');

export type Stored = KubeObject & { readonly metadata: { readonly generation: number }; readonly type?: string };

interface Reference {
  readonly kind: string;
  readonly name: string;
}

export async function create(rig: Rig, objects: readonly object[]): Promise<void> {
  const folder = await rig.tempDir();
  await writeFile(join(folder, 'list.json'), JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
  await applyFolder(rig, folder);
}

export async function stored(rig: Rig, namespace: string, kinds = CLUSTER_KINDS): Promise<Stored[]> {
  const list = await rig.kubectl('get', kinds, '--namespace', namespace, '--output=json');
  return (JSON.parse(list) as { items: Stored[] }).items;
}

export function ofKind(objects: readonly Stored[], ...kinds: string[]): Stored[] {
  return objects.filter(({ kind }) => kinds.includes(kind));
}

export function titles(objects: readonly Stored[]): string[] {
  return objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`).sort();
}

/** Differs as soon as an object is created again, or its spec changes. */
export function revisions(objects: readonly Stored[]): Record<string, string> {
  return Object.fromEntries(
    objects.map(({ kind, metadata }) => [`${kind}/${metadata.name}`, `${metadata.uid} ${String(metadata.generation)}`]),
  );
}

/** What the specs refer to by kind and name, at any depth. */
export function references(objects: readonly Stored[]): string[] {
  const within = (value: unknown): string[] => {
    if (typeof value !== 'object' || value === null) return [];
    const { kind, name } = value as Partial<Reference>;
    return kind && name ? [`${kind}/${name}`] : Object.values(value).flatMap(within);
  };
  return objects.flatMap(({ spec }) => within(spec)).sort();
}

export function decoded({ data = {} }: KubeObject): Record<string, string> {
  return Object.fromEntries(Object.entries(data).map(([key, text]) => [key, Buffer.from(text, 'base64').toString()]));
}

/** The API server also stands in for the new cluster, and this for the ClusterResourceSet controller. */
export async function applyResourceSet(rig: Rig, namespace: string): Promise<string[]> {
  const [set] = await stored(rig, namespace, 'clusterresourcesets');
  const folder = await rig.tempDir();
  for (const { kind, name } of set?.spec?.resources as Reference[]) {
    const source = await rig.get<Stored>(kind, name, namespace);
    if (kind === 'Secret') expect(source.type).toBe('addons.cluster.x-k8s.io/resource-set');
    for (const [key, text] of Object.entries(kind === 'Secret' ? decoded(source) : (source.data ?? {}))) {
      await writeFile(join(folder, `${name}.${key}.yaml`), text);
    }
  }
  return (await applyFolder(rig, folder, '--output=name')).stdout.trim().split('\n');
}

interface ExternalSecretSpec {
  readonly data: readonly { readonly secretKey: string; readonly remoteRef: { readonly key: string } }[];
  readonly target: {
    readonly name: string;
    readonly template: { readonly type: string; readonly data: Record<string, string> };
  };
}

/** Stands in for External Secrets. */
export async function fulfilExternalSecrets(
  rig: Rig,
  namespace: string,
  store: Readonly<Record<string, string>>,
): Promise<void> {
  const secrets = (await stored(rig, namespace, 'externalsecrets')).map(({ spec }) => {
    const { data, target } = spec as unknown as ExternalSecretSpec;
    const fetched = Object.fromEntries(data.map(({ secretKey, remoteRef }) => [secretKey, store[remoteRef.key] ?? '']));
    const stringData = mapValues(target.template.data, (text) => renderTemplate(text, fetched));
    return {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: target.name, namespace },
      type: target.template.type,
      stringData,
    };
  });
  await create(rig, secrets);
}
