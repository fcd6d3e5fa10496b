import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';

const ROOT = join(__dirname, '..');
const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' });
const PAGES = ['README.md', ...DOCS.filter((name) => name.endsWith('.md')).map((name) => `docs/${name}`)];

// With no rootDir or outDir, "keelson" resolves through package.json to the built declarations, as it does for users.
const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Node16,
  moduleDetection: ts.ModuleDetectionKind.Force,
  typeRoots: [join(ROOT, 'node_modules/@types')],
  types: ['node'],
  strict: true,
  skipLibCheck: true,
  noEmit: true,
};

/** Each block as a file beside its page, padded so that an error's line is the page's. */
function blocksOf(page: string): [path: string, code: string][] {
  const text = readFileSync(join(ROOT, page), 'utf8');
  return [...text.matchAll(/^ *```(?:ts|typescript)\n(.*?)^ *```/gms)].map(({ 1: code, index }, position) => [
    join(ROOT, `${page}.${position + 1}.ts`),
    '\n'.repeat(text.slice(0, index).split('\n').length) + code,
  ]);
}

test('every TypeScript block in the manual compiles on its own', () => {
  const blocks = new Map(PAGES.flatMap(blocksOf));
  expect(blocks.size).toBeGreaterThan(0);

  const host = ts.createCompilerHost(OPTIONS);
  host.readFile = (path) => blocks.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...blocks.keys()], OPTIONS, host);
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host)).toBe('');
}, 180_000);
