import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { keelson } from './support/cli';

const ROOT = join(__dirname, '..');
const transcripts = Array.from(
  readFileSync(join(ROOT, 'README.md'), 'utf8').matchAll(/```console\n\$ npx keelson (.+)\n([^]*?)```/g),
  ([, command, output]) => [command!, output!],
);

test('the README shows explain and rollout', () => {
  expect(transcripts.map(([command]) => command!.split(' ')[0])).toEqual(['explain', 'rollout']);
});

test.each(transcripts)('the README has the real output of keelson %s', (command, output) => {
  expect(keelson(ROOT, command!.split(' '))).toMatchObject({ status: 0, stdout: output });
});

test('every link between the pages leads to a file', () => {
  const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
  const broken = pages.flatMap((page) =>
    Array.from(readFileSync(join(ROOT, page), 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g), ([, path]) => path!)
      .filter((path) => !existsSync(join(ROOT, dirname(page), path)))
      .map((path) => `${page}: ${path}`),
  );
  expect(broken).toEqual([]);
});
