import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { workFolder } from '../cache';
import { PLAIN_HTTP, pullFailure, type Advice } from './failures';
import { runBounded } from './source';

const LOOPBACK_REGISTRY = /^oci:\/\/(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?\//;

/** Runs `helm pull`, and gives the path of the archive. */
export async function pullArchive(
  reference: string,
  version: string,
  url: string,
  advice: Advice,
  env?: NodeJS.ProcessEnv,
): Promise<string> {
  const folder = workFolder();
  // Helm 4 has a cache by the digests that an index claims, which would hide a replaced archive.
  const options = { env: { ...env, HELM_CONTENT_CACHE: workFolder() } };
  const args = [`--version=${version}`, `--destination=${folder}`, '--', reference];
  let result = await runBounded('helm', ['pull', ...args], options);
  if (!result.ok && PLAIN_HTTP.test(result.stderr) && LOOPBACK_REGISTRY.test(reference)) {
    result = await runBounded('helm', ['pull', '--plain-http', ...args], options);
  }
  const [name] = readdirSync(folder);
  if (!result.ok || name === undefined) throw pullFailure(result, url, advice);
  return join(folder, name);
}
