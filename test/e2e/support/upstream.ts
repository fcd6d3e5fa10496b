import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { cachedFolder } from './cache';
import { Child } from './child';
import { CHECKOUT } from './paths';

export type CrdSet =
  | 'addons-operator'
  | 'argo-cd'
  | 'cert-manager'
  | 'cluster-api'
  | 'cluster-api-addon-helm'
  | 'cluster-api-yandex'
  | 'external-secrets'
  | 'external-secrets-stores'
  | 'flux'
  | 'gateway-api'
  | 'longhorn'
  | 'metallb'
  | 'traefik';

/** The folder of upstream schemas: `KEELSON_UPSTREAM`, a copy beside the checkout, or a cached download. */
export async function upstreamFolder(): Promise<string> {
  if (process.env.KEELSON_UPSTREAM) return resolve(process.env.KEELSON_UPSTREAM);
  const beside = resolve(CHECKOUT, '../shared/upstream');
  if (existsSync(beside)) return beside;

  const script = join(CHECKOUT, 'scripts/upstream.mjs');
  return cachedFolder('upstream', await readFile(script, 'utf8'), async (dir) => {
    await new Child(process.execPath, [script, dir], { env: process.env }).result();
  });
}

export async function crdFile(name: CrdSet): Promise<string> {
  return join(await upstreamFolder(), 'crds', `${name}.yaml`);
}
