import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ModuleKind, transpileModule } from 'typescript';
import { parse, stringify } from 'yaml';
import { readTree, type Loose } from '.';
import { folderWith, keelson } from './cli';

export const GIT = 'https://git.example.com/fleet.git';
export const CHART = { repoURL: 'https://charts.example.com', chart: 'workload', targetRevision: '1.0.0' };
export const OWN = { repoURL: GIT, targetRevision: 'HEAD' };

/** Imports the checkout, runs the app, and expects `diff` to find no change. */
export function moveIn(files: Record<string, object | string>, top = 'fleet') {
  const texts = Object.entries(files).map(([path, it]) => [
    `fleet/${path}`,
    typeof it === 'string' ? it : stringify(it),
  ]);
  const folder = folderWith(Object.fromEntries(texts));
  const { status, stderr: notes } = keelson(folder, ['import', top, '--out', 'main.ts']);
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
  expect(keelson(folder, ['diff', top, 'dist', '--check'])).toMatchObject({ status: 0 });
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
