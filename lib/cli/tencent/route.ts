import { CliError } from '../errors';

export type Service = 'tke' | 'cam';

export interface RouteOptions {
  readonly endpoint?: string;
  readonly international?: boolean;
}

function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function addressOf(service: Service, { endpoint, international }: RouteOptions): URL {
  if (endpoint === undefined) return new URL(`https://${service}${international ? '.intl' : ''}.tencentcloudapi.com`);
  const url = URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  // The message does not quote the endpoint, because it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`) {
    throw new CliError('--endpoint must be https://HOST or https://HOST:PORT, with no user, path or query.');
  }
  if (url.protocol === 'http:' && !isLoopback(url)) {
    throw new CliError(`--endpoint ${url.origin} is not encrypted.\n  Use https. Plain http is for loopback only.`);
  }
  return url;
}

/** Chooses the proxy here, because the SDK sends everything to `http_proxy` and ignores `no_proxy`. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  const proxy = env.https_proxy || env.HTTPS_PROXY || env.http_proxy;
  if (!proxy || isLoopback(url)) return undefined;
  const names = [`.${url.hostname}`, `.${url.hostname}:${url.port || 443}`];
  const exempt = (env.no_proxy || env.NO_PROXY || '')
    .toLowerCase()
    .split(/[\s,]+/)
    .some((entry) => entry === '*' || names.some((name) => name.endsWith(`.${entry.replace(/^\*?\./, '')}`)));
  if (exempt) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
