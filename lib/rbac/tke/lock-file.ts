// The committed record of TKE identities, which `keelson rbac resolve` writes and synthesis reads.
import { listOf, matching, object, required, text } from '../../extend';
import type { Format } from '../../kubernetes/names';
import { repeats } from '../../values/collections';
import { compareText, isMap } from '../../values/json';
import { whyNotJson } from '../../values/text';

/** An id is text, so that leading zeros are kept. No account has the id 0. */
export const SUB_ACCOUNT_ID: Format = { pattern: /^(?!0+$)\d{1,20}$/, expected: 'digits, such as "200000000001"' };
export const CLUSTER_ID: Format = { pattern: /^cls-[a-z0-9-]+$/, expected: 'a TKE cluster id, such as "cls-abcd1234"' };
/** The pattern refuses a zone, such as ap-guangzhou-3. */
export const REGION: Format = { pattern: /^[a-z]+(-[a-z][a-z0-9]*)+$/, expected: 'a region, such as "ap-guangzhou"' };
export const IDENTITY_NAME: Format = {
  pattern: /^[^\s\p{C}]([^\p{C}]*[^\s\p{C}])?$/u,
  expected: 'text that is not empty, without control characters or spaces around it',
};
/** Kubernetes keeps `system:` for its own users, `system:anonymous` among them. */
export const COMMON_NAME: Format = {
  pattern: /^(?!system:)[^\s\p{C}]+$/u,
  expected: 'a CommonName, such as "200000000001-1700000000"',
};

export interface LockedIdentity {
  readonly subAccountId: string;
  /** Set only if the account was looked up by name. */
  readonly userName?: string;
  readonly commonName: string;
}

export interface LockFile {
  readonly version: 1;
  readonly clusterId: string;
  /** No two share a `subAccountId`, a `userName` or a `commonName`. */
  readonly identities: readonly LockedIdentity[];
}

const IDENTITY_KEYS = ['subAccountId', 'userName', 'commonName'] as const;

function damaged(why: string): Error {
  return new Error(
    `The lock file is damaged: ${why.replace(/(?<![.?])$/, '.')}\n  Restore it from version control, or delete it and run \`keelson rbac resolve\`.`,
  );
}

const LOCK_FILE = object<LockFile>({
  version: required(matching('1', (value) => value === 1)),
  clusterId: required(text(CLUSTER_ID)),
  identities: required(
    listOf(
      object<LockedIdentity>({
        subAccountId: required(text(SUB_ACCOUNT_ID)),
        userName: text(IDENTITY_NAME),
        commonName: required(text(COMMON_NAME)),
      }),
    ),
  ),
});

/** Throws an Error whose message has the cause and, on a second line, the way out. The caller adds the file's name. */
export function parseLockFile(content: string): LockFile {
  let json: unknown;
  try {
    json = JSON.parse(content);
  } catch (error) {
    throw damaged(whyNotJson(content, error));
  }
  if (isMap(json) && typeof json.version === 'number' && json.version > 1) {
    throw new Error(
      `The lock file has version ${json.version}, newer than this keelson reads (1).\n  Upgrade keelson.`,
    );
  }
  if (!isMap(json)) throw damaged('it is not an object');
  const file = LOCK_FILE.read(json, '', ({ message, fix, check }) => {
    if (!check) throw damaged(`${message} ${fix}`);
  }) as LockFile;
  for (const key of IDENTITY_KEYS) {
    const values = file.identities.flatMap((identity) => identity[key] ?? []);
    const [twice] = repeats(values, String);
    if (twice) throw damaged(`it has the ${key} "${twice[0]}" twice`);
  }
  return file;
}

/** Sorted by account, so that a review shows only real changes. */
export function formatLockFile({ version, clusterId, identities }: LockFile): string {
  const sorted = identities
    .map(({ subAccountId, userName, commonName }) => ({ subAccountId, userName, commonName }))
    .sort((a, b) => compareText(a.subAccountId, b.subAccountId));
  return `${JSON.stringify({ version, clusterId, identities: sorted }, null, 2)}\n`;
}
