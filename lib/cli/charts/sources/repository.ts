// Pulls from a Helm repository. `helm pull --repo URL` would download the index for each chart, and ignore the user's
// login and certificates. So the index is downloaded once, under the name that the repository has in the user's Helm.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { choose, newestFirst } from '../../../charts/versions';
import { unlessThrows } from '../../../values/catch-error';
import { remember } from '../../../values/collections';
import { listAt, textAt, type Json } from '../../../values/json';
import { lazy } from '../../../values/lazy';
import { didYouMean } from '../../../values/suggest';
import { withoutCredentials } from '../../../values/url-credentials';
import { workFolder } from '../cache';
import { errorLine, pullFailure, type Advice } from './failures';
import { pullArchive } from './pull-archive';
import { PullError, runBounded, type Source } from './source';

interface Index {
  readonly name: string;
  /** Points Helm at the downloaded index, and away from the user's own cache. */
  readonly env: NodeJS.ProcessEnv;
  readonly advice: Advice;
  readonly versions: ReadonlyMap<string, readonly string[]>;
}

export class Repositories {
  private readonly indexes = new Map<string, Promise<Index>>();
  /** Helm prints the names and URLs of the user's repositories, so keelson never reads their passwords. */
  private readonly configured = lazy(async () => {
    const { ok, stdout, stderr } = await runBounded('helm', ['repo', 'list', '--output=json']);
    if (!ok && !stderr.includes('no repositories')) {
      // Helm's message may quote the file.
      throw new PullError("Helm's list of repositories does not load", 'Run `helm repo list` to see why.');
    }
    return rows(stdout).map((row) => ({ name: textAt(row, 'name'), url: plainUrl(textAt(row, 'url')) }));
  });

  /** @param url A URL, or `@NAME` as a chart's dependency may give it. */
  source(url: string, chart: string): Source {
    const versions = async (): Promise<readonly string[]> => {
      const all = (await this.index(url)).versions;
      const found = all.get(chart);
      if (found) return found;
      const fix = didYouMean(chart, all.keys()) ?? "Check the chart's name and the repository's URL.";
      throw new PullError(`${url} has no chart "${chart}"`, fix);
    };
    const resolve = async (wanted: string): Promise<string | undefined> => choose(await versions(), wanted || '*');
    return {
      resolve,
      pull: async (wanted) => {
        const version = await resolve(wanted);
        if (version === undefined) {
          const newest = newestFirst(await versions()).slice(0, 5);
          throw new PullError(`${url} has no such version`, `Its newest versions are ${newest.join(', ')}.`);
        }
        const { name, env, advice } = await this.index(url);
        const missing = [`${url} lists it, but its archive is not found`, "Tell the repository's owner."] as const;
        return { version, file: await pullArchive(`${name}/${chart}`, version, url, { ...advice, missing }, env) };
      },
    };
  }

  private index(url: string): Promise<Index> {
    return remember(this.indexes, plainUrl(url), () => this.download(url));
  }

  private async download(url: string): Promise<Index> {
    const alias = /^(?:@|alias:)(.*)/.exec(url)?.[1];
    const own = (await this.configured()).find((each) => each.name === alias || each.url === plainUrl(url));
    if (alias !== undefined && !own) {
      throw new PullError(`Helm has no repository named "${alias}"`, 'Add it with `helm repo add`.');
    }
    const name = own?.name ?? 'keelson';
    const folder = workFolder();
    const env = { HELM_REPOSITORY_CACHE: folder, ...(!own && { HELM_REPOSITORY_CONFIG: join(folder, 'list.yaml') }) };
    const add = `helm repo add ${own ? `--force-update ${name}` : 'NAME'} ${own?.url ?? url}`;
    const advice: Advice = {
      login: `Log in with \`${add} --username USER --password-stdin\`.`,
      certificate: `Run \`${add}\` with --ca-file, and with --cert-file and --key-file if it asks for a client certificate.`,
      missing: [`${url} is not a Helm repository: its index.yaml is not found`, 'Check the URL.'],
    };
    const args = own ? ['update', '--', name] : ['add', '--', name, url];
    const result = await runBounded('helm', ['repo', ...args], { env });
    // Some versions of Helm exit with 0 if an update fails.
    if (!existsSync(join(folder, `${name}-index.yaml`))) throw pullFailure(result, url, advice);

    const list = await runBounded('helm', ['search', 'repo', '--versions', '--devel', '--output=json'], { env });
    if (!list.ok) throw new PullError(`the index of ${url} does not load: ${errorLine(list.stderr)}`, 'Try again.');
    const versions = new Map<string, string[]>();
    for (const row of rows(list.stdout)) {
      remember(versions, textAt(row, 'name').slice(name.length + 1), () => []).push(textAt(row, 'version'));
    }
    return { name, env, advice, versions };
  }
}

function rows(json: string): Json[] {
  return listAt(unlessThrows(() => JSON.parse(json) as Json));
}

/** Equal for two URLs of one repository. */
function plainUrl(url: string): string {
  const parsed = unlessThrows(() => new URL(url));
  return (parsed?.host ? `${parsed.protocol}//${parsed.host}${parsed.pathname}` : withoutCredentials(url)).replace(
    /\/+$/,
    '',
  );
}
