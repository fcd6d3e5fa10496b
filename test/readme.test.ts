import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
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

function pagesIn(folder: string): string[] {
  const names = readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.endsWith('.md')).map((name) => `${folder}/${name.replaceAll('\\', '/')}`);
}

function proseOf(page: string): string {
  return readFileSync(join(ROOT, page), 'utf8').replace(/^ *```.*?^ *```/gms, '');
}

/** The links that stay in the repository, each with its file's path from the root. */
function linksOf(page: string): { page: string; link: string; file: string; anchor?: string }[] {
  return Array.from(proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g), ([, link]) => {
    const [path, anchor] = link!.split('#');
    return { page, link: link!, file: path ? posix.join(posix.dirname(page), path) : page, anchor };
  });
}

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(page: string): string[] {
  const headings = Array.from(proseOf(page).matchAll(/^#+ (.+)/gm), ([, heading]) => heading!.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

const shippedLinks = ['README.md', ...pagesIn('docs')].flatMap(linksOf);

test('every link leads to a file, and to a heading if it names one', () => {
  const broken = [...shippedLinks, ...pagesIn('examples').flatMap(linksOf)].filter(
    ({ file, anchor }) => !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor)),
  );
  expect(broken.map(({ page, link }) => `${page}: ${link}`)).toEqual([]);
});

test('the pages in the package link only to files in the package', () => {
  expect(shippedLinks.filter(({ file }) => !/^(docs\/|README\.md$|LICENSE$)/.test(file))).toEqual([]);
});

test('the README links to every page of the manual', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(pagesIn('docs').filter((page) => !linked.includes(page))).toEqual([]);
});
