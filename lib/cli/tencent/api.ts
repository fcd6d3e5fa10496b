// Calls Tencent's API with a rate limit, a timeout and retries, and removes the credentials from every error.
import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../values/describe';
import { tell } from '../output';
import type { Credentials } from './profile';
import { proxyFor, type Service } from './route';

export interface ApiSettings {
  readonly credentials: Credentials;
  readonly addresses: Readonly<Record<Service, URL>>;
  readonly timeoutSeconds: number;
  readonly callsPerSecond: number;
}

export interface Call {
  readonly service: Service;
  readonly action: string;
  readonly region?: string;
  readonly parameters: object;
}

export type Answer = { readonly response: unknown } | { readonly failure: string };

interface Failure {
  readonly failure: string;
  /** A `particular` failure affects only this call. A `general` failure would affect every call. */
  readonly kind: 'transient' | 'particular' | 'general';
}

interface SdkError {
  readonly code?: unknown;
  readonly httpCode?: number;
  readonly requestId?: string;
}

const VERSIONS = { tke: '2018-05-25', cam: '2019-01-16' } as const;
const RETRY_DELAYS_MS = [250, 750, 1500];

// TKE reports some permanent refusals as InternalError, and a wrong cluster as InvalidParameter.
const TRANSIENT_CODE = /^(RequestLimitExceeded|ServiceUnavailable|Internal(Server)?Error)(?!.*(Auth|NotFound|Param))/;
const PARTICULAR_CODE = /^(ResourceNotFound\.UserNotExist|InvalidParameter(?!.*(Cluster|Region)))/;
const TRANSIENT_NETWORK = /ECONNRESET|ETIMEDOUT|EPIPE|EAI_AGAIN|socket hang up|socket disconnected/;

function classify(error: unknown): Failure {
  const { code, httpCode, requestId } = error as SdkError;
  // An error without a request id comes from parsing the response. Its message would quote a part of the body.
  if (requestId === undefined) return { failure: "the answer is cut off, or not Tencent's JSON", kind: 'transient' };
  if (httpCode !== undefined) {
    return { failure: `HTTP ${httpCode}`, kind: httpCode === 429 || httpCode >= 500 ? 'transient' : 'general' };
  }
  const message = messageOf(error);
  if (typeof code !== 'string') {
    return { failure: message, kind: TRANSIENT_NETWORK.test(message) ? 'transient' : 'general' };
  }
  return {
    failure: `${code}: ${message}${requestId && ` (request ${requestId})`}`,
    kind: TRANSIENT_CODE.test(code) ? 'transient' : PARTICULAR_CODE.test(code) ? 'particular' : 'general',
  };
}

export class TencentApi {
  private nextCallAt = 0;
  private stopped = false;

  constructor(private readonly settings: ApiSettings) {}

  /** After a general failure, or when the retries are used up, all later calls fail without being sent. */
  async call(call: Call): Promise<Answer> {
    if (this.stopped) return { failure: 'not asked, after an earlier failure' };
    for (let retries = 0; ; retries++) {
      const outcome = await this.attempt(call);
      if ('response' in outcome) return outcome;
      const failure = this.redact(outcome.failure);
      const delay = outcome.kind === 'transient' ? RETRY_DELAYS_MS[retries] : undefined;
      if (delay === undefined) {
        this.stopped = outcome.kind !== 'particular';
        return { failure: `${call.action} failed${retries > 0 ? ` ${retries + 1} times` : ''}: ${failure}` };
      }
      tell(`${call.action} will be tried again: ${failure}`);
      await sleep(delay);
    }
  }

  redact(text: string): string {
    const { secretId, secretKey, token } = this.settings.credentials;
    return [secretId, secretKey, ...(token ? [token] : [])]
      .flatMap((secret) => [secret, encodeURIComponent(secret)])
      .sort((a, b) => b.length - a.length)
      .reduce((rest, secret) => rest.replaceAll(secret, '***'), text)
      .replace(/Signature=[0-9a-f]+/g, 'Signature=***');
  }

  private async attempt({ service, action, region, parameters }: Call): Promise<{ response: unknown } | Failure> {
    const { credentials, addresses, timeoutSeconds, callsPerSecond } = this.settings;
    const { CommonClient } = await import('tencentcloud-sdk-nodejs-common');
    const url = addresses[service];
    const proxy = proxyFor(url, process.env);
    // The SDK reads `http_proxy` unless it is given an agent.
    const route = proxy ? { proxy } : { agent: url.protocol === 'http:' ? new HttpAgent() : new HttpsAgent() };
    const client = new CommonClient(url.host, VERSIONS[service], {
      credential: credentials,
      region,
      profile: { language: 'en-US', httpProfile: { protocol: `${url.protocol}//`, reqTimeout: 0, ...route } },
    });

    await sleep(Math.max(0, this.nextCallAt - performance.now()));
    this.nextCallAt = performance.now() + 1000 / callsPerSecond;
    // The SDK's own time-out leaves the socket open when a body stalls.
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), timeoutSeconds * 1000);
    try {
      return { response: await client.request(action, parameters, { signal: abort.signal }) };
    } catch (error) {
      if (!abort.signal.aborted) return classify(error);
      return { failure: `no answer from ${url.host} in ${timeoutSeconds} s`, kind: 'transient' };
    } finally {
      clearTimeout(timer);
      abort.abort();
    }
  }
}
