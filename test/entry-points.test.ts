// The built entry points load each module on first use (scripts/build.mjs).
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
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

test('an app of addons loads no domain', () => {
  const files = evaluate(
    "require('keelson').Addon && require('keelson/gitops').GitOpsApp && Object.keys(require.cache)",
  );
  const folders = (files as string[]).flatMap((file) => /build.lib.(\w+)\W\w/.exec(file)?.[1] ?? []);
  expect([...new Set(folders)].sort()).toEqual([
    'charts',
    'conditions',
    'core',
    'gitops',
    'index',
    'kubernetes',
    'operator',
    'values',
  ]);
});
