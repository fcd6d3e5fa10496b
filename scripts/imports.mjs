// Regenerates imports/, and the table of the same CRDs that validation reads.
// Usage: node scripts/imports.mjs [--from DIR]
// DIR is a folder as scripts/upstream.mjs writes it. Without it, the pinned versions are downloaded.
import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readFile, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { compile } from 'json-schema-to-typescript';
import { crdTable } from './crd-table.mjs';
import { CHART_SCHEMAS, CRDS, downloadUpstream } from './upstream.mjs';

const CDK8S = fileURLToPath(new URL('../node_modules/cdk8s-cli/bin/cdk8s', import.meta.url));
const IMPORTS = fileURLToPath(new URL('../imports', import.meta.url));
const TABLE = new URL('../lib/kubernetes/schemas/custom/bound-crds.ts', import.meta.url);
const HEADER = '// Generated, do not edit. Run `npm run imports` to regenerate.\n';

async function crdBindings(upstream, scratch) {
  // One manifest: two projects share the group addons.cluster.x-k8s.io, and a second import would overwrite the first.
  const manifests = await Promise.all(
    Object.keys(CRDS).map((name) => readFile(join(upstream, 'crds', `${name}.yaml`), 'utf8')),
  );
  await writeFile(join(scratch, 'crds.yaml'), manifests.join('\n---\n'));

  const options = ['--language', 'typescript', '--output', 'bindings', '--no-save', '--no-check-upgrade'];
  execFileSync(process.execPath, [CDK8S, 'import', 'crds.yaml', ...options], { cwd: scratch, stdio: 'pipe' });

  const names = await readdir(join(scratch, 'bindings'));
  return Promise.all(names.map(async (name) => [name, await readFile(join(scratch, 'bindings', name), 'utf8')]));
}

async function valueTypes(upstream, chart, typeName) {
  const schema = JSON.parse(await readFile(join(upstream, CHART_SCHEMAS[chart].file), 'utf8'), (key, value) =>
    // A layer sets any subset of the values, so nothing is required.
    key === 'required' && Array.isArray(value) ? undefined : value,
  );
  const source = await compile({ ...schema, title: typeName }, typeName, {
    bannerComment: '',
    unknownAny: true,
    style: { singleQuote: true, printWidth: 120, bracketSpacing: true },
  });
  // An interface is not assignable to Record<string, unknown>; the same shape as an alias is.
  const aliases = source.replace(/^export interface (\w+) \{$/gm, 'export type $1 = {').replace(/^\}$/gm, '};');
  return [`${chart}-values.ts`, aliases];
}

const { from } = parseArgs({ options: { from: { type: 'string' } } }).values;
const scratch = await mkdtemp(join(tmpdir(), 'keelson-imports-'));
try {
  const upstream = from === undefined ? join(scratch, 'upstream') : resolve(from);
  if (from === undefined) await downloadUpstream(upstream);
  const generated = [
    ...(await crdBindings(upstream, scratch)),
    await valueTypes(upstream, 'traefik', 'TraefikValues'),
    await valueTypes(upstream, 'metallb', 'MetalLbValues'),
  ];
  const table = await crdTable(upstream);

  // Replaced last, so that a failure above leaves the old bindings in place.
  await rm(IMPORTS, { recursive: true, force: true });
  await mkdir(IMPORTS);
  for (const [name, source] of generated) await writeFile(join(IMPORTS, name), `${HEADER}${source.trimEnd()}\n`);
  await writeFile(TABLE, `${HEADER}${table}`);
  console.log(`Wrote ${generated.length} files to imports/, and the table of their CRDs.`);
} finally {
  await rm(scratch, { recursive: true, force: true });
}
