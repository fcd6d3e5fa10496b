import { checkValues } from '../../../lib/inspect/check/charts';
import type { Chart } from '../../../lib/charts/chart';
import { formatPath, type JsonMap } from '../../../lib/values/json';

const BASE: Chart = {
  name: 'web',
  version: '1.0.0',
  dependencies: [],
  defaults: {
    replicas: 1,
    service: { enabled: true, spec: { type: 'LoadBalancer' } },
    podAnnotations: { a: 'b' },
    cm: { 'exec.enabled': false },
    ports: { web: { port: 80 } },
    extra: {},
    tls: null,
    logs: { level: 'info' },
  },
};
const TEMPLATES = [
  `{{/* it's "quoted }} */}}{{ define "port" }}{{ .config.port }}{{ .config.nodePort | quote }}{{ end }}`,
  `{{ range $name, $port := .Values.ports }}{{ include "port" (dict "config" $port) }}{{ end }}
   {{ with .Values.logs }}{{ .format }}{{ end }}{{ toYaml .Values.cm | nindent 2 }}{{ index .Values "odd-key" }}`,
];

function check(values: JsonMap, chart: Partial<Chart> = {}): string[] {
  return checkValues({ chart: 'web', version: '1.0.0', values }, [{ ...BASE, ...chart }]).map(
    ({ severity, path, fix }) => `${severity} ${formatPath(path)}${/ mean( .*)\?/.exec(fix)?.[1] ?? ''}`,
  );
}

describe.each([
  ['templates', { templates: TEMPLATES }],
  ['a schema alone', { schema: { type: 'object' } }],
])('with %s', (_name, chart) => {
  test('finds keys that are misspelt or have moved', () => {
    expect(check({ replica: 2, service: { type: 'NodePort' }, zzz: 1 }, chart)).toEqual([
      'error replica "replicas"',
      'error service.type "service.spec.type"',
      'warning zzz',
    ]);
  });

  test('leaves free-form maps alone', () => {
    const any = { b: 1 };
    const values = { service: { spec: { typo: 1 } }, ports: { web2: { port: 1 } }, logs: { format: 'json' } };
    expect(check({ ...values, podAnnotations: any, cm: any, extra: any, tls: any, global: any }, chart)).toEqual([]);
  });
});

test('follows keys through loops, includes and index', () => {
  const values = { 'odd-key': 1, ports: { ssh: { nodePort: 1, nodPort: 1 } } };
  expect(check(values, { templates: TEMPLATES })).toEqual(['error ports.ssh.nodPort "ports.ssh.nodePort"']);
});

test('only warns where the defaults are all it has', () => {
  expect(check({ replica: 2 })).toEqual(['warning replica "replicas"']);
});

test('says so when it cannot follow the templates', () => {
  const release = { chart: 'web', version: '1.0.0', values: { replica: 2 } };
  expect(checkValues(release, [{ ...BASE, templates: ['{{ if }}'] }])).toMatchObject([
    { severity: 'warning', path: ['replica'] },
    { severity: 'warning', message: expect.stringContaining('templates that keelson cannot follow') },
  ]);
});

test('validates over the defaults, which a null deletes', () => {
  const schema = { required: ['replicas'], properties: { replicas: { type: 'integer' } } };
  expect(check({}, { schema })).toEqual([]);
  expect(check({ replicas: '(known to Terraform)' }, { schema })).toEqual([]);
  expect(check({ replicas: '2' }, { schema })).toEqual(['error replicas']);
  expect(
    checkValues({ chart: 'web', version: '1.0.0', values: { replicas: null } }, [{ ...BASE, schema }]),
  ).toMatchObject([{ check: 'chart-schema', message: expect.stringContaining('replicas is required') as string }]);
});

test('reports a key that the schema forbids once', () => {
  const schema = { additionalProperties: false, properties: { replicas: {} } };
  expect(check({ replica: 1 }, { schema, defaults: {} })).toEqual(['error replica "replicas"']);
});

test('reads draft 2020 and local references, and warns that remote ones stay open', () => {
  const schema = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    $defs: { text: { type: 'string' } },
    properties: { list: { prefixItems: [{ $ref: '#/$defs/text' }] }, logs: { $ref: 'https://schemas.invalid/a#/b' } },
  };
  expect(check({ list: [1], logs: { levels: 1 } }, { schema })).toEqual(['error list[0]', 'warning ']);
});

test('checks a subchart under its alias, unless it is off', () => {
  const chart = { ...BASE, name: 'redis', schema: { properties: { replicas: { type: 'integer' } } } };
  const parent = { dependencies: [{ key: 'cache', conditions: ['cache.enabled'], tags: [], chart }] };
  const cache = { replicas: 'x', log: {} };
  expect(check({ cache }, parent)).toEqual(['error cache.replicas', 'error cache.log "cache.logs"']);
  expect(check({ cache: { ...cache, enabled: false } }, parent)).toEqual([]);
});

test('picks the chart by name and version', () => {
  const checks = (chart: string, version: string) =>
    checkValues({ chart, version, values: { zzz: 1 } }, [BASE]).map((finding) => finding.check);
  expect(checks('web', '1.x')).toEqual(['unknown-value']);
  expect(checks('web', '2.0.0')).toEqual(['chart-version']);
  expect(checks('other', '1.0.0')).toEqual([]);
});
