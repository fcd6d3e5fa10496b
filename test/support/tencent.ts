// A loopback server that follows Tencent's documented API for the two calls that keelson makes.
import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const KEYS = { secretId: 'AKIDmadeUpForTests', secretKey: 'madeUpKeyForTests', token: 'madeUpTokenForTests' };
export const CLUSTER = 'cls-test1234';
export const USERS: Record<string, number> = { alice: 200000000901, Alice: 200000000901, bob: 200000000902 };

export interface Received {
  readonly action: string;
  readonly body: { ClusterId?: string; SubaccountUins?: string[]; Name?: string };
  readonly headers: IncomingHttpHeaders;
  readonly at: number;
}

/** Returns the `Response` to send, `'handled'` if it has taken over, or nothing for the usual answer. */
export type Fault = (call: Received, index: number, response: ServerResponse) => object | 'handled' | undefined;

export function commonName(id: string | number): string {
  return `${id}-1700000000`;
}

export function refusal(Code: string, Message = 'Refused.'): object {
  return { Error: { Code, Message } };
}

/** In another order than they were asked for. */
export function commonNames(ids: readonly string[]): object {
  return { CommonNames: ids.toReversed().map((id) => ({ SubaccountUin: id, CN: commonName(id) })) };
}

function isSigned(headers: IncomingHttpHeaders, payload: string): boolean {
  const [, id, scope = '', signature] =
    /Credential=([^/]+)\/(\S+), .*Signature=(\w+)/.exec(headers.authorization ?? '') ?? [];
  const hash = (data: string): string => createHash('sha256').update(data).digest('hex');
  const request = `POST\n/\n\ncontent-type:application/json\nhost:127.0.0.1\n\ncontent-type;host\n${hash(payload)}`;
  const expected = [
    ...scope.split('/'),
    `TC3-HMAC-SHA256\n${headers['x-tc-timestamp']}\n${scope}\n${hash(request)}`,
  ].reduce((key, data) => createHmac('sha256', key).update(data).digest(), Buffer.from(`TC3${KEYS.secretKey}`));
  return id === KEYS.secretId && signature === expected.toString('hex');
}

function answer({ action, body, headers }: Received): object {
  const call = `${action} ${headers['x-tc-version']}`;
  if (call === 'GetUser 2019-01-16') {
    const Uin = USERS[body.Name ?? ''];
    return Uin ? { Uin, Name: body.Name } : refusal('ResourceNotFound.UserNotExist');
  }
  if (call !== 'DescribeClusterCommonNames 2018-05-25') return refusal('InvalidAction');
  if (!headers['x-tc-region']) return refusal('MissingParameter');
  if (body.ClusterId !== CLUSTER) return refusal('ResourceNotFound.ClusterNotFound');
  const ids = body.SubaccountUins ?? [];
  return ids.length > 50 || ids.some((id) => typeof id !== 'string') ? refusal('InvalidParameter') : commonNames(ids);
}

export async function startTencent(fault?: Fault): Promise<{ url: string; calls: Received[]; stop(): void }> {
  const calls: Received[] = [];
  const server = createServer(async (request, response) => {
    const { headers } = request;
    const payload = await text(request);
    const call = { action: String(headers['x-tc-action']), body: JSON.parse(payload), headers, at: performance.now() };
    const index = calls.push(call) - 1;
    const result = isSigned(headers, payload)
      ? (fault?.(call, index, response) ?? answer(call))
      : refusal('AuthFailure.SignatureFailure');
    if (result !== 'handled') response.end(JSON.stringify({ Response: { ...result, RequestId: 'r-1' } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    calls,
    stop: () => server.close().closeAllConnections(),
  };
}
