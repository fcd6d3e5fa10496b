import { join } from 'node:path';
import { readCharts } from '../../lib/cli/charts';
import { readManifests } from '../../lib/cli/manifests';
import { checkValues } from '../../lib/inspect/check/charts';
import { checkCustomResources } from '../../lib/inspect/check/crds';
import { formatPath, type JsonMap } from '../../lib/values/json';
import { widgetCrd, WIDGET_CASES, type Case } from '../inspect/check/widgets';
import { eventually, Rig } from './support';
import { crdFile, upstreamFolder } from './support/upstream';

const SETS = ['addons-operator', 'argo-cd', 'metallb', 'traefik'] as const;

const maker = (apiVersion: string, kind: string) => (spec: JsonMap) => ({
  apiVersion,
  kind,
  metadata: { name: 'a' },
  spec,
});
const pool = maker('metallb.io/v1beta1', 'IPAddressPool');
const peer = maker('metallb.io/v1beta2', 'BGPPeer');
const middleware = maker('traefik.io/v1alpha1', 'Middleware');
const application = maker('argoproj.io/v1alpha1', 'Application');
const route = (port: number | string | boolean, kind = 'Rule') =>
  maker(
    'traefik.io/v1alpha1',
    'IngressRoute',
  )({ routes: [{ kind, match: 'Path(`/`)', services: [{ name: 'a', port }] }] });
const helm = (settings: JsonMap) =>
  application({ project: 'a', destination: {}, source: { repoURL: 'https://charts.example.com', helm: settings } });

const REAL_CASES: Case[] = [
  ['a pool', pool({ addresses: ['192.0.2.0/28'], autoAssign: null })],
  ['a pool without addresses', pool({}), 'spec.addresses'],
  ['a pool with a misspelt field', pool({ addresses: [], autoassign: true }), 'spec.autoassign'],
  ['a peer', peer({ myASN: 64512, peerASN: 64513, peerAddress: '192.0.2.1' })],
  ['a peer with a negative number', peer({ myASN: -1, peerASN: 1, peerAddress: '192.0.2.1' }), 'spec.myASN'],
  ['a route to a named port', route('http')],
  ['a route to a numbered port', route(80)],
  ['a route to no port', route(true), 'spec.routes[0].services[0].port'],
  ['a route of an unknown kind', route(80, 'rule'), 'spec.routes[0].kind'],
  ['a plugin with free settings', middleware({ plugin: { any: { thing: [1] } } })],
  ['a status against its pattern', middleware({ errors: { status: ['600'] } }), 'spec.errors.status[0]'],
  ['an application with free values', helm({ valuesObject: { a: null } })],
  ['an application with a map for text', helm({ values: {} }), 'spec.source.helm.values'],
  ['an application without a project', application({ destination: {} }), 'spec.project'],
];

describe('custom resources', () => {
  let rig: Rig;
  let crds: JsonMap[];
  const create = (object: JsonMap, ...flags: string[]) =>
    rig.run('kubectl', ['create', '--validate=strict', '--filename=-', ...flags], {
      input: JSON.stringify(object),
      allowFailure: true,
    });

  beforeAll(async () => {
    rig = await Rig.start({ controllers: false });
    expect(await create(widgetCrd())).toMatchObject({ status: 0 });
    await rig.installCrds(...SETS);
    await eventually(() => rig.kubectl('get', 'widgets'));
    crds = [widgetCrd(), ...readManifests(await Promise.all(SETS.map(crdFile))).map(({ object }) => object)];
  });
  afterAll(() => rig.stop());

  test.each([...REAL_CASES, ...WIDGET_CASES])('the API server agrees: %s', async (...[, object, blamed]) => {
    const { status, stderr } = await create(object, '--dry-run=server');
    expect({ accepted: status === 0, stderr }).toMatchObject({ accepted: !blamed });
    expect(checkCustomResources([object], crds).map(({ path = [] }) => formatPath(path))).toEqual(
      blamed ? [blamed] : [],
    );
  });
});

test('service.type is an error on Traefik 41, and fine on 34', async () => {
  const charts = readCharts([join(await upstreamFolder(), 'charts')]);
  const values = { service: { type: 'NodePort', annotations: { a: 'b' } }, ports: { ssh: { port: 2222 } } };
  expect(checkValues({ chart: 'traefik', version: '34.5.0', values }, charts)).toEqual([]);
  expect(checkValues({ chart: 'traefik', version: '41.3.0', values }, charts)).toMatchObject([
    { severity: 'error', path: ['service', 'type'], fix: 'Did you mean "service.spec.type"?' },
  ]);
});
