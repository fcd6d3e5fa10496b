// Reads a Git repository through the user's `git`, and resolves revisions as Argo CD does.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chooseTag, isCommit, newestFirst } from '../../../charts/versions';
import { remember } from '../../../values/collections';
import { lazy } from '../../../values/lazy';
import { didYouMean } from '../../../values/suggest';
import { workFolder } from '../cache';
import type { HelmResult } from '../helm';
import { pullFailure, type Advice } from './failures';
import { PullError, runBounded, timeoutSeconds } from './source';

export interface Checkout {
  readonly folder: string;
  /** The tag, or else the commit. */
  readonly version: string;
}

/** The files must be the same on every machine, and none of the user's hooks may run. */
const SETTINGS = ['core.autocrlf=false', 'core.eol=lf', 'core.attributesFile=', 'core.hooksPath=/dev/null'];
/** Git sets these for a hook. They would point the commands at the user's own repository. */
const OF_A_HOOK = ['DIR', 'WORK_TREE', 'INDEX_FILE', 'OBJECT_DIRECTORY', 'COMMON_DIR', 'PREFIX', 'NAMESPACE'];

function git(folder: string, ...args: string[]): Promise<HelmResult> {
  const env = {
    ...Object.fromEntries(OF_A_HOOK.map((name) => [`GIT_${name}`, undefined])),
    LC_ALL: 'C',
    GIT_LFS_SKIP_SMUDGE: '1',
    // Neither Git, its credential manager nor ssh may ask a question.
    GIT_TERMINAL_PROMPT: '0',
    GCM_INTERACTIVE: 'never',
    SSH_ASKPASS: 'false',
    SSH_ASKPASS_REQUIRE: 'force',
    // Git's HTTP helper outlives Git, so it needs a limit of its own.
    GIT_HTTP_LOW_SPEED_LIMIT: '1',
    GIT_HTTP_LOW_SPEED_TIME: String(Math.ceil(timeoutSeconds()) + 1),
  };
  return runBounded('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], { cwd: folder, env });
}

export class GitRemote {
  private readonly checkouts = new Map<string, Promise<Checkout>>();
  /** The object of each ref, by the ref's full name. */
  private readonly refs = lazy(async () => {
    const lines = (await this.run(await this.init(), 'ls-remote', '--', this.url)).matchAll(/^(\w+)\t([^\s^]+)$/gm);
    return new Map(Array.from(lines, ([, object, name]) => [name as string, object as string]));
  });

  constructor(private readonly url: string) {}

  /** A tag for a tag or a range of tags, a commit for anything else, or `undefined` if there is no such revision. */
  async resolve(wanted: string): Promise<string | undefined> {
    if (isCommit(wanted)) return wanted.toLowerCase();
    const refs = await this.refs();
    const revision = wanted || 'HEAD';
    const tags = await this.names('tags');
    const tag = tags.find((name) => [name, `refs/tags/${name}`].includes(revision));
    const abbreviated = /^[\da-f]{7,39}$/i.test(revision) ? revision : undefined;
    return chooseTag(tags, revision) ?? tag ?? refs.get(`refs/heads/${revision}`) ?? refs.get(revision) ?? abbreviated;
  }

  async checkout(wanted: string): Promise<Checkout> {
    const version = await this.resolve(wanted);
    if (version === undefined) throw await this.noRevision(wanted);
    return remember(this.checkouts, version, () => this.fetch(version));
  }

  private async fetch(version: string): Promise<Checkout> {
    const folder = await this.init();
    const isTag = !isCommit(version) && (await this.refs()).has(`refs/tags/${version}`);
    const name = isTag ? `refs/tags/${version}` : version;
    // Submodules may have URLs that are relative to this one.
    await this.run(folder, 'remote', 'add', '--', 'origin', this.url);
    const shallow = await git(
      folder,
      'fetch',
      '--progress',
      '--depth=1',
      '--',
      'origin',
      isTag ? `${name}:${name}` : name,
    );
    if (shallow.timedOut) throw this.failure(shallow);
    // Not every server gives a single commit, and none does for an abbreviated one.
    if (!shallow.ok) await this.run(folder, 'fetch', '--progress', '--tags', 'origin');
    const commit = (await git(folder, 'rev-parse', '--verify', '--quiet', `${name}^{commit}`)).stdout.trim();
    if (!commit) throw await this.noRevision(version);
    await this.run(folder, 'checkout', '--progress', '--detach', commit);
    if (existsSync(join(folder, '.gitmodules'))) {
      await this.run(folder, 'submodule', 'update', '--init', '--recursive', '--progress');
    }
    return { folder, version: isTag ? version : commit };
  }

  private async init(): Promise<string> {
    const folder = workFolder();
    await this.run(folder, 'init', '--quiet', '--template=');
    return folder;
  }

  private async names(kind: 'tags' | 'heads'): Promise<string[]> {
    const prefix = `refs/${kind}/`;
    return [...(await this.refs()).keys()].flatMap((name) =>
      name.startsWith(prefix) ? name.slice(prefix.length) : [],
    );
  }

  private async noRevision(wanted: string): Promise<PullError> {
    const tags = await this.names('tags');
    const [newest] = newestFirst(tags);
    const fix =
      didYouMean(wanted, await this.names('heads')) ??
      (newest ? `Its newest tag is ${newest}.` : 'Check the revision, and that it is pushed.');
    return new PullError(`${this.url} has no such branch, tag or commit`, fix);
  }

  private async run(folder: string, ...args: string[]): Promise<string> {
    const result = await git(folder, ...args);
    if (!result.ok) throw this.failure(result);
    return result.stdout;
  }

  private failure(result: HelmResult): PullError {
    const advice: Advice = {
      login: `Set up a credential helper or an SSH key, so that \`git ls-remote ${this.url}\` asks no question.`,
      certificate: "Name the server's CA in Git's `http.sslCAInfo`, or add its SSH key to known_hosts.",
      missing: [`the Git repository ${this.url} is not found`, 'Check the URL, and that your login may read it.'],
    };
    return pullFailure(result, this.url, advice);
  }
}
