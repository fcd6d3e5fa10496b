// The middlewares that a route can have, and the Traefik objects that they become.
import { ApiObject } from 'cdk8s';
import { anyText, checkOneOf, either, flag, integer, labelName, listOf, mapOf, matching, object } from '../../extend';
import { isDeferred, objectName, refined, required, text, textOrToken, type Fields, type Shape } from '../../extend';
import { isIP } from 'node:net';

/** Give exactly one of these. */
export interface TypedMiddleware {
  /** Answers 403 unless the client has one of these addresses or ranges. */
  readonly allowList?: readonly string[];
  /** Sets headers. Empty text removes one. */
  readonly headers?: {
    readonly request?: Readonly<Record<string, string>>;
    readonly response?: Readonly<Record<string, string>>;
  };
  /** Asks another service about each request, and lets it through if that answers with 2xx. */
  readonly forwardAuth?: {
    readonly address: string;
    /** The headers to copy from that answer to the request, such as the user's name. */
    readonly responseHeaders?: readonly string[];
    /** @default false */
    readonly trustForwardHeader?: boolean;
  };
  /** Removes this start from the path, such as `/api`. */
  readonly stripPrefix?: string;
  /** Answers 429 to a client that sends too many requests. */
  readonly rateLimit?: {
    /** The requests in a period. */
    readonly average: number;
    /** @default 1 */
    readonly burst?: number;
    /** @default '1s' */
    readonly period?: string;
  };
  /** A Middleware that is in the cluster. Its namespace defaults to the route's. */
  readonly existing?: { readonly name: string; readonly namespace?: string };
}

/** One that keelson makes, a Middleware object of your own, or the full name of another provider's, such as `sso@file`. */
export type RouteMiddleware = TypedMiddleware | ApiObject | `${string}@${string}`;

export const PATH = text({ pattern: /^\/[^\s?#*`]*$/, expected: 'a path such as /api, without a query or a wildcard' });

const HEADER = { pattern: /^[\w-]+$/, expected: 'the name of a header' };

const RANGE = refined<string>(textOrToken(), (range, at) => {
  const [, address = '', bits = '0'] = /^([^/]*)(?:\/(\d+))?$/.exec(range) ?? [];
  if (isDeferred(range) || (isIP(address) > 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128))) return undefined;
  return { message: `\`${at}\` is "${range}".`, fix: 'It must be an address, or a range such as 192.0.2.0/24.' };
});

type Part<K extends keyof TypedMiddleware> = NonNullable<TypedMiddleware[K]>;

const FIELDS: Fields<TypedMiddleware> = {
  allowList: listOf(RANGE, 1),
  headers: object<Part<'headers'>>({ request: mapOf(HEADER, anyText), response: mapOf(HEADER, anyText) }),
  forwardAuth: object<Part<'forwardAuth'>>({
    address: required(
      textOrToken({ pattern: /^https?:\/\/\S+$/, expected: 'a URL that starts with http:// or https://' }),
    ),
    responseHeaders: listOf(text(HEADER)),
    trustForwardHeader: flag,
  }),
  stripPrefix: PATH,
  rateLimit: object<Part<'rateLimit'>>({
    average: required(integer(1)),
    burst: integer(1),
    period: text({ pattern: /^(\d+(ms|[smh]))+$/, expected: 'a duration such as 1s or 1m' }),
  }),
  existing: object<Part<'existing'>>({ name: required(objectName), namespace: labelName }),
};

const TYPED = object<TypedMiddleware>(FIELDS);

export const MIDDLEWARE: Shape = either(
  (value) => typeof value === 'string',
  text({ pattern: /^[^\s,/@]+@\w+$/, expected: 'a name with its provider, such as sso@file' }),
  either(
    (value) => ApiObject.isApiObject(value),
    matching('a Middleware', (value) => (value as ApiObject).kind === 'Middleware'),
    {
      ...TYPED,
      read(value, at, report) {
        checkOneOf(value, Object.keys(FIELDS), `\`${at}\``, report);
        return TYPED.read(value, at, report);
      },
    },
  ),
);

/** The end of the Middleware's name, and its spec. */
export function specOf(middleware: TypedMiddleware): [suffix: string, spec: object] {
  const { allowList, headers, forwardAuth, stripPrefix, rateLimit } = middleware;
  if (allowList) return ['allow-list', { ipAllowList: { sourceRange: allowList } }];
  if (stripPrefix) return ['strip-prefix', { stripPrefix: { prefixes: [stripPrefix] } }];
  if (rateLimit) return ['rate-limit', { rateLimit }];
  if (forwardAuth) {
    const { responseHeaders: authResponseHeaders, ...rest } = forwardAuth;
    return ['forward-auth', { forwardAuth: { ...rest, authResponseHeaders } }];
  }
  return ['headers', { headers: { customRequestHeaders: headers?.request, customResponseHeaders: headers?.response } }];
}
