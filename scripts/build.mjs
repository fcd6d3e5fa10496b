// Installs the dependencies if they are missing, and compiles into build/ if a source has changed.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const tsc = join(root, 'node_modules/typescript/bin/tsc');
const stampFile = join(root, 'build/sources.json');

// Each needs two or more exported values: for a single one, SWC omits the annotation that ES modules need.
const LAZY_ENTRY_POINTS = ['lib/index', 'lib/extend', 'lib/gitops/index'];

function run(command, args, options) {
  // Standard output belongs to the caller: `cdk8s synth --stdout` prints manifests there.
  const { status } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function modificationTimes() {
  const { include } = JSON.parse(readFileSync(join(root, 'tsconfig.json'), 'utf8'));
  const sources = include
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => file.endsWith('.ts'));
  const inputs = ['scripts/build.mjs', 'scripts/bundle.mjs', 'tsconfig.json', ...sources];
  return Object.fromEntries(inputs.map((file) => [file, statSync(join(root, file)).mtimeMs]));
}

/**
 * Compiles the entry points again with SWC, because tsc has no option for lazy imports. An entry point then loads a
 * module only when a program first reads one of its names, so an app does not wait for what it never uses.
 */
async function compileLazyEntryPoints() {
  const { transformFileSync } = await import('@swc/core');
  for (const entry of LAZY_ENTRY_POINTS) {
    const { code } = transformFileSync(join(root, `${entry}.ts`), {
      swcrc: false,
      jsc: { target: 'es2022' },
      // The annotation lists the names for Node, which needs them for `import { Addon } from 'keelson'`.
      module: { type: 'commonjs', lazy: { patterns: ['.*'] }, exportInteropAnnotation: true },
    });
    writeFileSync(join(root, 'build', `${entry}.js`), code);
  }
}

/** Replaces what tsc wrote for lib/, except for the declarations. */
async function bundleLibrary(files) {
  const { bundle } = await import('./bundle.mjs');
  const modules = files.flatMap((file) => /^(lib\/.*)\.ts$/.exec(file.replaceAll('\\', '/'))?.[1] ?? []);
  await bundle(root, modules);
}

const { devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const isInstalled = Object.keys(devDependencies).every((name) => existsSync(join(root, 'node_modules', name)));
if (!isInstalled) run('npm', ['ci', '--include=dev'], { shell: process.platform === 'win32' });

const now = modificationTimes();
const before = existsSync(stampFile) ? JSON.parse(readFileSync(stampFile, 'utf8')) : {};
if (JSON.stringify(now) !== JSON.stringify(before)) {
  // tsc leaves the output of a deleted source behind, and it would be packed.
  if (Object.keys(before).some((file) => !(file in now))) rmSync(join(root, 'build'), { recursive: true });
  run(process.execPath, [tsc]);
  await bundleLibrary(Object.keys(now));
  await compileLazyEntryPoints();
  chmodSync(join(root, 'build/lib/cli/main.js'), 0o755);
  writeFileSync(stampFile, JSON.stringify(now));
}
