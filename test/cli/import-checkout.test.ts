import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ModuleKind, transpileModule } from 'typescript';
import { parse, stringify } from 'yaml';
import { readTree, type Loose } from '../support';
import { folderWith, keelson } from '../support/cli';
import { application, applicationSet, configMap, handWritten } from '../support/hand-written';

const GIT = 'https://git.example.com/fleet.git';
const CHART = { repoURL: 'https://charts.example.com', chart: 'workload', targetRevision: '1.0.0' };
const OWN = { repoURL: GIT, targetRevision: 'HEAD' };
const BASE = handWritten(GIT, CHART.repoURL);

/** Imports the checkout, runs the app, and expects `diff` to find no change. */
function moveIn(files: Record<string, object | string>) {
  const texts = Object.entries(files).map(([path, it]) => [
    `fleet/${path}`,
    typeof it === 'string' ? it : stringify(it),
  ]);
  const folder = folderWith(Object.fromEntries(texts));
  const { status, stderr: notes } = keelson(folder, ['import', 'fleet', '--out', 'main.ts']);
  expect({ status, notes }).toMatchObject({ status: 0 });
  const sources = readdirSync(folder).filter((name) => name.endsWith('.ts'));
  const code = sources.map((name) => readFileSync(join(folder, name), 'utf8'));
  sources.forEach((name, index) => {
    const { outputText } = transpileModule(code[index]!, { compilerOptions: { module: ModuleKind.CommonJS } });
    writeFileSync(join(folder, name.replace(/ts$/, 'js')), outputText);
  });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve(__dirname, '../..'), join(folder, 'node_modules/keelson'));
  symlinkSync(resolve(__dirname, '../../node_modules/cdk8s'), join(folder, 'node_modules/cdk8s'));
  expect(spawnSync(process.execPath, ['main.js'], { cwd: folder, encoding: 'utf8' })).toMatchObject({ status: 0 });
  expect(keelson(folder, ['diff', 'fleet', 'dist', '--check'])).toMatchObject({ status: 0 });
  const objects: Loose[] = Object.entries(readTree(join(folder, 'dist'))).flatMap(([path, text]) =>
    path.endsWith('.yaml') && !path.includes('.charts/') ? parse(text) : [],
  );
  const spec = (name: string): Loose => objects.find(({ metadata }) => metadata.name === name).spec;
  return {
    folder,
    sources,
    notes,
    code: code.join('\n'),
    spec,
    names: objects.map(({ metadata }) => metadata.name).sort(),
  };
}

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

test('ApplicationSets become loops over what their generators find', () => {
  const cluster = (name: string, env: string) => ({
    ...{ apiVersion: 'v1', kind: 'Secret' },
    metadata: { name, namespace: 'argocd', labels: { 'argocd.argoproj.io/secret-type': 'cluster', env } },
    stringData: { name, server: `https://${name}.example.com`, config: 'hunter2' },
  });
  const directories = [{ path: 'teams/*' }, { path: 'teams/old', exclude: true }];
  const { code, names, spec, notes } = moveIn({
    'sets/teams.yaml': applicationSet('teams', [{ git: { repoURL: GIT, directories } }], '{{ path.basename }}', {
      source: { ...OWN, path: '{{path}}' },
    }),
    'sets/agents.yaml': applicationSet(
      'agents',
      [
        {
          matrix: {
            generators: [
              { clusters: { selector: { matchLabels: { env: 'prod' } } } },
              { list: { elements: [{ tool: 'logs' }] } },
            ],
          },
        },
      ],
      '{{ .tool }}-{{ .name }}',
      {
        source: { ...CHART, helm: { values: 'site: {{ .name | upper }}' } },
        destination: { server: '{{ .server }}', namespace: 'default' },
      },
      { goTemplate: true },
    ),
    'sets/sites.yaml': applicationSet(
      'sites',
      [{ git: { repoURL: GIT, files: [{ path: 'sites/**/config.json' }] } }],
      '{{site.name}}',
      {
        source: { ...CHART, helm: { values: 'rule: "{{ .Labels }} {{path[1]}}"' } },
      },
    ),
    'sets/previews.yaml': applicationSet('previews', [{ pullRequest: { github: { owner: 'a', repo: 'b' } } }], 'pr', {
      source: CHART,
    }),
    ...Object.fromEntries(['a', 'b', 'old'].map((team) => [`teams/${team}/a.yaml`, configMap(team)])),
    ...Object.fromEntries(
      [
        ['east', 'prod'],
        ['west', 'prod'],
        ['lab', 'test'],
      ].map(([name, env]) => [`clusters/${name}.yaml`, cluster(name!, env!)]),
    ),
    'sites/eu/config.json': '{ "site": { "name": "paris" } }',
  });
  expect(names).toEqual(['a', 'b', 'logs-east', 'logs-west', 'paris', 'previews']);
  expect(code.match(/^for \(/gm)).toHaveLength(2);
  expect([spec('b').source.path, spec('logs-west').destination.server]).toEqual([
    'teams/b',
    'https://west.example.com',
  ]);
  expect([spec('logs-west'), spec('paris')].map(({ source }) => parse(source.helm.values))).toEqual([
    { site: 'WEST' },
    { rule: '{{ .Labels }} eu' },
  ]);
  expect(notes).toMatch(/ApplicationSet teams is replaced.*--cascade=orphan/);
  expect(notes).toMatch(/previews" is kept as an ApiObject: keelson does not run the generator `pullRequest`/);
  expect(code + notes).not.toContain('hunter2');
});

test("a kustomization's chart becomes an addon, unless kustomize changes its objects", () => {
  const helmCharts = [
    {
      name: 'workload',
      repo: CHART.repoURL,
      version: '1.0.0',
      releaseName: 'r',
      valuesFile: 'values.yaml',
      valuesInline: { a: 2 },
    },
  ];
  const folders = {
    alone: { helmCharts },
    more: { helmCharts: [{ ...helmCharts[0], releaseName: 'more', includeCRDs: true }], resources: ['a.yaml'] },
    patched: {
      helmCharts: [{ ...helmCharts[0], releaseName: 'patched' }],
      patches: [{ path: 'a.yaml' }],
      labels: [{ pairs: { team: 'a' } }],
    },
    overlay: { resources: ['../bases/two'] },
    prefixed: { helmCharts, namePrefix: 'a-' },
  };
  const two = ['first', 'second'].map((releaseName) => ({ ...helmCharts[0], valuesFile: undefined, releaseName }));
  const { spec, notes, code } = moveIn({
    'bases/two/kustomization.yaml': { helmCharts: two },
    ...Object.fromEntries(
      Object.entries(folders).flatMap(([name, kustomization]) => [
        [`apps/${name}.yaml`, application(name, { source: { ...OWN, path: name } })],
        [`${name}/kustomization.yaml`, kustomization],
        [`${name}/values.yaml`, { a: 1, b: 1 }],
        [`${name}/a.yaml`, configMap(name)],
      ]),
    ),
  });
  expect(spec('alone').source).toEqual({
    ...CHART,
    helm: { releaseName: 'r', skipCrds: true, values: 'a: 2\nb: 1\n' },
  });
  expect(spec('more').sources).toMatchObject([CHART, { path: 'more' }]);
  expect(spec('overlay').sources).toMatchObject([{ ...CHART, helm: { releaseName: 'first' } }, { path: 'overlay' }]);
  expect(spec('patched').source.path).toMatch(/^clusters\/cluster\.charts\/patched-/);
  expect(code).toMatch(
    /patched\.patch\(\s*\{ kind: 'ConfigMap', name: 'patched' \}[^]*patched\.patch\(\{\}, .*team: 'a'/,
  );
  expect(spec('prefixed').source).toEqual({ ...OWN, path: 'prefixed' });
  expect(notes).toMatch(/`helmCharts` of bases\/two\/kustomization.yaml[^]*the `namePrefix` of its kustomization/);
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
