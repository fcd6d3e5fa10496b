// Pulls from an OCI registry, with the logins of `helm registry login` and of Docker.
import { basename } from 'node:path';
import type { Advice } from './failures';
import { pullArchive } from './pull-archive';
import { PullError, type Pulled, type Source } from './source';

export function registrySource(url: string, chart: string): Source {
  const host = url.slice('oci://'.length).split('/')[0];
  const advice: Advice = {
    login: `Log in with \`helm registry login ${host}\`. Some registries also answer so for a chart that does not exist.`,
    certificate: "Add the registry's CA to the system's certificates, or name its file in SSL_CERT_FILE.",
    missing: [`${url} has no such chart or version`, "Check the registry's path, the chart's name and the version."],
  };
  const pull = async (wanted: string): Promise<Pulled> => {
    const file = await pullArchive(`${url}/${chart}`, wanted || '*', url, advice);
    // Helm names the file after the tag, which may differ from the version in Chart.yaml.
    const tag = basename(file, '.tgz').slice(basename(chart).length + 1);
    return { file, version: tag.replace('_', '+') };
  };
  return {
    pull,
    // Helm has no command that lists a registry's tags.
    resolve: (wanted) =>
      pull(wanted).then(
        ({ version }) => version,
        (error: unknown) =>
          error instanceof PullError && error.kind === 'missing' ? undefined : Promise.reject(error),
      ),
  };
}
