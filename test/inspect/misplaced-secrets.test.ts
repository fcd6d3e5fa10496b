import { diff } from '../../lib/inspect/diff';
import type { JsonMap } from '../../lib/values/json';
import { parseDocuments } from '../../lib/values/yaml/reader';
import { readUsers } from '../../lib/rbac/tke/users-yaml';
import { yamlSurprises } from '../../lib/values/yaml/surprises';
import { failure } from '../mistakes/mistake';
import { copiesOf } from '../support/copies';
import { roundTrip } from './import/support';

const BARE = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'db', namespace: 'shop' } };
const base64 = (text: string): string => Buffer.from(text).toString('base64');

function annotated(annotations: object, rest: object): object {
  return { ...BARE, metadata: { ...BARE.metadata, annotations }, ...rest };
}

function application(source: object, server = 'https://kubernetes.default.svc'): object {
  return {
    apiVersion: 'argoproj.io/v1alpha1',
    kind: 'Application',
    metadata: { name: 'web', namespace: 'argocd' },
    spec: {
      project: 'default',
      source: { repoURL: 'https://example.com', chart: 'web', targetRevision: '1.0.0', ...source },
      destination: { server, namespace: 'web' },
    },
  };
}

/** Objects that have the password in some place. */
function holders(password: string): object[] {
  const stringData = { password };
  const login = `https://ci:${password}@example.com`;
  return [
    { ...BARE, spec: { stringData } },
    { ...BARE, stringdata: stringData },
    { ...BARE, password },
    { ...BARE, data: password },
    { ...BARE, stringData: [stringData] },
    { ...BARE, stringData: { [`password ${password}`]: null } },
    { ...BARE, metadata: { ...BARE.metadata, data: stringData } },
    { ...BARE, metadata: { ...BARE.metadata, labels: { copy: password } }, stringData },
    ...['secret', 'Secrets', 'ConfigMap'].map((kind) => ({ ...BARE, kind, stringData })),
    { ...BARE, apiVersion: 'core/v1', data: { password: base64(password) } },
    { ...BARE, apiVersion: 'example.com/v1', kind: 'Template', objects: [{ ...BARE, stringData }] },
    annotated({ note: `it is ${password}` }, { data: { password: base64(password) } }),
    annotated({ note: base64(password) }, { stringData }),
    annotated({ password }, {}),
    annotated({ note: password }, { kind: 'ConfigMap', stringData }),
    ...copiesOf({ ...BARE, stringData }).flatMap(([key, text]) => [
      annotated({ [key]: text }, { stringData }),
      annotated({ [key]: text }, { stringData: { password: 'another' } }),
      annotated({ [key]: text }, {}),
      annotated({ [key]: text }, { apiVersion: 'bitnami.com/v1alpha1', kind: 'SealedSecret' }),
    ]),
    application({ repoURL: login }),
    application({ repoURL: `ci:${password}@example.com/charts` }),
    application({ repoURL: `https://${password}@example.com/a.git`, chart: undefined, path: 'a' }),
    application({ repoURL: `https://example.com?token=${password}` }),
    application({ helm: { values: `proxy: ${login}` } }),
    application({}, login),
    { ...BARE, kind: 'ConfigMap', data: { script: `export https_proxy=${login}\n` } },
  ].map((object) => JSON.parse(JSON.stringify(object)));
}

const [OLD, NEW] = ['hunter2hunter2', 'hunter3hunter3'];
const FORMS = [OLD, NEW].flatMap((password) => [
  password.slice(0, 7),
  base64(password).slice(0, 12),
  ...copiesOf({ ...BARE, stringData: { password } }).map(([, text]) => text),
]);
const leaks = (output: unknown): boolean => FORMS.some((form) => JSON.stringify(output).includes(form));

function compare(before: object[], after: object[]) {
  const side = (objects: object[]) => ({
    manifests: objects.map((object) => ({ object: object as JsonMap, path: '' })),
    stacks: [],
  });
  return diff(side(before), side(after));
}

test('an import holds no secret, and synthesizes', () => {
  expect(
    holders(OLD)
      .map((object) => roundTrip([object]))
      .filter(leaks),
  ).toEqual([]);
});

test('an import says which credentials it left out, and keeps the rest', () => {
  const harmless = {
    owner: 'payments',
    'example.com/origin': '{"namespace":"shop"}',
    'example.com/user': 'shopkeeper',
  };
  const { code, notes, find } = roundTrip([
    application({ repoURL: `https://ci:${OLD}@example.com/charts` }),
    annotated(harmless, { stringData: { username: 'shopkeeper', password: OLD } }),
  ]);
  expect(find('Application', 'web').spec.source.repoURL).toBe('https://example.com/charts');
  expect(notes).toContainEqual(expect.stringContaining('credentials of a URL in `spec.source.repoURL`'));
  for (const text of Object.values(harmless)) expect(code).toContain(text);
});

test('a diff holds no secret', () => {
  const [before, after] = [OLD, NEW].map((password) => [
    ...holders(password),
    application({ helm: { values: `password: *${password}` } }),
    {
      apiVersion: 'addons.in-cloud.io/v1alpha1',
      kind: 'AddonValue',
      metadata: { name: 'a' },
      spec: { values: `a: *${password}` },
    },
  ]);
  const diffs = before!.flatMap((was, index) => {
    const is = after![index]!;
    return [compare([was], [is]), compare([was], []), compare([], [is]), compare([BARE], [is])];
  });
  expect(diffs.filter(leaks)).toEqual([]);
});

test('a diff lists a hidden change, and shows a harmless annotation', () => {
  const secret = (password: string, owner: string) => annotated({ owner, note: OLD }, { spec: { password } });
  expect(compare([secret(OLD, 'a')], [secret(NEW, 'b')]).clusters[0]?.objects[0]?.changes).toEqual([
    { path: 'metadata.annotations.owner', before: 'a', after: 'b' },
    { path: 'spec.password', before: '(secret)', after: '(secret)' },
  ]);
  const [was, is] = [OLD, NEW].map((password) => application({ repoURL: `https://ci:${password}@example.com` }));
  const hidden = 'https://(secret)@example.com';
  expect(compare([was!], [is!]).clusters[0]?.addons[0]?.settings).toEqual([
    { path: 'repository', before: hidden, after: hidden },
  ]);
});

test('no reader of YAML repeats a password that starts or ends with syntax', () => {
  const marks = [
    '',
    ...'*&!|>%@`"\'[]{},?:-#\\\t',
    '!!',
    '!a!',
    '!<',
    '"\\U',
    '"\\x',
    ': ',
    '|2',
    '&a *',
    '\n',
    '\n ',
    '\n%',
    '\n%TAG ',
    '\n%YAML ',
  ];
  const said = marks.flatMap((before) =>
    marks.flatMap((after) => {
      const text = `users: ${before}${OLD}${after}\n---\n`;
      const unparsed = readUsers('users', () => text).problems.filter(({ message }) => !message.includes('known key'));
      return [failure(() => parseDocuments(text)), ...unparsed.map(({ message }) => message)];
    }),
  );
  expect(said.filter(Boolean).length).toBeGreaterThan(marks.length);
  expect([...new Set(said.filter((message) => message.includes('hunter')))]).toEqual([]);
});

test('a password that YAML reads as a number is pointed out without its digits', () => {
  expect(yamlSurprises('password: 0123456').map(({ message }) => message)).toEqual([
    '`password` is not read as it is written.',
  ]);
});
