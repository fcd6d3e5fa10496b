// The types that Kubernetes adds to CEL: URLs, IP addresses, CIDRs, quantities, versions and named formats.
import { celFunc, celList, CelScalar, type CelFunc, type CelInput, type CelValue } from '@bufbuild/cel';
import type { SemVer } from 'semver';
import { append } from '../../../../values/collections';
import { lazy } from '../../../../values/lazy';
import { overlap, parseAddress, parseCidr, toCidrs, type AddressRange } from '../../../ip-addresses';
import { DNS_LABEL, DNS_SUBDOMAIN, fits, LABEL_KEY, LABEL_VALUE } from '../../../names';
import { isRequestUri, textFormat } from '../formats';
import { MAP, method, optional } from './functions';
import { fail, OpaqueType } from './values';

const { BOOL, DYN, STRING } = CelScalar;

const semver = lazy(() => require('semver') as typeof import('semver'));

/** The functions `name(text)` and `isName(text)`, and the methods that take no argument. */
function define<T>(
  [name, test]: readonly [string, string],
  type: OpaqueType<T>,
  parse: (text: string) => T | undefined,
  methods: Record<string, (content: T) => CelInput>,
): CelFunc[] {
  return [
    celFunc(name, [STRING], DYN, (text) => type.wrap(parse(text) ?? fail(`a text is not a valid ${name}`))),
    celFunc(test, [STRING], BOOL, (text) => parse(text) !== undefined),
    ...Object.entries(methods).map(([each, call]) => method(each, MAP, [], (value) => call(type.unwrap(value)))),
  ];
}

type Url = Partial<Record<'scheme' | 'host' | 'path' | 'query', string>>;

const URL_PARTS =
  /^(?:(?<scheme>[^:/?#]+):)?(?:\/\/(?:[^/?#]*@)?(?<host>[^/?#]*))?(?<path>\/[^?#]*)?[^?#]*(?:\?(?<query>[^#]*))?/;
const URL_TYPE = new OpaqueType<Url>('url', (url) => JSON.stringify(url));

const URLS = define(
  ['url', 'isURL'],
  URL_TYPE,
  (text) => (isRequestUri(text) ? URL_PARTS.exec(text)?.groups : undefined),
  {
    getScheme: ({ scheme = '' }) => scheme.toLowerCase(),
    getHost: ({ host = '' }) => host,
    getHostname: ({ host = '' }) => host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1'),
    getPort: ({ host = '' }) => /:(\d*)$/.exec(host)?.[1] ?? '',
    getEscapedPath: ({ path = '' }) => path.replace(/[^%[\]]+/g, encodeURI),
    getQuery({ query }) {
      const values = new Map<string, string[]>();
      for (const [key, value] of new URLSearchParams(query)) append(values, key, value);
      return values;
    },
  },
);

interface Cidr {
  readonly address: AddressRange;
  readonly range: AddressRange;
}

const ipText = (address: AddressRange): string =>
  toCidrs(address)
    .join()
    .replace(/\/\d+$/, '');
const prefixOf = ({ range }: Cidr): string => toCidrs(range).join().replace(/^.*\//, '');
const cidrText = (cidr: Cidr): string => `${ipText(cidr.address)}/${prefixOf(cidr)}`;
const IP = new OpaqueType('ip', ipText);
const CIDR = new OpaqueType('cidr', cidrText);

const within = (address: AddressRange, ...cidrs: string[]): boolean =>
  cidrs.some((cidr) => overlap(address, parseCidr(cidr) as AddressRange));

/** Kubernetes refuses an IPv4 address in the form of an IPv6 one. */
function ipOf(text: string): AddressRange | undefined {
  const address = parseAddress(text);
  return address && within(address, '::ffff:0:0/96') ? undefined : address;
}

function cidrOf(text: string): Cidr | undefined {
  const [address, range] = [ipOf(text.replace(/\/.*/, '')), parseCidr(text)];
  return address && range && { address, range };
}

function covers(cidr: CelValue, inner: AddressRange | undefined): boolean {
  const { bits, first, last } = inner ?? fail('a text is not a valid address');
  const { range } = CIDR.unwrap(cidr);
  return bits === range.bits && range.first <= first && last <= range.last;
}

const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const LINK_LOCAL = ['169.254.0.0/16', 'fe80::/10'];

const ADDRESSES = [
  ...define(['ip', 'isIP'], IP, ipOf, {
    family: ({ bits }) => (bits === 32 ? 4n : 6n),
    isUnspecified: ({ first }) => first === 0n,
    isLoopback: (ip) => within(ip, ...LOOPBACK),
    isLinkLocalUnicast: (ip) => within(ip, ...LINK_LOCAL),
    isLinkLocalMulticast: (ip) => within(ip, '224.0.0.0/24') || ((ip.first >> 112n) & 0xff0fn) === 0xff02n,
    isGlobalUnicast: (ip) =>
      ip.first !== 0n && !within(ip, ...LOOPBACK, ...LINK_LOCAL, '224.0.0.0/4', 'ff00::/8', '255.255.255.255/32'),
  }),
  ...define(['cidr', 'isCIDR'], CIDR, cidrOf, {
    ip: ({ address }) => IP.wrap(address),
    prefixLength: (cidr) => BigInt(prefixOf(cidr)),
    masked: ({ range }) => CIDR.wrap({ range, address: { ...range, last: range.first } }),
  }),
  celFunc('ip.isCanonical', [STRING], BOOL, (text) => ipText(ipOf(text) ?? fail('a text is not a valid ip')) === text),
  celFunc('string', [MAP], STRING, (value) =>
    IP.has(value) ? ipText(IP.unwrap(value)) : cidrText(CIDR.unwrap(value)),
  ),
  method('containsIP', MAP, [DYN], (cidr, ip) => covers(cidr, typeof ip === 'string' ? ipOf(ip) : IP.unwrap(ip))),
  method('containsCIDR', MAP, [DYN], (cidr, other) =>
    covers(cidr, (typeof other === 'string' ? cidrOf(other) : CIDR.unwrap(other))?.range),
  ),
];

/** A quantity is kept in billionths, which is the API server's precision. */
const ONE = 1_000_000_000n;
const QUANTITY = new OpaqueType<bigint>('quantity', (amount) => amount);

function quantityOf(text: string): bigint | undefined {
  const parts = /^([-+]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d{1,3}))?$/.exec(text);
  if (!parts || text === '') return undefined;
  const [, sign, whole = '', fraction = '', binary, decimal, exponent] = parts;
  const power = 9 - fraction.length + (decimal ? 3 * ('num kMGTPE'.indexOf(decimal) - 3) : Number(exponent ?? 0));
  const digits = BigInt(whole + fraction) * 1024n ** BigInt(binary ? 'KMGTPE'.indexOf(binary) + 1 : 0);
  const scale = 10n ** BigInt(Math.abs(power));
  return (sign === '-' ? -1n : 1n) * (power >= 0 ? digits * scale : (digits + scale - 1n) / scale);
}

const signOf = (amount: bigint): bigint => BigInt(Math.sign(Number(amount)));
const amountOf = (value: CelValue): bigint => (typeof value === 'bigint' ? value * ONE : QUANTITY.unwrap(value));
const isWhole = (amount: bigint): boolean => amount % ONE === 0n && BigInt.asIntN(64, amount / ONE) === amount / ONE;

const QUANTITIES = [
  ...define(['quantity', 'isQuantity'], QUANTITY, quantityOf, {
    isInteger: isWhole,
    asInteger: (amount) => (isWhole(amount) ? amount / ONE : fail('a quantity is not a whole number')),
    asApproximateFloat: (amount) => Number(amount) / 1e9,
  }),
  celFunc('sign', [MAP], DYN, (quantity) => signOf(amountOf(quantity))),
  method('add', MAP, [DYN], (a, b) => QUANTITY.wrap(amountOf(a) + amountOf(b))),
  method('sub', MAP, [DYN], (a, b) => QUANTITY.wrap(amountOf(a) - amountOf(b))),
];

const VERSION = new OpaqueType<SemVer>('semver', ({ version }) => version);

function versionOf(written: string, normalize = false): SemVer | undefined {
  const completed = written
    .replace(/^v/, '')
    .replace(/^\d+(\.\d+)?$/, (short, minor) => `${short}${minor ? '' : '.0'}.0`);
  const text = normalize ? completed.replace(/^0*(\d+)\.0*(\d+)\.0*(\d)/, '$1.$2.$3') : written;
  return /^\d\S*$/.test(text) ? (semver().parse(text) ?? undefined) : undefined;
}

function compare(a: CelValue, b: CelValue): bigint {
  return VERSION.has(a) ? BigInt(VERSION.unwrap(a).compare(VERSION.unwrap(b))) : signOf(amountOf(a) - amountOf(b));
}

const VERSIONS = [
  ...define(['semver', 'isSemver'], VERSION, versionOf, {
    major: ({ major }) => BigInt(major),
    minor: ({ minor }) => BigInt(minor),
    patch: ({ patch }) => BigInt(patch),
  }),
  celFunc('semver', [STRING, BOOL], DYN, (...args) =>
    VERSION.wrap(versionOf(...args) ?? fail('a text is not a valid semver')),
  ),
  celFunc('isSemver', [STRING, BOOL], BOOL, (...args) => versionOf(...args) !== undefined),
  method('compareTo', MAP, [MAP], compare),
  method('isLessThan', MAP, [MAP], (a, b) => compare(a, b) < 0),
  method('isGreaterThan', MAP, [MAP], (a, b) => compare(a, b) > 0),
];

type Test = (text: string) => boolean;

const NAMES: Record<string, Test> = {
  dns1123Label: (text) => fits(text, DNS_LABEL),
  dns1123Subdomain: (text) => fits(text, DNS_SUBDOMAIN),
  dns1035Label: (text) => /^[a-z]/.test(text) && fits(text, DNS_LABEL),
};
const TESTS = new Map<string, Test>([
  ...Object.entries(NAMES),
  ...Object.entries(NAMES).map(([name, test]): [string, Test] => [
    `${name}Prefix`,
    (text) => test(text.replace(/.-$/, 'a')),
  ]),
  ['qualifiedName', (text) => fits(text, LABEL_KEY)],
  ['labelValue', (text) => fits(text, LABEL_VALUE)],
  ...['uri', 'uuid', 'byte', 'date', 'datetime'].map((name): [string, Test] => [
    name,
    (text) => textFormat(name)?.test(text) === true,
  ]),
]);
const FORMAT = new OpaqueType<string>('format', (name) => name);

const FORMATS = [
  ...[...TESTS.keys()].map((name) => celFunc(`format.${name}`, [], DYN, () => FORMAT.wrap(name))),
  celFunc('format.named', [STRING], DYN, (name) => optional(TESTS.has(name) ? FORMAT.wrap(name) : undefined)),
  method('validate', MAP, [STRING], (format, text) => {
    const name = FORMAT.unwrap(format);
    return optional(TESTS.get(name)?.(text) ? undefined : celList([`must have the format ${name}`]));
  }),
];

export const KUBERNETES_TYPES: CelFunc[] = [...URLS, ...ADDRESSES, ...QUANTITIES, ...VERSIONS, ...FORMATS];
