// The compiled CLI and the real SDK against a loopback server. The app is a ready-made dump, which keeps runs short.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DUMP_VERSION } from '../../lib/core/model/dump-format';
import { formatLockFile, type LockedIdentity } from '../../lib/rbac/tke/lock-file';
import type { TkeNeeds } from '../../lib/rbac/cli-data';
import { folderWith, MAIN, type Outcome } from '../support/cli';
import {
  CLUSTER,
  commonName,
  commonNames,
  KEYS,
  refusal,
  startTencent,
  type Fault,
  type Received,
} from '../support/tencent';

interface Scenario {
  /** By target. */
  readonly needs?: Record<string, Partial<TkeNeeds>>;
  readonly lock?: string;
  readonly args?: string[];
  readonly env?: NodeJS.ProcessEnv;
  readonly files?: Record<string, string>;
  readonly fault?: Fault;
}

const ids = Array.from({ length: 120 }, (_, index) => String(200000000001 + index));
const [A, B, C] = ids as [string, string, string];
const [ALICE, BOB] = ['200000000901', '200000000902'];
const NO_KEYS = { TENCENTCLOUD_SECRET_ID: '', TENCENTCLOUD_SECRET_KEY: '', TENCENTCLOUD_SESSION_TOKEN: '' };
const everyone = { prod: { subAccountIds: ids } };

function entry(subAccountId: string, userName?: string): LockedIdentity {
  return { subAccountId, userName, commonName: commonName(subAccountId) };
}

function lockOf(...identities: LockedIdentity[]): string {
  return formatLockFile({ version: 1, clusterId: CLUSTER, identities });
}

async function resolve(scenario: Scenario): Promise<Outcome & { calls: Received[]; lock?: string }> {
  const { needs = { prod: {} }, lock, args = [], files, fault } = scenario;
  const folder = folderWith({
    'cdk8s.yaml': 'app: cp dump.json "$KEELSON_DUMP"',
    ...(lock && { 'tke.json': lock }),
    ...files,
  });
  const lockFile = join(folder, 'tke.json');
  const usual = { clusterId: CLUSTER, region: 'ap-guangzhou', subAccountIds: [A], userNames: [] };
  const targets = Object.entries(needs).map(([name, note]) => ({
    name,
    cliData: { tke: [{ ...usual, ...note, lockFile: join(folder, note.lockFile ?? 'tke.json') }] },
  }));
  writeFileSync(join(folder, 'dump.json'), JSON.stringify({ version: DUMP_VERSION, targets, findings: [] }));
  const { url, calls, stop } = await startTencent(fault);
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    TENCENTCLOUD_SECRET_ID: KEYS.secretId,
    TENCENTCLOUD_SECRET_KEY: KEYS.secretKey,
    TENCENTCLOUD_SESSION_TOKEN: KEYS.token,
    ...scenario.env,
  };
  const command = [MAIN, 'rbac', 'resolve', '--endpoint', url, '--rate', '20', ...args];
  const outcome = await new Promise<Outcome>((done) => {
    const child = execFile(process.execPath, command, { cwd: folder, env, timeout: 45_000 }, (_, stdout, stderr) =>
      done({ status: child.exitCode, stdout, stderr }),
    );
  });
  stop();
  const written = existsSync(lockFile) ? readFileSync(lockFile, 'utf8') : undefined;
  for (const secret of Object.values(KEYS)) expect(outcome.stdout + outcome.stderr + written).not.toContain(secret);
  return { ...outcome, calls, lock: written };
}

function unresolved({ stderr }: Outcome): string[] {
  return Array.from(stderr.matchAll(/unresolved: (.*)/g), ([, user]) => user as string);
}

test.concurrent('120 users go in paced batches of 50, and are matched whatever the order of the answer', async () => {
  const { status, calls, lock, stderr } = await resolve({ needs: everyone, args: ['--rate', '2'] });
  expect({ status, lock }).toEqual({ status: 0, lock: lockOf(...ids.map((id) => entry(id))) });
  expect(calls.map(({ body }) => body.SubaccountUins?.length)).toEqual([50, 50, 20]);
  expect(calls[2]!.at - calls[0]!.at).toBeGreaterThan(500);
  expect(calls[0]?.headers).toMatchObject({ 'x-tc-region': 'ap-guangzhou', 'x-tc-token': KEYS.token });
  expect(stderr).toMatch(/can issue certificates[^]*50 of 120[^]*Wrote tke.json/);
});

test.concurrent('only what is missing is asked for, and what is unused goes', async () => {
  const needs = { prod: { subAccountIds: [A, B, BOB], userNames: ['alice'] } };
  const { calls, lock, stdout } = await resolve({ needs, lock: lockOf(entry(A), entry(C), entry(BOB, 'bob')) });
  expect(calls.map(({ body }) => body.Name ?? body.SubaccountUins)).toEqual(['alice', [B, ALICE]]);
  expect(lock).toBe(lockOf(entry(A), entry(B), entry(ALICE, 'alice'), entry(BOB)));
  expect(stdout).toMatch(/^\+ .*002.*\n- .*003.*\n\+ TKE user "alice".*\n~ .*902.*\n$/);
});

test.concurrent('--refresh replaces what the file holds', async () => {
  const old = lockOf({ subAccountId: A, commonName: 'old' }, entry(C, 'bob'));
  const { lock } = await resolve({ needs: { prod: { userNames: ['bob'] } }, lock: old, args: ['--refresh'] });
  expect(lock).toBe(lockOf(entry(A), entry(BOB, 'bob')));
});

test.concurrent('--target keeps what another target needs, and dropping takes no credentials', async () => {
  const needs = { prod: {}, staging: { subAccountIds: [B] }, other: { lockFile: 'other.json' } };
  const lock = lockOf(entry(A), entry(B), entry(C));
  const outcome = await resolve({ needs, lock, env: NO_KEYS, args: ['--target', 'prod'] });
  expect(outcome).toMatchObject({ status: 0, calls: [], lock: lockOf(entry(A), entry(B)) });
});

test.concurrent.each([
  ['current', 0, '', lockOf(entry(A)).replaceAll('\n', '\r\n')],
  ['absent', 1, `+ sub-account ${A}\n`, undefined],
  ['holding too much', 1, `- sub-account ${B}: ${commonName(B)}\n`, lockOf(entry(A), entry(B))],
])('--check on a file that is %s exits %d, with no call and no credentials', async (_, status, stdout, lock) => {
  expect(await resolve({ lock, env: NO_KEYS, args: ['--check'] })).toMatchObject({ status, stdout, lock, calls: [] });
});

test.concurrent('a partial answer leaves the file whole, and names exactly who is unresolved', async () => {
  const lock = lockOf(entry(BOB));
  const outcome = await resolve({
    needs: { prod: { subAccountIds: ids, userNames: ['alice', 'nobody'] } },
    lock,
    fault: ({ body }) =>
      body.SubaccountUins && commonNames(body.SubaccountUins.filter((id) => id !== B && id !== ALICE)),
  });
  expect(outcome).toMatchObject({ status: 1, stdout: '', lock });
  expect(unresolved(outcome)).toEqual(['TKE user "nobody"', `sub-account ${B}`, `TKE user "alice" (${ALICE})`]);
});

test.concurrent.each([
  [
    'cannot be used',
    [
      [A, ''],
      [B, KEYS.token],
    ],
  ],
  [
    'several CommonNames',
    [
      [A, 'x'],
      [A, 'y'],
    ],
  ],
  [
    'one CommonName',
    [
      [A, 'x'],
      [B, 'x'],
    ],
  ],
])('an answer is not believed: %s', async (why, pairs) => {
  const fault: Fault = () => ({ CommonNames: pairs.map(([SubaccountUin, CN]) => ({ SubaccountUin, CN })) });
  const outcome = await resolve({ needs: { prod: { subAccountIds: [A, B] } }, fault });
  expect(outcome).toMatchObject({ status: 1, lock: undefined, stderr: expect.stringContaining(why) });
  expect(unresolved(outcome)).toHaveLength(2);
});

test.concurrent('two names for one account are refused', async () => {
  const outcome = await resolve({ needs: { prod: { userNames: ['alice', 'Alice'] } } });
  expect(outcome).toMatchObject({ status: 1, lock: undefined, stderr: expect.stringContaining('Several names') });
});

test.concurrent('throttling, a dropped connection and HTTP 503 are retried', async () => {
  const fault: Fault = (_, index, response) => {
    if (index === 0) return refusal('RequestLimitExceeded');
    if (index === 2) response.destroy();
    if (index === 4) response.writeHead(503).end();
    return index % 2 === 0 ? 'handled' : undefined;
  };
  const { status, calls, lock, stderr } = await resolve({ needs: everyone, fault });
  expect(stderr.match(/will be tried again.*|error:.*/g)).toEqual(
    [/RequestLimitExceeded/, /hang up|ECONNRESET/, /HTTP 503/].map((why) => expect.stringMatching(why)),
  );
  expect([status, calls.length, lock]).toEqual([0, 6, lockOf(...ids.map((id) => entry(id)))]);
});

test.concurrent.each<[string, number, Fault]>([
  ['RequestLimitExceeded', 4, () => refusal('RequestLimitExceeded')],
  ["not Tencent's JSON", 4, (_, __, response) => (response.end(KEYS.secretKey), 'handled')],
  ['InternalError.CamNoAuth', 1, () => refusal('InternalError.CamNoAuth')],
  ['ClusterNotFound', 1, () => refusal('ResourceNotFound.ClusterNotFound')],
  ['Credential=***', 1, ({ headers }) => refusal('AuthFailure', JSON.stringify([headers, KEYS]))],
])('a lasting "%s" ends the run after %d calls', async (message, count, fault) => {
  const lock = lockOf(entry(BOB));
  const outcome = await resolve({ needs: everyone, lock, fault });
  expect(outcome).toMatchObject({ status: 1, lock, stderr: expect.stringContaining(message) });
  expect([outcome.calls.length, unresolved(outcome).length]).toEqual([count, 120]);
});

test.concurrent.each<[string, Fault]>([
  ['before its answer', () => 'handled'],
  ['inside its answer', (_, __, response) => (response.write('{"Response":'), 'handled')],
])('a server that hangs %s is given up', async (_, fault) => {
  const outcome = await resolve({ fault, args: ['--timeout', '0.2'] });
  expect(outcome).toMatchObject({
    status: 1,
    lock: undefined,
    stderr: expect.stringMatching(/4 times: no answer .* 0.2 s/),
  });
});

test.concurrent("a named tccli profile gives the credentials and the region, over the environment's keys", async () => {
  const { status, calls } = await resolve({
    needs: { prod: { clusterId: undefined, region: undefined } },
    args: ['--profile', 'work', '--cluster-id', CLUSTER],
    env: { TENCENTCLOUD_SECRET_KEY: 'another' },
    files: {
      '.tccli/work.credential': JSON.stringify({ ...KEYS, token: undefined }),
      '.tccli/work.configure': '{"_sys_param": {"region": "ap-singapore"}}',
    },
  });
  expect([status, calls[0]?.headers['x-tc-region'], calls[0]?.headers['x-tc-token']]).toEqual([
    0,
    'ap-singapore',
    undefined,
  ]);
});

test.concurrent('the cluster can come from the file and the region from the environment, past a proxy', async () => {
  const proxy = await startTencent();
  const { status, calls } = await resolve({
    needs: { prod: { clusterId: undefined, region: undefined } },
    lock: lockOf(),
    env: { TENCENTCLOUD_REGION: 'eu-frankfurt', http_proxy: proxy.url },
  });
  proxy.stop();
  expect([status, calls[0]?.headers['x-tc-region']]).toEqual([0, 'eu-frankfurt']);
});

test.concurrent.each<[string, Scenario]>([
  ['no Tencent credentials', { env: NO_KEYS }],
  ['Set both', { env: { TENCENTCLOUD_SECRET_ID: '' } }],
  ['is not a JSON object', { env: NO_KEYS, files: { '.tccli/default.credential': KEYS.secretKey } }],
  ['cluster is not known', { needs: { prod: { clusterId: undefined } } }],
  ['region is not known', { needs: { prod: { region: undefined } } }],
  ['"cls-other" in --cluster-id', { args: ['--cluster-id', 'cls-other'] }],
  ['in the lock file', { needs: { prod: { clusterId: 'cls-other' } }, lock: lockOf() }],
  ['for one lock file', { needs: { a: {}, b: { lockFile: 'b.json' } }, args: ['--cluster-id', CLUSTER] }],
  ['tke.json: The lock file is damaged', { lock: '{', args: ['--refresh'] }],
  ['--rate is "0"', { args: ['--rate', '0'] }],
])('"%s" exits 2 before any call', async (message, scenario) => {
  const expected = { status: 2, calls: [], lock: scenario.lock, stderr: expect.stringContaining(message) };
  expect(await resolve(scenario)).toMatchObject(expected);
});
