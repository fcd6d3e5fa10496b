import { parse } from 'yaml';
import { applicationSet, configMap } from '../support/hand-written';
import { CHART, GIT, moveIn, OWN } from '../support/move-in';

const GO = { goTemplate: true };
const list = (...elements: object[]) => ({ list: { elements } });
const withValues = (values: string) => ({ source: { ...CHART, helm: { values } } });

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

test("a Go template reads a map, may miss a key unless told otherwise, and has Argo CD's functions", () => {
  const elements = list({ name: 'My_Shop', extra: { b: [1], a: 'x' } });
  const values = `size: {{ dig "size" "small" . }}
zone: {{ .site.zone | default "a" }}
count: {{ len (fromYamlArray "[1, 2]") }}
{{ toYaml .extra }}`;
  const strict = { ...GO, goTemplateOptions: ['missingkey=error'] };
  const { spec, notes } = moveIn({
    'a.yaml': applicationSet('a', [elements], '{{ normalize .name }}', withValues(values), GO),
    'b.yaml': applicationSet('b', [elements], '{{ .nmae }}', { source: CHART }, strict),
  });
  expect(parse(spec('my-shop').source.helm.values)).toEqual({ size: 'small', zone: 'a', count: 2, a: 'x', b: [1] });
  expect(notes).toMatch(/b" is kept as an ApiObject: .*no entry for key "nmae"/);
});

test('a merge generator overrides parameters, and a selector chooses among them', () => {
  const base = list({ name: 'a', size: '1' }, { name: 'b', size: '1' }, { name: 'retired', size: '1' });
  const generator = {
    merge: { mergeKeys: ['name'], generators: [base, list({ name: 'b', size: '2' }, { name: 'stranger', size: '3' })] },
    selector: { matchExpressions: [{ key: 'name', operator: 'NotIn', values: ['retired'] }] },
  };
  const { names, spec } = moveIn({
    'a.yaml': applicationSet('a', [generator], '{{name}}', withValues('size: {{size}}')),
  });
  expect(names.map((name) => [name, spec(name).source.helm.values])).toEqual([
    ['a', 'size: 1\n'],
    ['b', 'size: 2\n'],
  ]);
});

test("a generator's template and `templatePatch` change an Application, but a patch not its project", () => {
  const template = { metadata: {}, spec: { project: 'team', destination: { namespace: '' } } };
  const generator = { list: { elements: [{ name: 'a', manual: true }, { name: 'b' }], template } };
  const templatePatch =
    '{{- if .manual }}\nspec: { project: other, syncPolicy: null, revisionHistoryLimit: 1 }\n{{- end }}';
  const { spec } = moveIn({
    'a.yaml': applicationSet('a', [generator], '{{ .name }}', { source: CHART }, { ...GO, templatePatch }),
  });
  const common = { project: 'team', destination: { namespace: 'default' } };
  expect([spec('a'), spec('b')]).toMatchObject([
    { ...common, revisionHistoryLimit: 1 },
    { ...common, syncPolicy: { automated: { prune: true } } },
  ]);
  expect(spec('a').syncPolicy).toBeUndefined();
});

test("a matrix makes a list from a file's content, and names a path by its prefix", () => {
  const files = { git: { repoURL: GIT, files: [{ path: 'teams/*/apps.yaml' }], pathParamPrefix: 'team' } };
  const matrix = { generators: [files, { list: { elements: [], elementsYaml: '{{ .apps | toJson }}' } }] };
  const { names } = moveIn({
    'a.yaml': applicationSet('a', [{ matrix }], '{{ .team.path.basename }}-{{ .name }}', { source: CHART }, GO),
    'teams/red/apps.yaml': { apps: [{ name: 'x' }, { name: 'z' }] },
  });
  expect(names).toEqual(['red-x', 'red-z']);
});

test('an ApplicationSet that syncs step by step is kept', () => {
  const strategy = { type: 'RollingSync', rollingSync: { steps: [] } };
  const { names, notes } = moveIn({
    'a.yaml': applicationSet('steps', [list({ name: 'a' })], '{{name}}', { source: CHART }, { strategy }),
  });
  expect([names, notes]).toEqual([['steps'], expect.stringContaining('syncs its Applications step by step')]);
});

test('a file of any name gives parameters, which the plain syntax prints as Go does', () => {
  const generator = { git: { repoURL: GIT, files: [{ path: 'sites/*/site.conf' }] } };
  const { spec } = moveIn({
    'a.yaml': applicationSet('a', [generator], '{{path.basename}}', withValues('text: "{{build}} {{port}} {{none}}"')),
    'sites/eu/site.conf': { build: 20240101, port: 80, none: null },
    'sites/us/site.conf': { build: 1, port: true, none: '' },
  });
  expect(['eu', 'us'].map((name) => parse(spec(name).source.helm.values).text)).toEqual([
    '2.0240101e+07 80 <nil>',
    '1 true ',
  ]);
});
