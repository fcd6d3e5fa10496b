import { COMMON_NAME, SUB_ACCOUNT_ID, type LockedIdentity } from '../../rbac/tke/lock-file';
import { append } from '../../values/collections';
import { getPath, listAt } from '../../values/json';
import { tell } from '../output';
import { describeUser, type Known, type Needs } from '../tke-lock-status';
import type { TencentApi } from './api';

export interface Cluster {
  readonly clusterId: string;
  readonly region: string;
}

export interface Resolution {
  readonly identities: readonly LockedIdentity[];
  /** The users that could not be resolved, grouped by the reason. */
  readonly unresolved: ReadonlyMap<string, readonly string[]>;
}

type Found = string | { readonly failure: string };

const BATCH_SIZE = 50;
const NAMES_PER_PROGRESS_LINE = 20;

function accountId(uin: unknown): string | undefined {
  // A number beyond the safe range has lost digits, and would name someone else's account.
  const id = Number.isSafeInteger(uin) ? String(uin) : uin;
  return typeof id === 'string' && SUB_ACCOUNT_ID.pattern.test(id) ? id : undefined;
}

async function findAccount(api: TencentApi, Name: string): Promise<Found> {
  const answer = await api.call({ service: 'cam', action: 'GetUser', parameters: { Name } });
  if ('failure' in answer) return answer;
  return accountId(getPath(answer.response, 'Uin')) ?? { failure: 'GetUser answered without a usable Uin' };
}

function commonNameIn(response: unknown, id: string, api: TencentApi): Found {
  const entries = listAt(response, 'CommonNames').filter((entry) => accountId(getPath(entry, 'SubaccountUin')) === id);
  const names = [...new Set(entries.map((entry: unknown) => getPath(entry, 'CN')))];
  const [name] = names;
  if (names.length === 0) return { failure: 'Tencent gave no CommonName. Check that the sub-account exists' };
  if (names.length > 1) return { failure: 'Tencent gave several CommonNames for one account' };
  const usable = typeof name === 'string' && COMMON_NAME.pattern.test(name) && api.redact(name) === name;
  return usable ? name : { failure: 'Tencent gave a CommonName that cannot be used' };
}

async function findCommonNames(api: TencentApi, cluster: Cluster, ids: readonly string[]): Promise<Map<string, Found>> {
  const found = new Map<string, Found>();
  for (let start = 0; start < ids.length; start += BATCH_SIZE) {
    const batch = ids.slice(start, start + BATCH_SIZE);
    const answer = await api.call({
      service: 'tke',
      action: 'DescribeClusterCommonNames',
      region: cluster.region,
      parameters: { ClusterId: cluster.clusterId, SubaccountUins: batch },
    });
    for (const id of batch) found.set(id, 'failure' in answer ? answer : commonNameIn(answer.response, id, api));
    if ('response' in answer && ids.length > BATCH_SIZE) tell(`Asked for ${found.size} of ${ids.length} accounts.`);
  }
  return found;
}

/** Asks Tencent only about the users that are not in `known`. */
export async function lookUp(api: TencentApi, cluster: Cluster, needs: Needs, known: Known): Promise<Resolution> {
  const unresolved = new Map<string, string[]>();
  const namesById = new Map<string, string[]>(needs.subAccountIds.map((id) => [id, []]));
  const total = needs.userNames.filter((name) => !known.accounts.has(name)).length;
  let asked = 0;
  for (const userName of needs.userNames) {
    const id = known.accounts.get(userName) ?? (await findAccount(api, userName));
    if (typeof id === 'string') append(namesById, id, userName);
    else append(unresolved, id.failure, describeUser({ userName }));
    if (!known.accounts.has(userName) && ++asked % NAMES_PER_PROGRESS_LINE === 0 && typeof id === 'string') {
      tell(`Looked up ${asked} of ${total} user names.`);
    }
  }

  const missing = [...namesById.keys()].filter((id) => !known.commonNames.has(id));
  const commonNames = new Map<string, Found>([...known.commonNames, ...(await findCommonNames(api, cluster, missing))]);
  const holders = new Map<Found | undefined, string[]>();
  for (const id of namesById.keys()) append(holders, commonNames.get(id), id);

  const identities: LockedIdentity[] = [];
  for (const [subAccountId, userNames] of namesById) {
    const commonName = commonNames.get(subAccountId) as Found;
    const refuse = (why: string): void => {
      for (const userName of userNames.length > 0 ? userNames : [undefined]) {
        append(unresolved, why, describeUser({ subAccountId, userName }));
      }
    };
    if (typeof commonName !== 'string') refuse(commonName.failure);
    else if (holders.get(commonName)?.length !== 1) refuse('Several accounts have one CommonName');
    else if (userNames.length > 1) refuse('Several names stand for one account. Use only its current name');
    else identities.push({ subAccountId, userName: userNames[0], commonName });
  }
  return { identities, unresolved };
}
