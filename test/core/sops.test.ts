import type { Construct } from 'constructs';
import { objectValidator } from '../../lib/kubernetes/validate';
import { roundTrip } from '../inspect/import/support';
import { errors, synth, terraform, type Loose } from '../support';
import { folderWith, keelson } from '../support/cli';
import { addObject } from '../support/objects';

const enc = (text: string, type = 'str'): string => `ENC[AES256_GCM,data:${btoa(text)},iv:aXY=,tag:dGFn,type:${type}]`;
const SOPS = { mac: enc('mac'), mac_only_encrypted: true, encrypted_regex: '^(data|stringData)$', version: '3.9.0' };
const DATA = { user: enc('shop'), password: enc('hunter2'), empty: '' };

const secret = (content: Loose = {}): Loose => ({
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'login', namespace: 'shop' },
  stringData: DATA,
  sops: SOPS,
  ...content,
});
const model =
  ({ apiVersion, kind, ...content }: Loose) =>
  (cluster: Construct) =>
    addObject(cluster, apiVersion, kind, 'login', content);

test.each(['data', 'stringData'])(
  'a Secret with encrypted `%s` is written in the order that its MAC covers',
  (field) => {
    const { find, warnings } = synth(model(secret({ stringData: undefined, [field]: DATA })));
    expect(JSON.stringify(find('Secret', 'login')[field])).toBe(JSON.stringify(DATA));
    expect(find('Secret', 'login').sops).toEqual(SOPS);
    expect(warnings).toEqual([]);
    expect(process.env.CDK8S_DISABLE_SORT).toBeUndefined();
  },
);

test('an encrypted value fits any field, and the rest of the object is still judged', () => {
  const service = (spec: Loose): Loose => ({
    ...secret({ kind: 'Service', stringData: undefined, sops: { ...SOPS, encrypted_regex: '^(port|type|team)$' } }),
    metadata: { labels: { team: enc('shop') } },
    spec: { type: enc('ClusterIP'), ports: [{ port: enc('80', 'int') }], ...spec },
  });
  expect(errors(model(service({})))).toEqual([]);
  expect(errors(model(service({ selecter: { app: 'web' } })))).toEqual([expect.stringContaining('selecter')]);
});

test('a value that is not encrypted, or that nothing can decrypt, is a literal secret', () => {
  expect(errors(model(secret({ stringData: { ...DATA, token: 'hunter2' } })))).toEqual([
    expect.stringContaining('holds literal data (token)'),
  ]);
  expect(errors(model(secret({ sops: undefined })))).toEqual([expect.stringContaining('holds literal data')]);
});

test('a MAC over plain values is a warning, since keelson adds annotations', () => {
  expect(synth(model(secret({ sops: { ...SOPS, mac_only_encrypted: undefined } }))).warnings).toEqual([
    expect.stringContaining('Encrypt it again with `mac_only_encrypted: true`'),
  ]);
});

test.each([
  [{ sops: { ...SOPS, encrypted_regex: '^(stringData|annotations)$' } }, 'the annotations that keelson adds'],
  [
    { sops: { mac: SOPS.mac, unencrypted_regex: '^(apiVersion|kind|name|namespace)$' } },
    'annotations that keelson adds',
  ],
  [{ sops: { mac: SOPS.mac, encrypted_comment_regex: 'sops:enc' } }, 'the output has no comments'],
  [{ apiVersion: enc('v1'), kind: enc('Secret') }, 'has encrypted its kind or its name'],
])('what could not be decrypted once it is written is one error: %#', (content, message) => {
  expect(errors(model(secret(content)))).toEqual([expect.stringContaining(message)]);
});

test('a manifest that is encrypted as a whole is not judged, and import keeps its data', () => {
  const object = secret({ apiVersion: enc('v1'), kind: enc('Secret'), metadata: { name: enc('login') } });
  expect(objectValidator({ objects: [object] })(object)).toEqual([]);
  expect(roundTrip([object]).objects).toEqual([object]);
});

test('Terraform takes an encrypted object only if a controller decrypts it', () => {
  expect(() => terraform(model(secret()))).toThrow(/1 error[^]*this target decrypts nothing[^]*Use a ManagedSecret/);
  const spec = { secretTemplates: [{ name: 'login', stringData: DATA }] };
  const resource = secret({
    apiVersion: 'isindir.github.com/v1alpha3',
    kind: 'SopsSecret',
    stringData: undefined,
    spec,
  });
  expect(JSON.stringify(terraform(model(resource)))).toContain(DATA.password);
});

test('import keeps an encrypted Secret, and no value that is not encrypted', () => {
  const { find } = roundTrip([secret()]);
  expect(find('Secret', 'login')).toMatchObject(secret());
  expect(Object.keys(find('Secret', 'login').stringData)).toEqual(Object.keys(DATA));
  expect(roundTrip([secret({ stringData: { ...DATA, token: 'hunter2' } })]).code).not.toContain('hunter2');
});

test('check passes an encrypted Secret that an addon decodes, and diff names the key that changed', () => {
  const addon = `apiVersion: addons.in-cloud.io/v1alpha1
kind: Addon
metadata: {name: web}
spec:
  {chart: web, repoURL: 'https://charts.example.com', version: 1.0.0, targetCluster: in-cluster, targetNamespace: web,
   backend: {namespace: argocd}, valuesSources: [{name: login, extract: [{jsonPath: .data.user, as: user, decode: base64}],
   sourceRef: {apiVersion: v1, kind: Secret, name: login, namespace: shop}}]}`;
  const withData = (data: object): string => JSON.stringify(secret({ stringData: undefined, data }));
  const folder = folderWith({
    'addon.yaml': addon,
    'old.json': withData(DATA),
    'new.json': withData({ ...DATA, password: enc('other') }),
  });
  const { findings } = JSON.parse(keelson(folder, ['check', 'addon.yaml', 'old.json', '--json']).stdout);
  expect(findings.map(({ check }: Loose) => check)).toEqual(['secret-source']);
  const { stdout } = keelson(folder, ['diff', 'old.json', 'new.json']);
  expect(stdout).toContain('data.password');
  expect(stdout).not.toMatch(/data\.user|ENC\[/);
});
