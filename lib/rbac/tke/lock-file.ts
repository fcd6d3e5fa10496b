// The committed record of TKE identities, which `keelson rbac resolve` writes and synthesis reads.
import { describe } from '../../core/validation/capture';
import type { Format } from '../../core/validation/shapes';
import { compareText, isMap } from '../../values/json';
import { whyNotJson } from '../../values/text';

/** An id is text, so zeros in front stay. No account is 0. */
export const SUB_ACCOUNT_ID: Format = { pattern: /^(?!0+$)\d{1,20}$/, expected: 'digits, such as "200000000001"' };
export const CLUSTER_ID: Format = { pattern: /^cls-[a-z0-9-]+$/, expected: 'a TKE cluster id, such as "cls-abcd1234"' };
/** A zone, such as ap-guangzhou-3, is none. */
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
  /** Only where the account was looked up by name. */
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
    `The lock file is damaged: ${why}.\n  Restore it from version control, or delete it and run \`keelson rbac resolve\`.`,
  );
}

function fieldsOf(value: unknown, at: string, keys: readonly string[]): Record<string, unknown> {
  if (!isMap(value)) throw damaged(`${at} is not an object`);
  const unknown = Object.keys(value).find((key) => !keys.includes(key));
  if (unknown !== undefined) throw damaged(`${at} has the unknown key ${JSON.stringify(unknown)}`);
  return value;
}

function textOf(value: unknown, at: string, { pattern, expected }: Format): string {
  if (typeof value === 'string' && pattern.test(value)) return value;
  throw damaged(`\`${at}\` is ${value === undefined ? 'missing' : describe(value)}, and must be ${expected}`);
}

function identityOf(value: unknown, index: number): LockedIdentity {
  const at = `identities[${index}]`;
  const { subAccountId, userName, commonName } = fieldsOf(value, `\`${at}\``, IDENTITY_KEYS);
  return {
    subAccountId: textOf(subAccountId, `${at}.subAccountId`, SUB_ACCOUNT_ID),
    ...(userName !== undefined && { userName: textOf(userName, `${at}.userName`, IDENTITY_NAME) }),
    commonName: textOf(commonName, `${at}.commonName`, COMMON_NAME),
  };
}

/** Throws an Error whose message has the cause and, on a second line, the way out. The caller adds the file's name. */
export function parseLockFile(text: string): LockFile {
  let json: unknown;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw damaged(whyNotJson(text, error));
  }
  if (isMap(json) && typeof json.version === 'number' && json.version > 1) {
    throw new Error(
      `The lock file has version ${json.version}, newer than this keelson reads (1).\n  Upgrade keelson.`,
    );
  }
  const file = fieldsOf(json, 'it', ['version', 'clusterId', 'identities']);
  if (file.version !== 1) throw damaged('`version` must be 1');
  const clusterId = textOf(file.clusterId, 'clusterId', CLUSTER_ID);
  if (!Array.isArray(file.identities)) throw damaged('`identities` is not a list');
  const identities = file.identities.map(identityOf);
  for (const key of IDENTITY_KEYS) {
    const seen = new Set<string>();
    for (const value of identities.flatMap((identity) => identity[key] ?? [])) {
      if (seen.has(value)) throw damaged(`it has the ${key} "${value}" twice`);
      seen.add(value);
    }
  }
  return { version: 1, clusterId, identities };
}

/** Sorted by account, so that a review shows only real changes. */
export function formatLockFile({ version, clusterId, identities }: LockFile): string {
  const sorted = identities
    .map(({ subAccountId, userName, commonName }) => ({ subAccountId, userName, commonName }))
    .sort((a, b) => compareText(a.subAccountId, b.subAccountId));
  return `${JSON.stringify({ version, clusterId, identities: sorted }, null, 2)}\n`;
}
