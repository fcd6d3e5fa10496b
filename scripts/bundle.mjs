// Writes the JavaScript of lib/. The modules that a synthesis needs go into three bundles, because Node takes longer to
// find and open 130 files than to run them. Every other module stays a file of its own, and each bundled module leaves
// a file behind that exports the same names.
import { transformSync } from '@swc/core';
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, posix, relative, resolve } from 'node:path';
import { rollup } from 'rollup';

/** Each bundle takes these modules and all that they import, except for what an earlier bundle has. */
const BUNDLES = {
  synthesis: ['lib/core/constructs/addon', 'lib/gitops/output/app', 'lib/gitops/argo-cd/argo-cd-target'],
  'locked-charts': ['lib/core/synthesis/locked-charts'],
};

/** The CLI uses many of the same modules. Those that need these packages are kept apart, so that it does not load them. */
const PEERS = ['cdk8s', 'constructs'];

const LAZY_REQUIRE = /\brequire\('(\.[^']*)'\)(?= as )/g;

/** Starts a path from the build folder, until it is known which file the code ends up in. */
const FROM_BUILD = 'KEELSON_BUILD/';

function sourceOf(path) {
  const stem = path.replace(/\.[jt]s$/, '');
  return existsSync(`${stem}.ts`) ? `${stem}.ts` : join(stem, 'index.ts');
}

/** Compiles TypeScript, and makes each lazy `require` find its module from wherever the code ends up. */
function typeScript(root) {
  const fromBuild = (path) => FROM_BUILD + relative(root, path).replaceAll('\\', '/');
  return {
    name: 'typescript',
    resolveId: (path, importer) => sourceOf(importer ? resolve(dirname(importer), path) : path),
    transform(source, filename) {
      const marked = source.replace(LAZY_REQUIRE, (_, to) => `require('${fromBuild(resolve(dirname(filename), to))}')`);
      return transformSync(marked, { filename, swcrc: false, jsc: { target: 'es2022' } }).code;
    },
    renderChunk: (code, { fileName }) =>
      code.replace(
        new RegExp(`${FROM_BUILD}([^']*)`, 'g'),
        (_, path) => `./${posix.relative(posix.dirname(fileName), path)}`,
      ),
  };
}

/** Returns the name of the bundle for each module that is in one. */
function assignBundles(root, moduleInfo) {
  const reachedFrom = (files) => {
    const reached = new Set(files);
    for (const file of reached) for (const imported of moduleInfo(file).importedIds) reached.add(imported);
    return [...reached];
  };
  const bundles = new Map();
  for (const [name, modules] of Object.entries(BUNDLES)) {
    for (const file of reachedFrom(modules.map((path) => sourceOf(join(root, path))))) {
      const { isExternal, code } = moduleInfo(file);
      // A module that asks where it is has to stay there.
      if (isExternal || bundles.has(file) || /\b__(dir|file)name\b/.test(code)) continue;
      bundles.set(file, reachedFrom([file]).some((id) => PEERS.includes(id)) ? `${name}-with-peers` : name);
    }
  }
  return bundles;
}

/** @param modules Paths from the root, with forward slashes and without the extension. */
export async function bundle(root, modules) {
  const build = await rollup({
    input: Object.fromEntries(modules.map((path) => [path, join(root, `${path}.ts`)])),
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    treeshake: false,
    plugins: [typeScript(root)],
    onwarn({ code, message }) {
      // A file that has only types is empty.
      if (code !== 'EMPTY_BUNDLE') throw new Error(message);
    },
  });
  let bundles;
  await build.write({
    dir: join(root, 'build'),
    format: 'cjs',
    esModule: true,
    generatedCode: { constBindings: true },
    dynamicImportInCjs: false,
    hoistTransitiveImports: false,
    chunkFileNames: 'lib/bundles/[name].js',
    manualChunks: (file, { getModuleInfo }) => (bundles ??= assignBundles(root, getModuleInfo)).get(file),
    onlyExplicitManualChunks: true,
  });
  await build.close();
}
