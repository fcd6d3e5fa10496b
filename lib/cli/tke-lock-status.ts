// What an app needs from each TKE lock file, and what the file is missing.
import { existsSync, realpathSync } from 'node:fs';
import type { TargetDump } from '../core/model/dump-format';
import { readRbacData, type TkeNeeds } from '../rbac/cli-data';
import { parseLockFile, type LockedIdentity, type LockFile } from '../rbac/tke/lock-file';
import { append } from '../values/collections';
import { compareText } from '../values/json';
import { CliError } from './errors';
import { withReadErrors, readText, shown } from './files';
import { beginUpdate } from './write-files';

export type Needs = Pick<TkeNeeds, 'subAccountIds' | 'userNames'>;

export interface Lock extends TkeNeeds {
  readonly previous?: LockFile;
  /** Replaces the file, unless it has changed since it was read. */
  write(text: string): void;
}

export interface Known {
  /** The account id of each user name. */
  readonly accounts: ReadonlyMap<string, string>;
  /** The CommonName of each account id. */
  readonly commonNames: ReadonlyMap<string, string>;
}

export function describeUser({ subAccountId, userName }: Partial<LockedIdentity>): string {
  if (userName === undefined) return `sub-account ${subAccountId}`;
  return `TKE user ${JSON.stringify(userName)}${subAccountId === undefined ? '' : ` (${subAccountId})`}`;
}

function realPath({ lockFile }: TkeNeeds): string {
  return existsSync(lockFile) ? realpathSync(lockFile) : lockFile;
}

/** The value on which all sources agree. Throws if two of them differ. */
function agreedValue(what: string, file: string, sources: readonly [string, string | undefined][]): string | undefined {
  const [first, ...rest] = sources.filter(([, value]) => value !== undefined);
  const other = rest.find(([, value]) => value !== first?.[1]);
  if (!first || !other) return first?.[1];
  throw new CliError(
    `${shown(file)}: The ${what} is "${first[1]}" in ${first[0]}, but "${other[1]}" in ${other[0]}.\n` +
      '  Correct one of them. Each cluster needs a lock file of its own.',
  );
}

/** The lock files of the chosen targets. Each has the needs of all targets, so that no target loses its entries. */
export function locksOf(
  all: readonly TargetDump[],
  chosen: readonly TargetDump[],
  flags: Pick<TkeNeeds, 'clusterId' | 'region'>,
): Lock[] {
  const users = new Map<string, (TkeNeeds & { target: string })[]>();
  for (const target of all) {
    for (const need of readRbacData(target, 'tke')) append(users, realPath(need), { ...need, target: target.name });
  }
  const files = new Set(chosen.flatMap((target) => readRbacData(target, 'tke').map(realPath)));
  if (flags.clusterId !== undefined && files.size > 1) {
    throw new CliError(
      `--cluster-id is for one lock file, and there are ${files.size}.\n` +
        '  Choose one with --target NAME, or give `clusterId` to `TkeIdentities.fromLockFile`.',
    );
  }
  return [...files].map((lockFile) => {
    const needs = users.get(lockFile) ?? [];
    const write = beginUpdate(lockFile);
    const previous = existsSync(lockFile)
      ? withReadErrors(lockFile, () => parseLockFile(readText(lockFile)))
      : undefined;
    const inModel = (key: 'clusterId' | 'region'): [string, string | undefined][] =>
      needs.map((need) => [`target ${need.target}`, need[key]]);
    const union = (key: keyof Needs): string[] => [...new Set(needs.flatMap((need) => need[key]))].sort(compareText);
    return {
      lockFile,
      previous,
      write,
      clusterId: agreedValue('cluster', lockFile, [
        ...inModel('clusterId'),
        ['--cluster-id', flags.clusterId],
        ['the lock file', previous?.clusterId],
      ]),
      region: agreedValue('region', lockFile, [...inModel('region'), ['--region', flags.region]]),
      subAccountIds: union('subAccountIds'),
      userNames: union('userNames'),
    };
  });
}

export function knownFrom(identities: readonly LockedIdentity[] = []): Known {
  return {
    accounts: new Map(identities.flatMap(({ userName, subAccountId }) => (userName ? [[userName, subAccountId]] : []))),
    commonNames: new Map(identities.map(({ subAccountId, commonName }) => [subAccountId, commonName])),
  };
}

/** The users that are not known yet, and have to be looked up at Tencent. */
export function missingUsers({ subAccountIds, userNames }: Needs, { accounts, commonNames }: Known): string[] {
  return [
    ...subAccountIds.filter((id) => !commonNames.has(id)).map((subAccountId) => describeUser({ subAccountId })),
    ...userNames.filter((name) => !accounts.has(name)).map((userName) => describeUser({ userName })),
  ];
}

/** The entries of the file that are still used. An entry loses its user name if only its account id is used. */
export function stillUsed({ previous, subAccountIds, userNames }: Lock): LockedIdentity[] {
  const [ids, names] = [new Set(subAccountIds), new Set<string | undefined>(userNames)];
  return (previous?.identities ?? []).flatMap((identity) => {
    if (names.has(identity.userName)) return identity;
    return ids.has(identity.subAccountId) ? { ...identity, userName: undefined } : [];
  });
}

export function changesTo({ previous }: Lock, identities: readonly LockedIdentity[]): string[] {
  const lines = (list: readonly LockedIdentity[]): Map<string, string> =>
    new Map(list.map((identity) => [identity.subAccountId, `${describeUser(identity)}: ${identity.commonName}`]));
  const [before, after] = [lines(previous?.identities ?? []), lines(identities)];
  return [...new Set([...before.keys(), ...after.keys()])].sort(compareText).flatMap((id) => {
    if (before.get(id) === after.get(id)) return [];
    return after.has(id) ? `${before.has(id) ? '~' : '+'} ${after.get(id)}` : `- ${before.get(id)}`;
  });
}
