// What the examples and the repository's two apps synthesize. `npm run golden` records it again.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readTree } from './support';

const ROOT = join(__dirname, '..');

const EXAMPLES = readdirSync(join(ROOT, 'examples')).filter((name) =>
  existsSync(join(ROOT, 'examples', name, 'main.ts')),
);

const APPS: Record<string, string> = {
  ...Object.fromEntries(EXAMPLES.map((name) => [name, `examples/${name}/main.js`])),
  'yandex-cluster-terraform': 'examples/yandex-cluster/terraform.js',
  'cdk8s-app': 'stacks/cdk8s-app.js',
  'cdktf-app': 'stacks/cdktf-app.js',
};

test.each(Object.entries(APPS))('%s synthesizes its golden output', (name, file) => {
  // Terraform's JSON holds the way from its folder to the project, so that has to be the same on every machine.
  const out = join(ROOT, 'build/golden', name);
  rmSync(out, { recursive: true, force: true });
  mkdirSync(out, { recursive: true });
  const env = { PATH: process.env.PATH, CDK8S_OUTDIR: join(out, 'gitops'), CDKTF_OUTDIR: join(out, 'terraform') };
  const run = spawnSync(process.execPath, [join('build', file)], { cwd: ROOT, env, encoding: 'utf8' });
  expect({ status: run.status, errors: run.status === 0 ? '' : run.stderr }).toEqual({ status: 0, errors: '' });

  const golden = join(__dirname, 'golden', name);
  if (process.env.RECORD_GOLDEN) {
    rmSync(golden, { recursive: true, force: true });
    cpSync(out, golden, { recursive: true });
  }
  expect(readTree(out)).toEqual(existsSync(golden) ? readTree(golden) : 'no golden output yet');
});
