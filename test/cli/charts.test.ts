import { join } from 'node:path';
import { create } from 'tar';
import { readCharts } from '../../lib/cli/charts/read';
import { folderWith } from '../support/cli';

const FILES = {
  'web/Chart.yaml': 'name: web\nversion: 1.0.0\ndependencies: [{name: db, alias: store, condition: "a.b, c"}]',
  'web/values.yaml': 'replicas: 1',
  'web/values.schema.json': '{"type": "object"}',
  'web/templates/a.yaml': '{{ .Values.replicas }}',
  'web/charts/db/Chart.yaml': 'name: db\nversion: 2.0.0',
};

test('reads a folder of charts, with subcharts under their aliases', () => {
  expect(readCharts([folderWith(FILES)])).toMatchObject([
    {
      name: 'web',
      defaults: { replicas: 1 },
      schema: { type: 'object' },
      templates: ['{{ .Values.replicas }}'],
      dependencies: [{ key: 'store', conditions: ['a.b', 'c'], chart: { name: 'db', version: '2.0.0' } }],
    },
  ]);
});

test('reads an archive as it reads the folder', () => {
  const cwd = folderWith(FILES);
  const file = join(cwd, 'web.tgz');
  create({ cwd, file, gzip: true, sync: true }, ['web']);
  expect(readCharts([file])).toEqual(readCharts([join(cwd, 'web')]));
});

test("a schema may use the escapes of JSON that Go's YAML lacks", () => {
  const folder = folderWith({ ...FILES, 'web/values.schema.json': '{"pattern": "^\\/", "title": "\\ud83d\\ude00"}' });
  expect(readCharts([folder])[0]?.schema).toEqual({ pattern: '^/', title: '😀' });
});

test('pairs loose schemas with their defaults', () => {
  const folder = folderWith({ 'a-b-1.2.3-rc.1.schema.json': '{}', 'a-b-1.2.3-rc.1.defaults.json': '{"a": 1}' });
  expect(readCharts([folder])).toMatchObject([{ name: 'a-b', version: '1.2.3-rc.1', schema: {}, defaults: { a: 1 } }]);
});

test.each<[Record<string, string>, RegExp]>([
  [{ 'notes.txt': '' }, /holds no chart/],
  [{ 'a.tgz': 'text' }, /a\.tgz: It is not a whole gzip archive/],
  [{ 'Chart.yaml': 'name: a' }, /a name and a version/],
  [{ ...FILES, 'web/values.yaml': 'a: 1\nb: [' }, /values\.yaml:\d/],
])('says what is wrong with bad input (%#)', (files, message) => {
  expect(() => readCharts([folderWith(files)])).toThrow(message);
});
