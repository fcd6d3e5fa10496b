import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Loose } from '../support';
import { keelson } from '../support/cli';
import { application, applicationSet, configMap, handWritten } from '../support/hand-written';
import { inWave } from '../support/manifests';
import { CHART, GIT, moveIn, OWN } from '../support/move-in';

const BASE = handWritten(GIT, CHART.repoURL);

test('charts, values files and folders are imported, and what Applications sync stays where it is', () => {
  const { folder, code, notes, names, spec } = moveIn({
    ...BASE,
    'values/web.yaml': '\ufeff# pinned\r\nimage: example.com/web:2\r\n',
    'old/dead.yaml': configMap('dead'),
    'ansible/play.yaml': '- hosts: {{ all }}\n  kind: [',
  });
  expect(names).toEqual(['notes', 'own', 'web']);
  expect(code).toContain("valueFiles: ['fleet/values/common.yaml', 'fleet/values/web.yaml']");
  const [chart, ...others] = spec('web').sources;
  expect([chart.helm.releaseName, parse(chart.helm.values)]).toEqual([
    'front',
    { image: 'example.com/web:2', replicas: 3 },
  ]);
  expect([others.map(({ path }: Loose) => path), spec('web').revisionHistoryLimit]).toEqual([['web'], 2]);
  expect(parse(spec('own').source.helm.values)).toEqual({ says: 'prod' });
  expect(code).toContain("images: [{ name: 'a', newName: 'b', newTag: '1' }]");
  expect(notes).toMatch(
    /root\.yaml:1: Application old-root is left out[^]*fleet\/old: It has objects that no Application syncs/,
  );

  writeFileSync(join(folder, 'fleet/values/web.yaml'), 'image: example.com/web:3');
  expect(keelson(folder, ['diff', 'fleet', 'dist']).stdout).toMatch(
    /image: "?example.com\/web:3"? -> "?example.com\/web:2/,
  );
});

test('values with a secret go to a file, and a long app is split by project', () => {
  const many = Array.from({ length: 40 }, (_, index) => [
    `apps/${index}.yaml`,
    application(`app-${index}`, {
      project: index % 2 ? 'odd' : 'even',
      source: { ...CHART, helm: { valuesObject: { index } } },
    }),
  ]);
  const secret = application('db', { source: { ...CHART, helm: { values: 'auth: { password: hunter2 }' } } });
  const { folder, sources, code, names } = moveIn({ ...BASE, ...Object.fromEntries(many), 'apps/db.yaml': secret });
  expect(sources).toEqual(['cluster.ts', 'default.ts', 'even.ts', 'main.ts', 'odd.ts']);
  expect(names).toHaveLength(44);
  expect(code).not.toContain('hunter2');
  expect(readFileSync(join(folder, 'values/db.yaml'), 'utf8')).toContain('hunter2');
  expect(keelson(folder, ['import', 'fleet', '--out', 'other.ts']).stderr).toMatch(/exists\. Add --force/);
  expect(readdirSync(folder)).not.toContain('other.ts');
});

test('children stay with a parent that changes them or sends them elsewhere, and other doubts are named', () => {
  const edge = { server: 'https://edge.example.com', namespace: 'argocd' };
  const { names, notes, spec } = moveIn({
    'root.yaml': application('root', {
      source: { repoURL: GIT, path: 'apps', targetRevision: 'v1', directory: { recurse: true, exclude: 'off/*' } },
    }),
    'apps/edge.yaml': application('edge', { source: { repoURL: GIT, path: 'edge' }, destination: edge }),
    'apps/renamed.yaml': application('renamed', { source: { ...OWN, path: 'base', kustomize: { namePrefix: 'a-' } } }),
    'apps/own.yaml': application('own', { source: { ...OWN, path: 'chart', helm: { valueFiles: ['prod.yaml'] } } }),
    'apps/off/old.yaml': application('old', { source: CHART }),
    'apps/set.yaml': applicationSet(
      'set',
      [
        {
          matrix: {
            generators: [
              { list: { elements: [{ a: 'x' }] } },
              { git: { repoURL: GIT, directories: [{ path: 'code/*' }], values: { id: '{{a}}-{{path.basename}}' } } },
            ],
          },
        },
      ],
      '{{values.id}}',
      { source: { ...OWN, path: '{{path}}' } },
    ),
    'code/y/main.jsonnet': '[]',
    'edge/db.yaml': application('edge-db', { source: CHART }),
    'base/kustomization.yaml': { resources: ['web.yaml'] },
    'base/web.yaml': application('web', { source: CHART }),
    'chart/Chart.yaml': { name: 'own' },
    'chart/prod.yaml': { a: 1 },
    'chart/.argocd-source-own.yaml': { helm: { valueFiles: [] } },
  });
  expect(names).toEqual(['edge', 'old', 'own', 'renamed', 'x-y']);
  expect(spec('own').source.helm).toEqual({ valueFiles: ['prod.yaml'] });
  for (const note of [
    'edge keeps the Applications',
    'root reads apps at the revision v1',
    'old is synced by no other',
    'a checkout of git.example.com/fleet',
  ])
    expect(notes).toContain(note);
});

test('a secret in parameters, in a further source or in a kept Application stays out of the code', () => {
  const parameters = [
    { name: 'auth.password', value: 'hunter2' },
    { name: 'hosts[0]', value: 'a' },
  ];
  const { code, notes, spec } = moveIn({
    'a.yaml': application('a', { source: { ...CHART, helm: { parameters } } }),
    'b.yaml': application('b', { sources: [CHART, { ...CHART, helm: { values: 'password: hunter2' } }] }),
    'c.yaml': application('c', {
      source: { ...OWN, path: 'c', plugin: { env: [{ name: 'DB_PASSWORD', value: 'hunter2' }] } },
    }),
  });
  expect(code + notes).not.toContain('hunter2');
  expect(spec('a').source.helm.parameters).toEqual(parameters);
});

test('the charts of one Application become addons that share it, in their order', () => {
  const cache = { ...CHART, chart: 'cache', helm: { valueFiles: ['$values/cache.yaml'] } };
  const { code, spec } = moveIn({
    'apps/shop.yaml': application('shop', {
      sources: [{ ...OWN, path: 'early' }, CHART, { ...OWN, ref: 'values' }, cache, { ...OWN, path: 'late' }],
    }),
    'cache.yaml': { size: 2 },
    'early/a.yaml': configMap('a'),
    'late/b.yaml': configMap('b'),
  });
  expect(code).toMatch(/new Addon\(cluster, 'shop-cache', \{[^}]*'fleet\/cache.yaml'[^}]*syncsWith: shop,/);
  expect(spec('shop').sources).toMatchObject([
    { path: 'early' },
    { chart: 'workload', helm: { releaseName: 'shop' } },
    { chart: 'cache', helm: { releaseName: 'shop', values: 'size: 2\n' } },
    { path: 'late' },
  ]);
});

test('an SSH address, a missing namespace, and what Argo CD reads as not set keep nothing from being imported', () => {
  const ssh = { repoURL: 'git@git.example.com:fleet.git', targetRevision: 'HEAD' };
  const helm = { skipCrds: false, values: 'ignored: true', valuesObject: { a: null, b: 1 } };
  const { code, spec } = moveIn({
    'apps/own.yaml': application('own', { source: { ...ssh, path: 'chart', helm }, syncPolicy: { automated: null } }),
    'apps/plain.yaml': application('plain', {
      source: { ...ssh, path: 'plain', kustomize: {}, directory: { recurse: false } },
      destination: { server: 'https://kubernetes.default.svc', name: '' },
    }),
    'chart/Chart.yaml': { name: 'own' },
    // It has a wave and the name of its kind, as keelson's own files do.
    'plain/configmap.enc.yaml': inWave(1, configMap('a')),
  });
  expect(code).not.toContain('ApiObject');
  expect(spec('own').source).toEqual({ ...ssh, path: 'chart', helm: { releaseName: 'own', values: 'b: 1\n' } });
  expect(spec('plain').destination).toEqual({ server: 'https://kubernetes.default.svc' });
});

test("a Secret among a chart's values goes to a file, and a Namespace goes before the waves of its objects", () => {
  const extraObjects = [{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 'a' }, data: { pin: 'aHVudGVyMg==' } }];
  const { code, spec, notes } = moveIn({
    ...BASE,
    'apps/db.yaml': inWave(-3, application('db', { source: { ...CHART, helm: { valuesObject: { extraObjects } } } })),
    'apps/ops.yaml': { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'ops' } },
    'apps/early.yaml': inWave(-2, { ...configMap('early'), metadata: { name: 'early', namespace: 'ops' } }),
  });
  expect(code).not.toContain('aHVudGVyMg');
  expect(parse(spec('db').source.helm.values)).toEqual({ extraObjects });
  expect(notes).not.toContain('moves from sync wave');
});

test("one cluster's folder is read with the paths of the whole repository", () => {
  const directories = [{ path: 'prod/apps/*' }];
  const { names } = moveIn(
    {
      '.git/HEAD': '',
      'prod/set.yaml': applicationSet('set', [{ git: { repoURL: GIT, directories } }], '{{path.basename}}', {
        source: { ...OWN, path: '{{path}}' },
      }),
      'prod/apps/a/kustomization.yaml': { namespace: 'a', resources: ['a.yaml'] },
      'prod/apps/a/a.yaml': configMap('a'),
      'test/b.yaml': application('b', { source: CHART }),
    },
    'fleet/prod',
  );
  expect(names).toEqual(['a']);
});

test.each([
  [[], 'b: 1\n', 'dropped'],
  [['ServerSideApply=true'], 'a: null\nb: 1\n', 'kept'],
])(
  'under a root with the options %j, the nulls of `valuesObject` fare as in the cluster',
  (syncOptions, values, fate) => {
    const { spec, notes } = moveIn({
      'root.yaml': application('root', { source: { ...OWN, path: 'apps' }, syncPolicy: { syncOptions } }),
      'apps/a.yaml': application('a', { source: { ...CHART, helm: { valuesObject: { a: null, b: 1 } } } }),
    });
    expect([spec('a').source.helm.values, notes]).toEqual([values, expect.stringContaining(`They are ${fate}`)]);
  },
);

test('a root that also runs Jsonnet is kept, and a further chart gets a name that is free', () => {
  const db = { ...CHART, chart: 'db' };
  const { names, code } = moveIn({
    'root.yaml': application('root', { source: { ...OWN, path: 'apps' } }),
    'apps/web.yaml': application('web', { sources: [CHART, db, { ...db, helm: { values: 'a: 1' } }] }),
    'apps/web-db.yaml': application('web-db', { source: db }),
    'apps/more.jsonnet': '[]',
  });
  expect(names).toEqual(['root', 'web', 'web-db']);
  expect(code).toMatch(/'web-db-2'[^]*'web-db-3'/);
});
