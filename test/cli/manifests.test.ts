import { symlinkSync, truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readManifests } from '../../lib/cli/manifests';
import { getPath } from '../../lib/values/json';
import { folderWith } from '../support/cli';

const yaml = (name: string): string => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const object = (name: string): object => ({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } });

function places(...paths: string[]): string[] {
  return readManifests(paths).map(
    (found) => `${String(getPath(found.object, 'metadata', 'name'))} ${basename(found.file)}:${found.lineOf()}`,
  );
}

test('each object has its file and line, in streams and in lists', () => {
  const folder = folderWith({
    'a.yaml': `---\n# Source: empty\n---\n${yaml('a')}---\n${yaml('b')}`,
    'b.YML': `apiVersion: v1\nitems:\n- ${JSON.stringify(object('c'))}\n- ${JSON.stringify(object('d'))}\nkind: List`,
    'c.json': JSON.stringify(
      { apiVersion: 'v1', kind: 'ConfigMapList', items: [{ metadata: { name: 'e' } }] },
      null,
      2,
    ),
    'd.yaml': Buffer.from(`\ufeff${yaml('f').replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  expect(places(folder)).toEqual(['a a.yaml:4', 'b a.yaml:9', 'c b.YML:3', 'd b.YML:4', 'e c.json:5', 'f d.yaml:1']);
});

test("a folder's other files are left alone, and links lead to each file once", () => {
  const folder = folderWith({
    'deep/a.yaml': yaml('a'),
    'README.md': yaml('readme'),
    '.git/x.yaml': yaml('git'),
    'node_modules/x/x.yaml': yaml('module'),
    '._a.yaml': Buffer.from([0, 5, 22, 7, 255]),
    'tsconfig.json': '{ /* a comment: */ "a": [ }',
    'kustomization.yaml': 'kind: Kustomization\nresources: []',
    'chart/Chart.yaml': 'apiVersion: v2\nname: chart',
    'chart/templates/a.yaml': yaml('{{ .Release.Name }}'),
  });
  symlinkSync(folder, join(folder, 'deep/loop'));
  symlinkSync('deep/a.yaml', join(folder, 'link.yaml'));
  symlinkSync('self', join(folder, 'self'));
  expect(places(folder, join(folder, 'deep/a.yaml'))).toEqual(['a a.yaml:1']);
});

test('a file that is named must hold objects, whatever its name', () => {
  const folder = folderWith({ 'out.txt': yaml('a'), 'values.yaml': '\nreplicas: 2' });
  expect(places(join(folder, 'out.txt'))).toEqual(['a out.txt:1']);
  expect(() => places(join(folder, 'values.yaml'))).toThrow('values.yaml:2: This is not a Kubernetes object');
});

test('every unreadable file is reported with its line and cause', () => {
  const folder = folderWith({
    'a.yaml': `${yaml('a')}\tbad: 1`,
    'b.yaml': Buffer.from(yaml('café'), 'latin1'),
    'c.yaml': 'kind: Addon\nmetadata: {name: c}',
  });
  expect(() => places(folder)).toThrow(/a\.yaml:5: Tabs.*\n.*b\.yaml:4: .*UTF-8.*\n.*c\.yaml:1: .*`apiVersion`/);
  expect(() => places(join(folder, 'none'))).toThrow('none: no such file or directory');
});

test('a file beyond the size limit is refused', () => {
  const folder = folderWith({ 'big.yaml': '' });
  truncateSync(join(folder, 'big.yaml'), 65 * 2 ** 20);
  expect(() => places(folder)).toThrow('larger than 64 MiB');
});
