import type { Chart } from '../../lib/charts/chart';
import { harmlessTest, valuesProblems } from '../../lib/charts/check-values';
import { describeValues } from '../../lib/charts/describe';
import { formatPath, type JsonMap } from '../../lib/values/json';
import { parseValues } from '../../lib/values/yaml/reader';
import { randomNumbers } from '../support/random-model';
import { slipsIn } from '../support/value-slips';

const VALUES = `
replicas: 1
debug: false
persistence:
  enabled: false
  # storageClass: fast
podAnnotations: {}
banner: ''
interval: 15m
namespaces: ALL
db:
  # Only the parent reads this.
  database: shop
`;

function chart(props: Partial<Chart>): Chart {
  return { name: 'web', version: '1.0.0', defaults: {}, templates: [], dependencies: [], ...props };
}

const WEB = chart({
  valuesText: VALUES,
  defaults: parseValues(VALUES),
  templates: [
    `{{ .Values.replicas }}{{ if .Values.debug }}-v{{ end }}{{ toYaml .Values.podAnnotations }}{{ .Values.db.database }}
     {{ if .Values.persistence.enabled }}{{ end }}{{ with .Values.unlisted }}{{ .port }}{{ end }}{{ tpl .Values.banner . }}
     {{ .Values.interval }}{{ join "," .Values.namespaces }}`,
  ],
  dependencies: [
    {
      ...{ key: 'db', conditions: ['db.enabled'], tags: [] },
      chart: chart({ name: 'postgres', defaults: { port: 5432 }, templates: ['{{ .Values.port }}'] }),
    },
  ],
});

function problems(values: JsonMap, of = WEB): string[] {
  return valuesProblems(describeValues(of), [values]).map(
    ({ severity, check, path, fix }) => `${severity} ${check} ${formatPath(path)}: ${fix}`,
  );
}

test.each<[string, JsonMap]>([
  ['a key that values.yaml has only as a comment', { persistence: { storageClass: 'fast' } }],
  ['a key that only a template reads', { unlisted: { port: 1 } }],
  ["a key that the parent reads among its subchart's values", { db: { database: 'a', port: 1, enabled: false } }],
  ['any key of a map that is passed on whole', { podAnnotations: { replica: 'a' } }],
  ['a key that another value reads through tpl', { team: 'a', banner: '{{ .Values.team }}' }],
  ['a key that holds YAML anchors', { 'x-defaults': { a: 1 } }],
  ['a global that other charts may read', { global: { region: 'eu' } }],
  ['a list for a text that is joined', { namespaces: ['a', 'b'] }],
  ['0 for a duration', { interval: 0 }],
  ['a null that deletes a default', { persistence: null }],
])('%s raises nothing', (_, values) => {
  expect(problems(values)).toEqual([]);
});

test.each<[JsonMap, string]>([
  [{ replica: 2 }, 'warning unknown-value replica: Did you mean "replicas"?'],
  [{ storageClass: 'a' }, 'warning unknown-value storageClass: Did you mean "persistence.storageClass"?'],
  [{ db: { prot: 1 } }, 'warning unknown-value db.prot: Did you mean "db.port"?'],
  [{ debug: 'false' }, 'warning value-type debug: Remove the quotes. A template takes any text for true.'],
  [{ db: true }, 'error value-type db: Give it a value of that type.'],
])('%j is found', (values, expected) => {
  expect(problems(values)).toEqual([expected]);
});

test("a chart's default passwords stay out of the committed file, and still fit its schema", () => {
  const defaults = { auth: { password: 'opensesame' }, url: 'postgres://app:letmein99@db/app' };
  const schema = {
    properties: { auth: { required: ['password'], properties: { password: { pattern: '^[a-z]+$' } } } },
  };
  const secretive = chart({ defaults, schema });
  expect(JSON.stringify(describeValues(secretive))).not.toMatch(/opensesame|letmein/);
  expect(problems({ auth: { password: 'UPPER' } }, secretive)).toEqual([expect.stringMatching(/^error chart-schema/)]);
  expect(problems({}, secretive)).toEqual([]);
});

test('no layer that the quick check lets through has a problem in the full check', () => {
  const port = { type: 'integer', minimum: 1 };
  const listener = { additionalProperties: false, required: ['port'], properties: { port, host: { type: 'string' } } };
  const defaults = { replicas: 1, name: 'a', http: { port: 80, host: 'a' }, extra: [{ port: 1 }], free: { a: true } };
  const properties = { replicas: { type: 'integer' }, http: listener, extra: { items: listener } };
  const facts = describeValues(chart({ defaults, schema: { properties }, templates: ['{{ toYaml .Values.free }}'] }));
  const layers = [defaults, ...slipsIn(defaults, randomNumbers(1)).map(({ values }) => values)];
  const passed = layers.filter(harmlessTest(facts));
  // This flag switches the quick check off.
  const full = { ...facts, needsValues: true as const };
  expect(passed).toContain(defaults);
  expect(passed.flatMap((layer) => valuesProblems(full, [layer]))).toEqual([]);
});
