// ESLint rules that hold the layout of lib/. Type imports and lazy `require` calls count like any other import.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

const CORE = ['tokens', 'validation', 'model', 'fleet', 'synthesis', 'constructs'].map((name) => `lib/core/${name}/`);
const DOMAINS = ['lib/platform/', 'lib/yandex/', 'lib/rbac/'];
const BASE = ['lib/values/', 'lib/conditions/', 'lib/operator/', 'lib/kubernetes/', 'lib/charts/'];

/** A part may import the parts of earlier levels, and not the others of its own level. */
const LEVELS = [
  ['imports/'],
  ...[...BASE, ...CORE, 'lib/extend.ts'].map((part) => [part]),
  ['lib/platform/', 'lib/rbac/', 'lib/gitops/', 'lib/terraform/'],
  ['lib/yandex/'],
  ['lib/inspect/'],
  ['lib/cli/', 'lib/index.ts'],
  ['stacks/'],
];

function whyForbidden(from, to) {
  const [own, other] = [from, to].map((file) => LEVELS.flat().find((part) => file.startsWith(part)));
  if (!own || !other) return `${own ? to : from} is in no folder that scripts/lint-layout.mjs knows.`;
  if (own === other) return undefined;
  if (DOMAINS.includes(own) && [...CORE, 'lib/gitops/'].includes(other))
    return 'A built-in service uses core through lib/extend.ts alone.';
  if (other === 'lib/cli/' || (other === 'lib/terraform/' && own !== 'stacks/'))
    return `Importing ${other} would load its dependencies into every app.`;
  const level = (part) => LEVELS.findIndex((parts) => parts.includes(part));
  return level(other) < level(own) ? undefined : `${own} must not import ${other}: imports point one way.`;
}

/** The project's own files that a text imports, each with the offset of its specifier. */
function importsIn(file, text) {
  return ts.preProcessFile(text, true, true).importedFiles.flatMap(({ fileName, pos }) => {
    const base = join(dirname(file), fileName.replace(/\.js$/, ''));
    const found =
      fileName.startsWith('.') && [`${base}.ts`, `${base}/index.ts`].find((it) => existsSync(join(ROOT, it)));
    return found ? { file: found.replaceAll('\\', '/'), pos } : [];
  });
}

const cache = new Map();

function importsOf(file) {
  const path = join(ROOT, file);
  const { mtimeMs } = statSync(path);
  if (cache.get(file)?.mtimeMs !== mtimeMs)
    cache.set(file, { mtimeMs, imports: importsIn(file, readFileSync(path, 'utf8')) });
  return cache.get(file).imports;
}

/** A chain of imports that leads from one file to the other, if there is one. */
function chain(from, to, seen) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const { file } of importsOf(from)) {
    const rest = chain(file, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

/** A rule that asks `judge(file)(imported)` for a message about each import. */
function importRule(judge) {
  return {
    create: ({ filename, sourceCode, report }) => ({
      Program() {
        const own = relative(ROOT, filename).replaceAll('\\', '/');
        const messageFor = judge(own);
        for (const { file, pos } of importsIn(own, sourceCode.text)) {
          const message = messageFor(file);
          if (message) report({ loc: sourceCode.getLocFromIndex(pos), message });
        }
      },
    }),
  };
}

export default {
  rules: {
    order: importRule((own) => (imported) => whyForbidden(own, imported)),
    'no-circle': importRule((own) => {
      const seen = new Set();
      return (imported) => {
        const circle = chain(imported, own, seen);
        return circle && `These files import each other in a circle: ${[own, ...circle].join(' -> ')}`;
      };
    }),
  },
};
