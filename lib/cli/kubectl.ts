// Reads a cluster through the user's own kubectl, so that every way of logging in works.
import { execFile, type ExecFileException } from 'node:child_process';
import type { ObjectRef } from '../conditions/types';
import { remember } from '../values/collections';
import { isMap, listAt, mapAt, parseJsonMap, type JsonMap } from '../values/json';
import { CliError } from './errors';

export interface KubectlOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly timeoutSeconds: number;
}

export type Kind = Pick<ObjectRef, 'apiVersion' | 'kind'>;

interface Resource {
  readonly root: string;
  readonly plural: string;
  readonly namespaced: boolean;
}

interface Result {
  readonly error: ExecFileException | null;
  readonly stdout: string;
  readonly stderr: string;
}

const FROM_INPUT = ['--filename=-', '--output=json'];
/** The server objects to an object, and not to the account or the connection. */
const REFUSAL =
  /\bis invalid\b|\((Invalid|BadRequest)\)|denied the request|failed to create typed|only dynamically provisioned/;

/**
 * To read one object, it requests an API path instead of `kind name`. That way a name cannot be taken for a flag, a
 * missing kind is a plain 404, and the answer depends neither on kubectl's discovery cache nor on the context's namespace.
 */
export class Kubectl {
  private readonly answers = new Map<string, Promise<JsonMap | undefined>>();

  constructor(private readonly options: KubectlOptions) {}

  async serves(kind: Kind): Promise<boolean> {
    return (await this.resource(kind)) !== undefined;
  }

  /** `undefined` if the object or its kind does not exist. */
  async get(ref: ObjectRef): Promise<JsonMap | undefined> {
    const resource = await this.resource(ref);
    if (!resource) return undefined;
    if (resource.namespaced && !ref.namespace) {
      throw new CliError(
        `${ref.kind} "${ref.name}" is read without a namespace. Add \`namespace\` where the app names it.`,
      );
    }
    const scope = resource.namespaced ? `/namespaces/${segment(ref.namespace ?? '')}` : '';
    return this.request(`${resource.root}${scope}/${resource.plural}/${segment(ref.name)}`);
  }

  /** `undefined` if the cluster does not serve the kind. */
  async isNamespaced(kind: Kind): Promise<boolean | undefined> {
    return (await this.resource(kind))?.namespaced;
  }

  /** Those of the objects that exist, as the cluster has them. It must serve all their kinds. */
  async getAll(objects: readonly JsonMap[]): Promise<JsonMap[]> {
    if (objects.length === 0) return [];
    const names = objects.map(({ apiVersion, kind, metadata }) => {
      const { name, namespace } = mapAt(metadata);
      return { apiVersion, kind, metadata: { name, namespace } };
    });
    const { error, stdout, stderr } = await this.execute(['get', '--ignore-not-found', ...FROM_INPUT], names);
    if (error) throw new CliError(`kubectl cannot read the app's objects: ${this.explain(error, stderr)}`);
    return itemsIn(stdout);
  }

  /** What a server-side apply would make of each object, or the server's reason for refusing it. */
  async dryRun(objects: readonly JsonMap[], manager: string): Promise<(JsonMap | string)[]> {
    if (objects.length === 0) return [];
    const flags = ['--server-side', '--force-conflicts', '--dry-run=server', `--field-manager=${manager}`];
    const { error, stdout, stderr } = await this.execute(['apply', ...flags, ...FROM_INPUT], objects);
    if (!error) return itemsIn(stdout);
    if (!REFUSAL.test(stderr)) throw new CliError(`kubectl cannot make a dry run: ${this.explain(error, stderr)}`);
    if (objects.length === 1)
      return [
        stderr
          .replace(/^Warning: .*\n/gm, '')
          .trim()
          .replace(/\s*\n\s*/g, ' '),
      ];
    // kubectl prints no result if any object is refused.
    const half = objects.length >> 1;
    return (
      await Promise.all([objects.slice(0, half), objects.slice(half)].map((part) => this.dryRun(part, manager)))
    ).flat();
  }

  /** Lists the objects in one namespace, or else in all. */
  async list(
    kind: Kind,
    query: { labelSelector?: string; fieldSelector?: string },
    namespace?: string,
  ): Promise<JsonMap[]> {
    const resource = await this.resource(kind);
    const scope = namespace === undefined ? '' : `/namespaces/${segment(namespace)}`;
    const list =
      resource && (await this.request(`${resource.root}${scope}/${resource.plural}?${new URLSearchParams(query)}`));
    return mapsIn(list, 'items');
  }

  /** The labels of the Secrets that match a selector in any namespace. kubectl does not print their data. */
  async secretLabels(selector: string): Promise<JsonMap[]> {
    const template = '--output=jsonpath={range .items[*]}{.metadata.labels}{"\\n"}{end}';
    const text = await this.run('Secrets', ['secrets', '--all-namespaces', `--selector=${selector}`, template]);
    return (text ?? '').split('\n').flatMap((line) => (line.trim() ? [parse(line, 'Secrets')] : []));
  }

  private async resource({ apiVersion, kind }: Kind): Promise<Resource | undefined> {
    const root = `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion.split('/').map(segment).join('/')}`;
    const found = mapsIn(await this.request(root), 'resources').find(
      (resource) => resource.kind === kind && !String(resource.name).includes('/'),
    );
    return found && { root, plural: segment(String(found.name)), namespaced: found.namespaced === true };
  }

  private request(path: string): Promise<JsonMap | undefined> {
    return remember(this.answers, path, async () => {
      const text = await this.run(path, [`--raw=${path}`]);
      return text === undefined ? undefined : parse(text, path);
    });
  }

  private async run(what: string, args: readonly string[]): Promise<string | undefined> {
    const { error, stdout, stderr } = await this.execute(['get', ...args]);
    if (!error) return stdout;
    if (/^Error from server \(NotFound\)/m.test(stderr)) return undefined;
    throw new CliError(`kubectl cannot read ${what}: ${this.explain(error, stderr)}`);
  }

  private execute(args: readonly string[], items?: readonly object[]): Promise<Result> {
    const { kubeconfig, context, timeoutSeconds } = this.options;
    const flags = Object.entries({ kubeconfig, context }).flatMap(([name, value]) =>
      value === undefined ? [] : `--${name}=${value}`,
    );
    const limits = { timeout: Math.ceil(timeoutSeconds * 1000), killSignal: 'SIGKILL', maxBuffer: 2 ** 28 } as const;
    return new Promise((resolve) => {
      execFile('kubectl', [...args, ...flags], limits, (error, stdout, stderr) => resolve({ error, stdout, stderr }))
        .stdin?.on('error', () => undefined)
        .end(items && JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    });
  }

  private explain(error: ExecFileException, stderr: string): string {
    if (error.code === 'ENOENT') return 'it is not installed, or not on PATH.\n  Install kubectl, and try again.';
    if (error.killed) {
      return `no answer in ${this.options.timeoutSeconds} s.\n  Check --kubeconfig and --context, or raise --timeout.`;
    }
    // The error is not shown, because kubectl quotes the part of the kubeconfig that it cannot parse, such as a key.
    if (/error loading config file|invalid configuration:.*proxy/i.test(stderr)) {
      const [, line] = /yaml: line (\d+):/.exec(stderr) ?? [];
      return `its kubeconfig does not load${line ? `, because of line ${line}` : ''}.\n  Run \`kubectl config view\` to see why.`;
    }
    if (/[\r\n]/.test(this.options.kubeconfig ?? '')) {
      return '--kubeconfig is text of several lines.\n  Give the path of the file.';
    }
    // Go reports the start of a password with "/" as an invalid port. Node's message would show the whole command.
    const last = stderr
      .trim()
      .split('\n')
      .at(-1)
      ?.replace(/invalid port ".*"/, 'invalid port');
    const cause = last || `it ended with ${error.signal ?? `status ${error.code}`}.`;
    const fix = stderr.includes('(Forbidden)')
      ? 'Use an account that may read it.'
      : 'Check --kubeconfig and --context.';
    return `${cause}\n  ${fix}`;
  }
}

function segment(name: string): string {
  if (/^\.{0,2}$|[/%]/.test(name)) throw new CliError(`"${name}" cannot be the name of anything in a cluster.`);
  return encodeURIComponent(name);
}

function mapsIn(object: JsonMap | undefined, key: string): JsonMap[] {
  return listAt(object, key).filter((item) => isMap(item));
}

/** kubectl prints nothing for no object, and a List only for several. */
function itemsIn(text: string): JsonMap[] {
  const answer = text.trim() === '' ? undefined : parse(text, "the app's objects");
  return answer?.kind === 'List' ? mapsIn(answer, 'items') : answer ? [answer] : [];
}

function parse(text: string, what: string): JsonMap {
  const value = parseJsonMap(text);
  if (value) return value;
  throw new CliError(`kubectl's answer for ${what} is not a JSON object.\n  Check --kubeconfig and --context.`);
}
