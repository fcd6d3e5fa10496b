import { existsSync, readdirSync } from 'node:fs';
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { applyFolder, CHECKOUT, Rig, type KubeObject } from './support';

const APPS = [
  ...readdirSync(join(CHECKOUT, 'examples'))
    // That example writes only Terraform JSON.
    .filter((name) => name !== 'app-team')
    .map((name) => `examples/${name}/main`)
    .filter((app) => existsSync(join(CHECKOUT, `${app}.ts`))),
  'stacks/cdk8s-app',
];

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({ kubernetes: '1.34', controllers: false });
  await rig.installCrds(
    ...(['addons-operator', 'argo-cd', 'external-secrets', 'metallb', 'traefik'] as const),
    ...(['cluster-api', 'cluster-api-addon-helm', 'cluster-api-yandex'] as const),
    ...(['cert-manager', 'external-secrets-stores', 'gateway-api', 'longhorn'] as const),
  );
});

afterAll(() => rig.stop());

test('the server is 1.34, and refuses a field that a CRD does not know', async () => {
  expect(JSON.parse(await rig.kubectl('get', '--raw=/version'))).toMatchObject({ major: '1', minor: '34' });
  const folder = await rig.tempDir();
  const typo = {
    apiVersion: 'traefik.io/v1alpha1',
    kind: 'Middleware',
    metadata: { name: 'a' },
    spec: { basicAth: {} },
  };
  await writeFile(join(folder, 'typo.json'), JSON.stringify(typo));
  await expect(applyFolder(rig, folder, '--dry-run=server')).rejects.toThrow('unknown field "spec.basicAth"');
});

test.each(APPS)('accepts every object that %s writes', async (app) => {
  const out = await rig.tempDir();
  const dist = join(out, 'dist');
  const env = { CDK8S_OUTDIR: dist, CDKTF_OUTDIR: join(out, 'cdktf.out') };
  await rig.run(process.execPath, [`build/${app}.js`], { cwd: CHECKOUT, env });

  const files = (await readdir(dist, { recursive: true })).filter((path) => path.endsWith('.yaml'));
  const objects = await Promise.all(
    files.map(async (path) => parse(await readFile(join(dist, path), 'utf8')) as KubeObject),
  );
  const items = [...new Set(objects.map(({ metadata }) => metadata.namespace ?? 'default'))].map((name) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name },
  }));
  await rig.run('kubectl', ['apply', '--filename=-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });

  // A dry run, since the folders are for different clusters and may use the same names.
  const { stdout, stderr } = await applyFolder(rig, dist, '--dry-run=server', '--output=name');
  expect(stdout.trim().split('\n')).toHaveLength(files.length);
  expect(stderr).not.toMatch(/deprecated/i);
});
