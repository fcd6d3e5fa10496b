import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Response {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  readonly body: string;
}

export interface LoopbackServer {
  readonly url: string;
  readonly close: () => Promise<void>;
}

/** Not `fetch`, which ignores a Host header and takes no CA. Redirects are not followed. */
export async function request(url: string, options: https.RequestOptions = {}, body?: string): Promise<Response> {
  const send = url.startsWith('https:') ? https.request : http.request;
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const outgoing = send(url, { agent: false, timeout: 10_000, ...options }, resolve);
    outgoing.on('timeout', () => outgoing.destroy(new Error(`${url} did not answer.`)));
    outgoing.on('error', reject).end(body);
  });
  return { status: response.statusCode ?? 0, headers: response.headers, body: await text(response) };
}

/** The body of a successful response. */
export async function requestOk(url: string, options?: https.RequestOptions, body?: string): Promise<string> {
  const response = await request(url, options, body);
  if (response.status >= 300) throw new Error(`${url} answered ${String(response.status)}: ${response.body}`);
  return response.body;
}

export async function serve(listener: http.RequestListener): Promise<LoopbackServer> {
  const server = http.createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${String((server.address() as AddressInfo).port)}`,
    close: async () => {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

/** Asks for the Basic login `user:password`, if there is one. */
export function withLogin(login: string | undefined, listener: http.RequestListener): http.RequestListener {
  return (request, response) => {
    if (!login || request.headers.authorization === `Basic ${btoa(login)}`) listener(request, response);
    else response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="test"' }).end();
  };
}
