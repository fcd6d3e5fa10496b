// Installs the dependencies if they are missing, and compiles into build/ if a source has changed.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const tsc = join(root, 'node_modules/typescript/bin/tsc');
const stampFile = join(root, 'build/sources.json');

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
  return Object.fromEntries(['tsconfig.json', ...sources].map((file) => [file, statSync(join(root, file)).mtimeMs]));
}

/** Makes an entry point load each module when one of its names is first read, so that an app pays only for those. */
function deferExports(entry) {
  const file = join(root, 'build', entry);
  // The getters that tsc writes stay as they are: Node finds the names for `import` by their exact form.
  const deferred = readFileSync(file, 'utf8').replace(
    /^var (\w+) = (require\(".+"\));$/gm,
    'var $1 = new Proxy({}, { get: (_, name) => ($1 = $2)[name] });',
  );
  writeFileSync(file, deferred);
}

if (!existsSync(tsc)) run('npm', ['ci', '--include=dev'], { shell: process.platform === 'win32' });

const now = modificationTimes();
const before = existsSync(stampFile) ? JSON.parse(readFileSync(stampFile, 'utf8')) : {};
if (JSON.stringify(now) !== JSON.stringify(before)) {
  // tsc leaves the output of a deleted source behind, and it would be packed.
  if (Object.keys(before).some((file) => !(file in now))) rmSync(join(root, 'build'), { recursive: true });
  run(process.execPath, [tsc]);
  for (const entry of ['lib/index.js', 'lib/extend.js', 'lib/gitops/index.js']) deferExports(entry);
  chmodSync(join(root, 'build/lib/cli/main.js'), 0o755);
  writeFileSync(stampFile, JSON.stringify(now));
}
