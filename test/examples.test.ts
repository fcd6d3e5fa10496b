import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { readTree, tempDir } from './support';

const ROOT = join(__dirname, '..');
const EXAMPLES = readdirSync(join(ROOT, 'examples')).filter((name) =>
  existsSync(join(ROOT, 'examples', name, 'main.ts')),
);

test.each(EXAMPLES)('the example %s runs, and writes manifests or Terraform resources', (name) => {
  const out = tempDir();
  const env = { ...process.env, CDK8S_OUTDIR: join(out, 'dist'), CDKTF_OUTDIR: join(out, 'cdktf.out') };
  const run = spawnSync(process.execPath, [join('build/examples', name, 'main.js')], {
    cwd: ROOT,
    env,
    encoding: 'utf8',
  });
  expect({ status: run.status, errors: run.status === 0 ? '' : run.stderr }).toEqual({ status: 0, errors: '' });

  const files = Object.entries(readTree(out));
  const manifests = files.filter(([path]) => /^dist\/.*\.yaml$/.test(path));
  const stacks = files.filter(([path]) => path.endsWith('cdk.tf.json'));
  expect(manifests.length + stacks.length).toBeGreaterThan(0);
  for (const [, text] of manifests) {
    const any = expect.any(String);
    expect(parse(text)).toMatchObject({ apiVersion: any, kind: any, metadata: { name: any } });
  }
  for (const [, text] of stacks) expect(Object.keys(JSON.parse(text).resource)).not.toEqual([]);
});
