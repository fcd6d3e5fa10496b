import { customValidator } from '../../../../lib/kubernetes/schemas/custom';
import { matches } from '../../../../lib/kubernetes/schemas/custom/patterns';
import { objectValidator } from '../../../../lib/kubernetes/validate';
import { formatPath, Placeholder, type JsonMap, type Tree, type TreeMap } from '../../../../lib/values/json';
import { UNKNOWN } from '../../../../lib/values/unknown';
import { BROKEN_RULES, LATER_RULES, RULED_WIDGET, ruledCrd, RULES } from './cel-cases';
import { CRD_CASES } from './crd-cases';
import { widget, widgetCrd, WIDGET_CASES } from './widgets';

class Token extends Placeholder {
  readonly mayBeMap = true;
}

const judge = (object: TreeMap, crd: TreeMap = widgetCrd()) => objectValidator({ objects: [crd] })(object);
const withSpec = (spec: TreeMap): TreeMap => ({ ...widget({}), spec });

test.each([...WIDGET_CASES, ...CRD_CASES])('%s', (...[, object, blamed]) => {
  expect(judge(object).map(({ severity = 'error', path }) => `${severity} ${formatPath(path)}`)).toEqual(
    blamed ? [`error ${blamed}`] : [],
  );
});

test.each([
  [widget({ colur: 'red' }), 'colour'],
  [widget({ colour: 'rde' }), 'red'],
  [widget({}, { colour: 'red' }), 'spec.colour'],
  [widget({}, { labels: {} }), 'metadata.labels'],
  [widget({ ports: [{ port: 1, colour: 'red' }] }), 'spec.colour'],
  [widget({ ports: [{ prot: 1 }] }), 'port'],
  [widget({}, { kind: 'Widgit' }), 'Widget'],
  [widget({}, { apiVersion: 'example.com/v2' }), 'example.com/v1'],
])('suggests what was meant, in one message (%#)', (object, meant) => {
  expect(judge(object)).toMatchObject([{ fix: `Did you mean "${meant}"?` }]);
});

test('changes neither the object nor its CRD', () => {
  const [object, crd] = [widget({ colur: 'red', size: null }, { status: {} }), widgetCrd()];
  judge(object, crd);
  expect([object, crd]).toEqual([widget({ colur: 'red', size: null }, { status: {} }), widgetCrd()]);
});

test('needs a name, or the start of one', () => {
  const named = (metadata: JsonMap) => judge(widget({}, { metadata: { namespace: 'a', ...metadata } }));
  expect([named({}), named({ generateName: 'a-' })]).toMatchObject([[{ path: ['metadata', 'name'] }], []]);
});

test('keeps values out of its messages', () => {
  const found = judge(widget({ size: 'hunter2', colour: 'hunter2', code: 'hunter2', since: 'hunter2' }));
  expect(found).toHaveLength(4);
  expect(JSON.stringify(found)).not.toContain('hunter2');
});

test('warns of a namespace that is missing or given against the scope', () => {
  const [placed, unplaced] = [widget({}), widget({}, { metadata: { name: 'a' } })];
  const clusterWide = { ...widgetCrd(), spec: { ...(widgetCrd().spec as JsonMap), scope: 'Cluster' } };
  const warning = { check: 'crd-scope', severity: 'warning' };
  expect([...judge(unplaced), ...judge(placed, clusterWide)]).toMatchObject([warning, warning]);
  expect(judge(unplaced, clusterWide)).toEqual([]);
});

/** Copies of a tree, each with one node replaced. */
function replacing(tree: Tree, other: Tree): Tree[] {
  if (typeof tree !== 'object' || tree === null) return [other];
  const inner = Object.entries(tree).flatMap(([key, child]) =>
    replacing(child as Tree, other).map((changed) =>
      Object.assign(Array.isArray(tree) ? [] : {}, tree, { [key]: changed }),
    ),
  );
  return [other, ...(inner as Tree[])];
}

test('a token in place of any part of a valid object or of its CRD raises nothing', () => {
  const crd = ruledCrd([{ rule: 'self.size == 3 && self.tags == ["y", "x"] && self.inner.a in self.numbers' }]);
  const found = [new Token(), UNKNOWN].flatMap((token) => [
    ...(replacing(RULED_WIDGET, token).slice(1) as TreeMap[]).flatMap((object) => judge(object, crd)),
    ...(replacing(widgetCrd(), token).slice(1) as TreeMap[]).flatMap((each) => [
      ...judge(each, each),
      ...judge(widget({ size: 1, ports: [{ port: 1 }], source: { url: 'a' }, target: 1 }), each),
    ]),
  ]);
  expect(found).toEqual([]);
});

test('no malformed CRD or object makes it throw', () => {
  const crd = ruledCrd([{ rule: 'self.size > 0', message: 'a', messageExpression: "'a'", fieldPath: '.size' }]);
  const failures = [null, 1, 'a', [[]], { a: {} }].flatMap((junk) =>
    [
      ...replacing(crd, junk)
        .slice(1)
        .map((each) => [RULED_WIDGET, each]),
      ...replacing(RULED_WIDGET, junk)
        .slice(1)
        .map((each) => [each, crd]),
    ].flatMap(([object, definition]) => {
      try {
        [object, definition].forEach((each) => judge(each as TreeMap, definition as TreeMap));
        return [];
      } catch (error) {
        return String(error);
      }
    }),
  );
  expect(failures).toEqual([]);
});

test.each([
  ['^([0-9]+(s|m)?)+$', `${'1'.repeat(60)}x`, false],
  ['^a.b$', 'a\rb', true],
  ['^\\s$', '\u00a0', false],
  ['^.$', '😀', true],
  ['^\\pL+$', 'ab', true],
  ['^[]a]$', ']', true],
  ['(a)\\1', 'aa', undefined],
])('matches %s as Go does', (pattern, text, expected) => {
  expect(matches(pattern, text)).toBe(expected);
});

describe('the choice of a CRD', () => {
  const sized = (type: string) => widgetCrd({ size: { type } });
  const pool = (spec: JsonMap, rest: JsonMap = {}) =>
    widget({ addresses: [], ...spec }, { apiVersion: 'metallb.io/v1beta1', kind: 'IPAddressPool', ...rest });
  const severities = (object: JsonMap) =>
    customValidator([], undefined)(object).map(({ severity = 'error' }) => severity);

  test('one among the objects wins over one that the cluster has, and any of several may fit', () => {
    expect(customValidator([sized('string')], [sized('integer')])(widget({ size: 1 }))).toHaveLength(1);
    expect(customValidator([sized('string'), sized('integer')], [])(widget({ size: 1 }))).toEqual([]);
  });

  test("one that the cluster has wins over keelson's own", () => {
    const { spec, ...crd } = widgetCrd({ size: { type: 'integer' } });
    const newer = { ...crd, spec: { ...(spec as JsonMap), group: 'traefik.io', names: { kind: 'Middleware' } } };
    const object = widget({ size: 1 }, { apiVersion: 'traefik.io/v1', kind: 'Middleware' });
    expect(customValidator([], [newer])(object)).toEqual([]);
    expect(customValidator([], [newer])({ ...object, spec: {} })).toMatchObject([{ problem: 'is required' }]);
  });

  test('a kind without one gets a single warning, and only if CRDs were given', () => {
    const [given, notGiven] = [customValidator([], []), customValidator([], undefined)];
    expect([widget({}), widget({})].flatMap(given)).toMatchObject([{ check: 'no-crd', severity: 'warning' }]);
    expect(notGiven(widget({}))).toEqual([]);
  });

  test.each<[string, JsonMap, string[]]>([
    ['a misspelt field', pool({ autoAsign: true }), ['error']],
    ['a misplaced field', pool({ priority: 1 }), ['error']],
    ['a wrong type', pool({ autoAssign: 'no' }), ['error']],
    ['a field of another version', pool({ reserved: [] }), ['warning']],
    [
      'a choice of another version, in a map that must have one key',
      widget(
        { dataFrom: [{ rewrite: [{ later: {} }] }] },
        { apiVersion: 'external-secrets.io/v1', kind: 'ExternalSecret' },
      ),
      ['warning'],
    ],
    ['a status of another version', pool({}, { status: { phase: 'Ready' } }), []],
    ['a misspelt kind', pool({}, { kind: 'IpAddressPool' }), ['error']],
    ['another kind of the group', pool({}, { kind: 'BFDProfile' }), []],
    [
      'a kind like a known one',
      pool({}, { apiVersion: 'infrastructure.cluster.x-k8s.io/v1', kind: 'AzureMachineTemplate' }),
      [],
    ],
    ['a kind that a whole group lacks', pool({}, { apiVersion: 'traefik.io/v1alpha1', kind: 'Router' }), ['warning']],
    ['a later beta version', pool({}, { apiVersion: 'metallb.io/v1beta2' }), []],
    ['a stable version that it lacks', pool({}, { apiVersion: 'metallb.io/v1' }), ['warning']],
    ['a misspelt API version', pool({}, { apiVersion: 'metallb.io/v1beta' }), ['error']],
    ['a misspelt group', pool({}, { apiVersion: 'metalb.io/v1beta1' }), ['error']],
  ])("against keelson's own, %s", (_, object, expected) => {
    expect(severities(object)).toEqual(expected);
  });

  test("against keelson's own, an unknown value is a warning that names the version, unless it is a slip", () => {
    const options = (clientAuthType: string) =>
      widget({ clientAuth: { clientAuthType } }, { apiVersion: 'traefik.io/v1alpha1', kind: 'TLSOption' });
    expect(severities(options('noClientCert'))).toEqual(['error']);
    expect(customValidator([], undefined)(options('Spiffe'))).toMatchObject([
      { severity: 'warning', problem: expect.stringMatching(/traefik-helm-chart v\d/) },
    ]);
  });
});

describe('CEL', () => {
  const broken = (rule: JsonMap, object: TreeMap = RULED_WIDGET) => judge(object, ruledCrd([rule]));

  test('each rule comes to what it does on the API server', () => {
    const found = judge(RULED_WIDGET, ruledCrd(RULES.map((rule) => ({ rule }))));
    expect(found.map(({ fix }) => fix.split('`')[1])).toEqual(BROKEN_RULES);
  });

  test.each(LATER_RULES)('%s', (rule) => {
    expect([rule, `!(${rule})`].map((each) => broken({ rule: each }).length)).toEqual([0, 1]);
  });

  test("a broken rule gives its message at its field's path", () => {
    expect(broken({ rule: 'self.size > 5', message: 'too small', fieldPath: ".labels['a.b']" })).toMatchObject([
      { path: ['spec', 'labels', 'a.b'], problem: 'breaks a rule of its CRD: too small' },
    ]);
  });

  test('a computed message shows numbers and names, and hides other text', () => {
    const messageExpression = "self.__namespace__ + ' has ' + string(self.size) + ' of ' + self.text";
    expect(broken({ rule: 'false', messageExpression })[0]?.problem).toMatch(/: shop has 3 of \W*\w*\W+$/);
    expect(broken({ rule: 'false', messageExpression })[0]?.problem).not.toContain('a,b');
    expect(broken({ rule: 'false', messageExpression: 'string(self.unset)', message: 'no' })[0]?.problem).toMatch(
      /: no$/,
    );
  });

  test('a rule on updates runs only if its old value is optional', () => {
    const rule = 'oldSelf.hasValue() || self.size > 5';
    expect(broken({ rule: 'self.size < 0 && self == oldSelf' })).toEqual([]);
    expect(broken({ rule, optionalOldSelf: true })).toHaveLength(1);
  });

  test.each([
    'self.unset > 0 || later(self)',
    'self.unset > 0 || self.text + 1 == 2',
    'self.size >',
    "{?'a': self.?size} == {}",
  ])('the rule %s, which keelson cannot evaluate, raises nothing', (rule) => expect(broken({ rule })).toEqual([]));

  test('a token stops only the rules that need it', () => {
    const object = withSpec({ size: 3, text: new Token() });
    expect(broken({ rule: "self.unset > 0 || self.text == 'a'" }, object)).toEqual([]);
    expect(broken({ rule: 'self.size > 5' }, object)).toHaveLength(1);
  });

  test('a wrong type stops the rules, and a repeated item does not', () => {
    expect(broken({ rule: 'false' }, withSpec({ size: 'a' }))).toMatchObject([{ path: ['spec', 'size'] }]);
    expect(broken({ rule: 'false' }, withSpec({ size: 1, tags: ['a', 'a'] }))).toHaveLength(2);
  });
});
