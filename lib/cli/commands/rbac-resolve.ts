import { CLUSTER_ID, formatLockFile, REGION, type LockedIdentity } from '../../rbac/tke/lock-file';
import { chooseTargets, loadTargets, type AppOptions } from '../app';
import { CliError, EXIT, type ExitCode } from '../errors';
import { shown } from '../files';
import { checkOption, numberOption } from '../options';
import { complain, printLines, tell } from '../output';
import { TencentApi } from '../tencent/api';
import { lookUp, type Cluster } from '../tencent/lookup';
import { defaultRegion, findCredentials } from '../tencent/profile';
import { addressOf, type RouteOptions } from '../tencent/route';
import { changesTo, knownFrom, locksOf, missingUsers, stillUsed, type Lock } from '../tke-lock-status';

export interface ResolveOptions extends AppOptions, RouteOptions {
  readonly clusterId?: string;
  readonly region?: string;
  readonly profile?: string;
  readonly timeout: string;
  readonly rate: string;
  readonly refresh?: boolean;
  readonly check?: boolean;
}

export async function run(options: ResolveOptions): Promise<ExitCode> {
  const settings = {
    timeoutSeconds: numberOption('--timeout', options.timeout, 'seconds', 3600),
    callsPerSecond: numberOption('--rate', options.rate, 'calls a second', 20),
    addresses: { tke: addressOf('tke', options), cam: addressOf('cam', options) },
  };
  checkOption('--cluster-id', options.clusterId, CLUSTER_ID);
  checkOption('--region', options.region, REGION);
  const targets = loadTargets({ app: options.app });
  const locks = locksOf(targets, chooseTargets(targets, options.target), options).filter(
    (lock) => lock.previous || lock.subAccountIds.length + lock.userNames.length > 0,
  );
  if (locks.length === 0) tell('No grant needs a TKE lock file, so there is nothing to resolve.');
  if (options.check) return locks.map(check).every(Boolean) ? EXIT.fine : EXIT.findings;

  // All mistakes in the command are reported before the first call to Tencent.
  const lookups = locks.flatMap((lock) => {
    const known = knownFrom(options.refresh ? [] : lock.previous?.identities);
    const count = missingUsers(lock, known).length;
    return count > 0 ? { lock, known, count, cluster: clusterOf(lock, options.profile) } : [];
  });
  const results = new Map<Lock, readonly LockedIdentity[]>(locks.map((lock) => [lock, stillUsed(lock)]));
  let api: TencentApi | undefined;
  let failed = false;
  for (const { lock, known, count, cluster } of lookups) {
    api ??= new TencentApi({ ...settings, credentials: findCredentials(options.profile) });
    tell(
      `Asking Tencent about ${count} ${count === 1 ? 'user' : 'users'} of ${cluster.clusterId} in ${cluster.region}. ` +
        'This can issue certificates: each user who has none for the cluster gets one.',
    );
    const { identities, unresolved } = await lookUp(api, cluster, lock, known);
    results.set(lock, identities);
    for (const [why, users] of unresolved) {
      const lines = users.map((user) => `\n  unresolved: ${user}`);
      complain('error', `${shown(lock.lockFile)}: ${why}${lines.join('')}`);
      failed = true;
    }
  }
  if (failed) throw new CliError('Not every user was resolved, so no lock file was changed.', EXIT.findings);
  for (const [lock, identities] of results) save(lock, identities);
  return EXIT.fine;
}

function clusterOf(lock: Lock, profile: string | undefined): Cluster {
  const unknown = (what: string, sources: string): CliError =>
    new CliError(
      `${shown(lock.lockFile)}: The ${what} is not known.\n  Give ${sources} to \`TkeIdentities.fromLockFile\`.`,
    );
  if (lock.clusterId === undefined) throw unknown('cluster', '--cluster-id, or `clusterId`');
  const region = lock.region ?? defaultRegion(profile);
  if (region === undefined) throw unknown('region', '--region, TENCENTCLOUD_REGION, or `region`');
  checkOption('The region', region, REGION);
  return { clusterId: lock.clusterId, region };
}

function check(lock: Lock): boolean {
  const missing = missingUsers(lock, knownFrom(lock.previous?.identities));
  const changes = [...missing.map((user) => `+ ${user}`), ...changesTo(lock, stillUsed(lock))];
  printLines(changes);
  const file = shown(lock.lockFile);
  if (changes.length === 0) tell(`${file} is up to date.`);
  else complain('error', `${file} is out of date.\n  Run \`keelson rbac resolve\`, and commit the file.`);
  return changes.length === 0;
}

function save(lock: Lock, identities: readonly LockedIdentity[]): void {
  const changes = changesTo(lock, identities);
  if (changes.length === 0) return tell(`${shown(lock.lockFile)} is up to date.`);
  // The cluster is known here, because a change comes from an existing lock file or from a call for that cluster.
  lock.write(formatLockFile({ version: 1, clusterId: lock.clusterId as string, identities }));
  printLines(changes);
  tell(`Wrote ${shown(lock.lockFile)}. Commit it: synthesis reads it.`);
}
