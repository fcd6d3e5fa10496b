import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { folderWith, keelson } from '../support/cli';

test.each([
  ['_Café (prod)!', 'cafe-prod'],
  ['平台', 'platform'],
  ['keelson', 'keelson-platform'],
])('the folder %s gives the package %s, which carries its own keelson', (folder, name) => {
  const cwd = folderWith({ [`${folder}/notes.txt`]: 'mine' });
  expect(keelson(cwd, ['init', folder]).status).toBe(0);
  const text = readFileSync(join(cwd, folder, 'package.json'), 'utf8');
  expect(JSON.parse(text).name).toBe(name);
  expect(text).not.toContain('cdktf');
  const tarball = join(cwd, folder, JSON.parse(text).dependencies.keelson.replace('file:', ''));
  const packed = JSON.parse(execFileSync('tar', ['-xzOf', tarball, 'package/package.json'], { encoding: 'utf8' }));
  expect(packed.name).toBe('keelson');
  expect(packed.scripts).toBeUndefined();
});

test('a clash names every file in the way, and nothing is written', () => {
  const cwd = folderWith({ 'README.md': 'mine', vendor: 'a file' });
  symlinkSync('nowhere', join(cwd, 'main.ts'));
  const { status, stderr } = keelson(cwd, ['init', '--terraform']);
  expect(status).toBe(2);
  expect(stderr).toContain('\n  main.ts\n  README.md\n  vendor\n');
  expect(readdirSync(cwd).sort()).toEqual(['README.md', 'main.ts', 'vendor']);
  expect(readFileSync(join(cwd, 'README.md'), 'utf8')).toBe('mine');
});

test("a repository's own Renovate configuration is kept, and the workflow is still written", () => {
  const cwd = folderWith({ 'renovate.json': '{}' });
  const { status, stderr } = keelson(cwd, ['init', '--terraform']);
  expect([status, readFileSync(join(cwd, 'renovate.json'), 'utf8')]).toEqual([0, '{}']);
  expect(stderr).toContain('renovate.json was not written');
  const { jobs } = parse(readFileSync(join(cwd, '.github/workflows/keelson.yaml'), 'utf8'));
  expect(jobs.review.permissions).toEqual({ contents: 'read' });
  expect(JSON.stringify(jobs.review.steps)).toContain('cdktf.out --rendered --markdown');
});

test('without npm it says so, and writes nothing', () => {
  const cwd = folderWith({});
  const { status, stderr } = keelson(cwd, ['init'], { env: { PATH: cwd } });
  expect([status, readdirSync(cwd)]).toEqual([2, []]);
  expect(stderr).toContain('Put npm on your PATH');
});

test('--with adds only the parts that it names, and refuses one that it does not know', () => {
  const cwd = folderWith({});
  expect(keelson(cwd, ['init', '--with', 'bgp,cilum']).stderr).toContain('Did you mean "cilium"?');
  expect(keelson(cwd, ['init', '--with', 'bgp, cert-manager']).status).toBe(0);
  const model = readFileSync(join(cwd, 'platform.ts'), 'utf8');
  expect(model).toContain("import { CertManager, MetalLb, Traefik } from 'keelson';");
  expect(model).toContain('addPeer');
});

test('a project is of one kind', () => {
  expect(keelson(folderWith({}), ['init', '--gitops', '--terraform']).stderr).toContain('cannot be used with');
});
