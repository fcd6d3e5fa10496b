// CEL rules, and what each comes to for one object. The end-to-end test puts the same rules to a real API server.
import type { JsonMap } from '../../../../lib/values/json';
import { widget, widgetCrd } from './widgets';

const TEXT = { type: 'string', maxLength: 64 };
const INTEGER = { type: 'integer' };
const list = (items: JsonMap, more: JsonMap = {}): JsonMap => ({ type: 'array', maxItems: 8, items, ...more });

const FIELDS: JsonMap = {
  size: INTEGER,
  unset: INTEGER,
  ratio: { type: 'number' },
  text: TEXT,
  note: { ...TEXT, nullable: true },
  mode: { ...TEXT, default: 'fast' },
  port: { 'x-kubernetes-int-or-string': true },
  since: { ...TEXT, format: 'date-time' },
  day: { ...TEXT, format: 'date' },
  every: { ...TEXT, format: 'duration' },
  key: { ...TEXT, format: 'byte' },
  namespace: TEXT,
  'a-b.c/d__e': INTEGER,
  numbers: list(INTEGER),
  tags: list(TEXT, { 'x-kubernetes-list-type': 'set' }),
  labels: { type: 'object', maxProperties: 8, additionalProperties: TEXT },
  inner: { type: 'object', properties: { a: INTEGER, deep: { type: 'object', properties: { b: INTEGER } } } },
};

export const RULED_WIDGET = widget({
  ...{ size: 3, ratio: 2, text: 'a,b,c', note: null, port: 80, namespace: 'shop', 'a-b.c/d__e': 1 },
  ...{ since: '2030-01-31T12:00:00.5+01:00', day: '2030-01-31', every: '2 days', key: 'aGk=' },
  ...{ numbers: [3, 1, 2], tags: ['x', 'y'], labels: { 'a-b': 'c', d: 'e' }, inner: { a: 1 } },
});

const lines = (text: string): string[] => text.trim().split(/\n\s*/);

export const TRUE_RULES = lines(String.raw`
  self.size / 2 == 1 && self.ratio / 4.0 == 0.5 && self.size > self.ratio
  type(self.port) == int && self.mode == 'fast' && !has(self.note) && !has(self.unset)
  self.since == timestamp('2030-01-31T11:00:00.5Z') && self.day < self.since && self.since.getHours() == 11
  self.every == duration('48h') && duration('1.5s').getMilliseconds() == 1500 && self.key == b'hi'
  self.__namespace__ == 'shop' && self.a__dash__b__dot__c__slash__d__underscores__e == 1
  self.labels['a-b'] == 'c' && self.labels.d == 'e' && 'd' in self.labels && size(self.labels) == 2
  self.tags == ['y', 'x'] && self.numbers != [1, 2, 3]
  self.unset > 0 || self.size == 3
  self.text.split(',', 2)[1] == 'b,c' && size(self.text.split(',')) == 3 && self.tags.join('-') == 'x-y'
  self.text.replace(',', '', -1) == 'abc' && self.text.replace(',', '', 1) == 'ab,c'
  'a😀b'.substring(2) == 'b' && 'a😀b'.indexOf('b') == 2 && 'a😀b'.charAt(1) == '😀' && ' A '.trim().lowerAscii() == 'a'
  '%s: %d'.format(['a', self.size]) == 'a: 3' && int('-12') == -12 && double('1.5') == 1.5
  self.text.matches('(?i)^A[[:punct:]]') && self.text.find('[b-z]') == 'b' && self.text.findAll('[a-z]', 2) == ['a', 'b']
  '.?[?'.size() == 4 && r'\'.size() == 1 && "\".?".size() == 3
  !self.numbers.isSorted() && self.numbers.sum() == 6 && self.numbers.min() == 1 && self.numbers.max() == 3
  self.numbers.indexOf(1) == 1 && self.numbers.lastIndexOf(9) == -1
  sets.contains(self.numbers, [1]) && sets.equivalent([1, 1], [1]) && !sets.intersects(self.numbers, [9])
  self.?unset.orValue(7) == 7 && self.?size.orValue(self.unset) == 3 && self.?size == optional.of(3)
  !self.inner.?deep.b.hasValue() && self.?inner.a.value() == 1 && !has(self.inner.?deep.b)
  self.labels[?'no'].or(self.labels[?'d']).value() == 'e' && self.numbers[?9] == optional.none()
  self.?size.optMap(n, n * 2).value() == 6 && !self.?inner.optFlatMap(it, it.?deep).hasValue()
  [?self.?unset, 1, ?self.?size] == [1, 3] && !optional.ofNonZeroValue('').hasValue()
  self.numbers.all(i, n, self.numbers[i] == n) && self.labels.exists(k, v, k == 'd' && v == 'e')
  self.numbers.existsOne(i, n, i == n && n == 1) && self.numbers.transformList(i, n, i > 0, i * n) == [1, 4]
  self.labels.transformMap(k, v, v + v) == {'a-b': 'cc', 'd': 'ee'} && {'a': 'b'}.transformMapEntry(k, v, {v: k}) == {'b': 'a'}
  isURL('/path') && !isURL('example.com') && !isURL('https://a b/') && !isURL('https://a:b/') && isURL('https://[::1]/')
  url('https://u@[::1]:80/').getHostname() == '::1' && url('https://a:80/').getPort() == '80' && url('/a').getScheme() == ''
  url('https://a/b c').getEscapedPath() == '/b%20c' && url('https://a/?k=1&k=2').getQuery() == {'k': ['1', '2']}
  isIP('::1') && !isIP('192.0.2.01') && !isIP('::ffff:192.0.2.1') && !isIP('fe80::1%eth0')
  ip('192.0.2.1').family() == 4 && ip('::1').isLoopback() && ip('ff02::1').isLinkLocalMulticast() && ip('10.0.0.1').isGlobalUnicast()
  ip.isCanonical('2001:db8::1') && !ip.isCanonical('2001:DB8::1') && string(ip('2001:db8:0::1')) == '2001:db8::1'
  cidr('10.0.0.0/8').containsIP('10.1.1.1') && !cidr('10.0.0.0/16').containsCIDR(cidr('10.0.0.0/8')) && !isCIDR('10.0.0.0/33')
  cidr('10.0.0.1/8').masked() == cidr('10.0.0.0/8') && cidr('10.0.0.1/8').ip() == ip('10.0.0.1') && cidr('::/0').prefixLength() == 0
  quantity('1Gi').isGreaterThan(quantity('1G')) && quantity('500m').add(quantity('0.5')) == quantity('1') && !isQuantity('1GB')
  quantity('2k').sub(1).asInteger() == 1999 && !quantity('1500m').isInteger() && sign(quantity('-1e3')) == -1
  semver('1.2.3').isLessThan(semver('1.10.0')) && semver('1.0.0-rc.1').compareTo(semver('1.0.0')) == -1
  !isSemver('v1.2.3') && isSemver('v1.2', true) && semver('v01.2', true).major() == 1
  !format.dns1123Label().validate('a-b').hasValue() && format.named('dns1035Label').value().validate('1a').hasValue()
  !format.dns1123LabelPrefix().validate('a-').hasValue() && format.uuid().validate('a').hasValue()
`);

/** These are true too, but the API servers of the end-to-end tests are too old to take them in a new CRD. */
export const LATER_RULES = lines(`
  self.numbers.sort() == [1, 2, 3] && self.numbers.sortBy(n, -n) == [3, 2, 1] && self.numbers.reverse() == [2, 1, 3]
  [1, 1, 2].distinct() == [1, 2] && [[1], [2]].flatten() == [1, 2] && self.numbers.slice(1, 2) == [1]
`);

/** The API server cannot evaluate these for the object, and refuses it for that. */
export const FAILING_RULES = lines(`
  self.unset > 0
  self.inner.deep.b > 0
  self.labels['no'] == 'a'
  self.numbers[3] == 1
  self.?unset.value() == 1
  duration(self.text) > duration('1s')
  int(self.text) > 0
  quantity(self.text).isInteger()
  cidr(self.text).prefixLength() > 0
  self.text.substring(9) == ''
  1 / (self.size - 3) == 0
`);

/** Each true rule, which must pass, and its negation, which must not. So no rule passes just by being skipped. */
export const RULES = [...TRUE_RULES, ...TRUE_RULES.map((rule) => `!(${rule})`), ...FAILING_RULES];
export const BROKEN_RULES = RULES.slice(TRUE_RULES.length);

export function ruledCrd(rules: readonly JsonMap[]): JsonMap {
  return widgetCrd(FIELDS, { 'x-kubernetes-validations': [...rules] });
}
