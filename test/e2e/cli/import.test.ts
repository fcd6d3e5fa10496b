import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { readManifests } from '../../../lib/cli/manifests';
import { render, renderConverged } from '../../../lib/inspect/render';
import { outcome } from '../../inspect/import/support';
import { folderWith, keelson } from '../../support/cli';

const ROOT = join(__dirname, '../../..');
const { generate } = createRequire(__filename)('../../bench/operator-fleet.js') as { generate(): string };
const CONFIG_MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a, namespace: b }\n';

// What the fleet lacks, so that each form of output meets the compiler.
const EXTRAS = `
{ apiVersion: v1, kind: Secret, metadata: { name: db, namespace: shop }, data: { password: eA== } }
---
{ apiVersion: v1, kind: Namespace, metadata: { name: kube-system, labels: { a: b } } }
---
{ apiVersion: example.com/v1, kind: Thing, metadata: { name: class, finalizers: [a] }, spec: { a: null } }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: admins, namespace: auth, annotations: { tke-auth/binding: "true" } }
data: { bindingName: ops, roleName: view, users: "users: [{ type: email, value: dev@example.com }]" }
`;

test('a fleet is imported, type-checks, synthesizes, and renders as it did', () => {
  const compilerOptions = { strict: true, noUnusedLocals: true, skipLibCheck: true, module: 'node16', types: [] };
  const folder = folderWith({
    'in/fleet.yaml': generate(),
    'in/extras.yaml': EXTRAS,
    'tsconfig.json': JSON.stringify({ compilerOptions, files: ['main.ts'] }),
  });
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/keelson'));
  symlinkSync(join(ROOT, 'node_modules/cdk8s'), join(folder, 'node_modules/cdk8s'));
  const node = (script: string) => spawnSync(process.execPath, [script], { cwd: folder, encoding: 'utf8' });

  expect(keelson(folder, ['import', 'in', '--out', 'main.ts'])).toMatchObject({ status: 0, stdout: '' });
  const code = readFileSync(join(folder, 'main.ts'), 'utf8');
  expect([/new Addon\(/g, /new ValueLayer\(/g, / template: /g].map((each) => code.match(each)?.length)).toEqual([
    30, 200, 100,
  ]);
  expect(node(join(ROOT, 'node_modules/typescript/bin/tsc'))).toMatchObject({ status: 0, stdout: '' });
  expect(node('main.js')).toMatchObject({ status: 0 });

  const read = (path: string) => readManifests([join(folder, path)]).map(({ object }) => object);
  const [before, after] = [read('in'), read('dist')];
  const names = (objects: typeof before) =>
    objects.map(({ kind, metadata }) => `${kind as string}/${(metadata as { name: string }).name}`).sort();
  expect(names(after)).toEqual(names(before).filter((name) => name !== 'Secret/db'));
  expect(JSON.stringify(renderConverged(before))).not.toContain('"error"');
  expect(outcome(render(after))).toEqual(outcome(render(before)));
  expect(outcome(renderConverged(after))).toEqual(outcome(renderConverged(before)));
});

test('--out overwrites only with --force', () => {
  const folder = folderWith({ 'a.yaml': CONFIG_MAP, 'main.ts': 'mine' });
  const args = ['import', 'a.yaml', '--out', 'main.ts'];
  expect(keelson(folder, args)).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(readFileSync(join(folder, 'main.ts'), 'utf8')).toBe('mine');
  expect(keelson(folder, [...args, '--force'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('note: a.yaml:1: ConfigMap'),
  });
  expect(readFileSync(join(folder, 'main.ts'), 'utf8')).toContain('new ApiObject');
});
