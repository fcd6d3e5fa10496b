// The formats of text that the API server checks in a custom resource. It ignores a format that it does not know.
import { isIP } from 'node:net';

interface TextFormat {
  /** Completes "it must be ...". */
  readonly expected: string;
  test(text: string): boolean;
}

const SECOND = 1e9;
/** In nanoseconds. The server also reads words that start with a unit's long name, such as "3 days". */
const UNITS: readonly [RegExp, number][] = [
  [/^(ns$|nano)/, 1],
  [/^([uµμ]s$|micro)/, 1e3],
  [/^(ms$|milli)/, 1e6],
  [/^(s$|sec)/, SECOND],
  [/^(m$|min)/, 60 * SECOND],
  [/^(hr?$|hour)/, 3600 * SECOND],
  [/^(d$|day)/, 86_400 * SECOND],
  [/^(wk?$|week)/, 604_800 * SECOND],
];
const GO_DURATION = /^[-+]?(0|((\d+(\.\d*)?|\.\d+)([nuµμm]?s|m|h))+)$/;

/** The nanoseconds of a text in the format `duration`. */
export function parseDuration(text: string): bigint | undefined {
  const isGo = GO_DURATION.test(text);
  const parts = [...text.matchAll(isGo ? /([\d.]+)([^\d.]+)/g : /(\d+)\s*([A-Za-zµ]+)/g)].flatMap(([, count, unit]) => {
    const size = UNITS.find(([names]) => names.test(String(unit).toLowerCase()))?.[1];
    return size === undefined ? [] : Math.round(Number(count) * size);
  });
  const total = parts.reduce((sum, part) => sum + part, 0);
  if ((!isGo && parts.length === 0) || !Number.isFinite(total)) return undefined;
  return BigInt(isGo && text.startsWith('-') ? -total : total);
}

function isDate(text: string): boolean {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN;
  // JavaScript reads 30 February as a day in March.
  return !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
}

function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[-+]\d\d:\d\d)$/.test(time);
}

/** The formats allow leading zeros in an address, which Go itself refuses. */
function ipVersion(text: string): number {
  return text.includes('%') ? 0 : isIP(text.replace(/\b0+(?=[\da-f])/gi, ''));
}

function isCidr(text: string): boolean {
  const [, address = '', prefix] = /^(.*)\/(\d+)$/.exec(text) ?? [];
  const version = ipVersion(address);
  return version !== 0 && Number(prefix) <= (version === 4 ? 32 : 128);
}

/** What Go's `url.ParseRequestURI` takes: a URL with a scheme, or an absolute path. */
export function isRequestUri(text: string): boolean {
  const [, scheme, rest = ''] = /^([a-z][-+.a-z\d]*:)?([^?]*)/i.exec(text) ?? [];
  if (/[^ -~\u0080-\uffff]/.test(text)) return false;
  if (!rest.startsWith('/')) return scheme !== undefined || text === '*';
  const host = (scheme && /^\/\/(?:[^/]*@)?([^/]*)/.exec(rest)?.[1]) ?? '';
  return !/%(?![\da-f]{2})/i.test(rest) && !/[ #\\^`{|}]|:(?!\d*$)[^:\]]*$/.test(host);
}

const LETTER = String.raw`\d\p{S}\p{L}`;
const HOSTNAME = `^([${LETTER}]-?[${LETTER}]{0,62}|([${LETTER}]([-${LETTER}]{0,61}[${LETTER}])?\\.)+\\p{L}{2,63})$`;

const matching = (expected: string, pattern: RegExp): TextFormat => ({ expected, test: (text) => pattern.test(text) });

function uuid(version = '', variant = '.'): TextFormat {
  const pattern = `^h{8}-?h{4}-?(?=${version})h{4}-?(?=${variant})h{4}-?h{12}$`.replaceAll('h', '[\\da-f]');
  return matching(`a UUID${version && ` of version ${version}`}`, new RegExp(pattern, 'i'));
}

const FORMATS = new Map<string, TextFormat>(
  Object.entries({
    bsonobjectid: matching('24 hexadecimal digits', /^[\da-f]{24}$/i),
    byte: { expected: 'base64', test: (text) => text.length % 4 === 0 && /^[A-Za-z\d+/]+={0,2}$/.test(text) },
    cidr: { expected: 'a CIDR such as 192.0.2.0/24', test: isCidr },
    date: { expected: 'a date such as 2030-01-31', test: isDate },
    datetime: { expected: 'a time such as 2030-01-31T12:00:00Z', test: isDateTime },
    duration: { expected: 'a duration such as 90s', test: (text) => parseDuration(text) !== undefined },
    email: matching('an e-mail address', /[^\s@]@\s*[^\s@]/),
    hexcolor: matching('a colour such as #00ff00', /^#?([\da-f]{3}){1,2}$/i),
    hostname: { expected: 'a host name', test: (text) => text.length < 256 && new RegExp(HOSTNAME, 'u').test(text) },
    ipv4: { expected: 'an IPv4 address', test: (text) => text.includes('.') && ipVersion(text) !== 0 },
    ipv6: { expected: 'an IPv6 address', test: (text) => ipVersion(text) === 6 },
    mac: matching('a MAC address', /^(([\da-f]{2}[-:]){5,19}[\da-f]{2}|([\da-f]{4}\.?){2,9}[\da-f]{4})$/i),
    uri: { expected: 'a URL or an absolute path', test: isRequestUri },
    uuid: uuid(),
    uuid3: uuid('3'),
    uuid4: uuid('4', '[89ab]'),
    uuid5: uuid('5', '[89ab]'),
  } satisfies Record<string, TextFormat>),
);

export function textFormat(name: string): TextFormat | undefined {
  return FORMATS.get(name.replaceAll('-', ''));
}
