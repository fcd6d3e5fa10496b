// The built entry points load each module on first use (scripts/build.mjs), and much of it from bundles (bundle.mjs).
import { Construct } from 'constructs';
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as main from '../lib';
import * as gitops from '../lib/gitops';

function evaluate(code: string): unknown {
  const args = ['--print', `JSON.stringify(${code})`];
  return JSON.parse(execFileSync(process.execPath, args, { cwd: join(__dirname, '..'), encoding: 'utf8' }));
}

test.each([
  ['keelson', main],
  ['keelson/gitops', gitops],
])('any name of %s can be the first that a program reads', (entry, source) => {
  const names = Object.keys(source);
  const types = evaluate(`${JSON.stringify(names)}.map((name) => {
    for (const file in require.cache) if (!file.includes('node_modules')) delete require.cache[file];
    return typeof require('${entry}')[name];
  })`);
  expect(types).toEqual(Object.values(source).map((value) => typeof value));
});

test.each(['keelson', 'keelson/extend', 'keelson/gitops', 'keelson/terraform', 'keelson/stacks'])(
  'an ES module can import every name of %s',
  (entry) => {
    const names = (evaluate(`Object.keys(require('${entry}'))`) as string[]).join(', ');
    const program = `import { ${names} } from '${entry}'; console.log([${names}].includes(undefined));`;
    const args = ['--input-type=module', '--eval', program];
    expect(execFileSync(process.execPath, args, { cwd: join(__dirname, '..'), encoding: 'utf8' })).toBe('false\n');
  },
);

const LOADED = "Object.keys(require.cache).map((file) => require('node:path').relative('build/lib', file))";

test('an app of addons loads the bundles, and no domain', () => {
  const app = "require('keelson').Addon && require('keelson/gitops').GitOpsApp";
  const files = (evaluate(`${app} && ${LOADED}`) as string[]).filter((file) => !file.includes('node_modules'));
  expect(files.sort()).toEqual([
    'bundles/synthesis-with-peers.js',
    'bundles/synthesis.js',
    'core/constructs/addon.js',
    'core/model/library-folder.js',
    'gitops/index.js',
    'gitops/output/app.js',
    'index.js',
  ]);
  const bundled = evaluate(`${app} && Object.values(require.cache)
    .flatMap(({ id, exports }) => (/lib.bundles/.test(id) ? Object.keys(exports) : []))`);
  const constructs = (bundled as string[]).filter((name) => Reflect.get(main, name)?.prototype instanceof Construct);
  expect(constructs.sort()).toEqual(['Addon', 'ValueLayer']);
});

test('a command that reads files does not load cdk8s', () => {
  const files = evaluate(`require('./build/lib/cli/commands/render') && ${LOADED}`) as string[];
  expect(files).toContain('bundles/synthesis.js');
  expect(files.filter((file) => /node_modules.(cdk8s|constructs)/.test(file))).toEqual([]);
});

test('every relative `require` in the build finds its file, the lazy ones too', () => {
  const root = join(__dirname, '../build/lib');
  const files = (readdirSync(root, { recursive: true }) as string[]).filter((file) => file.endsWith('.js'));
  const wanted = files.flatMap((file) =>
    Array.from(readFileSync(join(root, file), 'utf8').matchAll(/require\(['"]((?:\.|KEELSON)[^'"]*)/g), ([, path]) =>
      join(root, dirname(file), path),
    ),
  );
  expect(wanted).toContain(join(root, 'core/synthesis/locked-charts'));
  expect(wanted.filter((path) => !['', '.js', '/index.js'].some((end) => existsSync(path + end)))).toEqual([]);
});
