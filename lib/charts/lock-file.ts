// keelson.lock.json: the exact version and digest of each chart. `keelson lock` writes it, and synthesis reads it.
import { compareText, isMap } from '../values/json';
import { whyNotJson } from '../values/text';

/** Both are in the folder in which the app runs. */
export const LOCK_FILE = 'keelson.lock.json';
export const CHARTS_FOLDER = 'keelson.charts';

export const LOCK_VERSION = 1;

/** A chart as an addon names it. It has either `chart` or `path`. */
export interface ChartRef {
  readonly repoUrl: string;
  readonly chart?: string;
  readonly path?: string;
  /** A version, a range of versions or a Git revision. */
  readonly version: string;
}

export interface LockedChart extends ChartRef {
  /** The `version` that the app asks for. */
  readonly requested: string;
  /** The one version, Git tag or commit that targets emit. */
  readonly version: string;
  /** In hex. It is the digest of the archive, or of the files of a folder. */
  readonly sha256: string;
}

export interface Lock {
  readonly version: typeof LOCK_VERSION;
  readonly charts: readonly LockedChart[];
}

/** A committed file that cannot be used. The message is a clause, to follow the file's name. */
export class LockError extends Error {
  constructor(
    message: string,
    readonly fix = 'Restore it from version control. Deleting it and running `keelson lock` works too, but moves every range.',
  ) {
    super(message);
  }
}

/** Argo CD names an OCI chart by its whole URL and the path ".". This gives every chart one form. */
export function canonicalRef({ repoUrl, chart, path, version }: ChartRef): ChartRef {
  const url = repoUrl.endsWith('/') ? repoUrl.slice(0, -1) : repoUrl;
  if (chart !== undefined) return { repoUrl: url, chart, version };
  const [, registry, name] = (path === '.' && /^(oci:\/\/.+)\/([^/]+)$/.exec(url)) || [];
  return registry ? { repoUrl: registry, chart: name, version } : { repoUrl: url, path, version };
}

/** Equal for two references that ask for the same thing. */
export function refKey(ref: ChartRef): string {
  const { repoUrl, chart, path, version } = canonicalRef(ref);
  return `${repoUrl}\n${chart ?? `/${path}`}\n${version}`;
}

/** The `refKey` of what the app asked for. */
export function requestKey(locked: LockedChart): string {
  return refKey({ ...locked, version: locked.requested });
}

/** The chart's name, or else the last part of its folder or repository. */
export function nameOf(ref: ChartRef): string {
  const { repoUrl, chart, path } = canonicalRef(ref);
  return chart ?? (`${repoUrl.replace(/\.git$/, '')}/${path}`.split('/').findLast((part) => /\w/.test(part)) as string);
}

/** What the names of a chart's files in `CHARTS_FOLDER` start with. */
export function fileStem(locked: LockedChart): string {
  return `${nameOf(locked)}-${locked.version.slice(0, 24)}-${locked.sha256.slice(0, 8)}`.replace(/[^\w.-]|^\./g, '_');
}

/** Parses a JSON file that has a format version. Throws a `LockError`. */
export function parseVersioned(text: string, version: number): Record<string, unknown> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new LockError(whyNotJson(text, error));
  }
  if (isMap(json) && json.version === version) return json;
  if (!isMap(json) || typeof json.version !== 'number' || json.version < version)
    throw new LockError(`it does not have \`"version": ${version}\``);
  throw new LockError(`it has format version ${json.version}, and this keelson reads ${version}`, 'Upgrade keelson.');
}

export function hasConflictMarkers(text: string): boolean {
  return /^<{7} /m.test(text);
}

/** Throws a `LockError`. */
export function parseLock(text: string): Lock {
  if (hasConflictMarkers(text))
    throw new LockError(
      'it has merge conflicts',
      'Settle those in the app, and run `keelson lock`, which keeps both sides.',
    );
  const { charts } = parseVersioned(text, LOCK_VERSION);
  if (!Array.isArray(charts)) throw new LockError('it has no list `charts`');
  const keys = new Set<string>();
  charts.forEach((entry: unknown, index) => {
    const fields = isMap(entry) ? entry : {};
    const needed = ['repoUrl', 'path' in fields ? 'path' : 'chart', 'requested', 'version', 'sha256'];
    const missing = needed.find((key) => typeof fields[key] !== 'string' || fields[key] === '');
    if (missing) throw new LockError(`charts[${index}] has no \`${missing}\` that is text`);
    const locked = entry as LockedChart;
    if (!/^[\da-f]{64}$/.test(locked.sha256)) throw new LockError(`charts[${index}].sha256 is not 64 hex digits`);
    if (keys.has(requestKey(locked))) throw new LockError(`it has ${nameOf(locked)} ${locked.requested} twice`);
    keys.add(requestKey(locked));
  });
  return { version: LOCK_VERSION, charts: charts as LockedChart[] };
}

/** Sorted, so that a review shows only real changes. */
export function formatLock(charts: readonly LockedChart[]): string {
  const sorted = charts
    .toSorted((a, b) => compareText(nameOf(a), nameOf(b)) || compareText(requestKey(a), requestKey(b)))
    .map(({ chart, path, repoUrl, requested, version, sha256 }) => ({
      chart,
      path,
      repoUrl,
      requested,
      version,
      sha256,
    }));
  return `${JSON.stringify({ version: LOCK_VERSION, charts: sorted }, null, 2)}\n`;
}
