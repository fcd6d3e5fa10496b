// YandexCloudStack against the arguments that the Yandex provider documents, and existing parts under real Terraform.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { App } from 'cdktf';
import { YandexCluster } from 'keelson';
import { YandexCloudStack } from 'keelson/stacks';
import { A, B, CLOUDS } from '../stacks/yandex-clouds';
import { printed, Rig, variableEnv } from './support';
import type { Loose } from './support/argo-cd';
import { standInForCloud, standInForYc } from './support/stand-in-cloud';
import { upstreamFolder } from './support/upstream';

let rig: Rig;
beforeAll(async () => void (rig = await Rig.start({ controllers: false })));
afterAll(() => rig.stop());

/** Returns the folder of the stacks. */
async function synthesize(name: string): Promise<string> {
  const app = new App({ outdir: await rig.tempDir() });
  const cloud = new YandexCloudStack(app, 'cloud', { folderId: 'b1g', zones: [A, B], ...CLOUDS[name] });
  const props = { ...cloud.placement(A), imageId: 'fd8', version: 'v1.31.4' };
  new YandexCluster(cloud.managementStack('management').target, 'shop', props);
  app.synth();
  return join(app.outdir, 'stacks');
}

/** The docs of a data source repeat its resource's "Required", so that is not checked there. */
function mistakes(given: Loose, schema: Loose, at: string, isData: boolean): string[] {
  const missing = isData ? [] : Object.keys(schema).filter((key) => schema[key].required && !(key in given));
  const wrong = Object.entries<Loose>(given).flatMap(([key, value]) => {
    const { block, readOnly, type = '' } = schema[key] ?? { readOnly: true };
    if (readOnly) return `${at}.${key} cannot be set`;
    if (block) return [value].flat().flatMap((item) => mistakes(item, block, `${at}.${key}`, isData));
    const actual = Array.isArray(value)
      ? /^(List|Set)/
      : { object: /^Map/, boolean: /^Bool/, number: /^Number/ }[typeof value as string];
    return type === '' || (actual ?? /^String/).test(type) ? [] : `${at}.${key} is no ${type}`;
  });
  return [...missing.map((key) => `${at}.${key} is missing`), ...wrong];
}

test.each(Object.keys(CLOUDS))('the provider has every argument and attribute of a cloud that is %s', async (name) => {
  const known = JSON.parse(await readFile(join(await upstreamFolder(), 'terraform-yandex.json'), 'utf8'));
  const text = await readFile(join(await synthesize(name), 'cloud/cdk.tf.json'), 'utf8');
  const { terraform_data, ...resource } = JSON.parse(text).resource;
  const found = Object.entries<Loose>({ resource, data: JSON.parse(text).data }).flatMap(([mode, byType]) =>
    Object.entries<Loose>(byType).flatMap(([type, byName]) =>
      Object.values<Loose>(byName).flatMap(({ depends_on, lifecycle, '//': _, ...given }) =>
        mistakes(given, known[mode][type], type, mode === 'data'),
      ),
    ),
  );
  expect(found).toEqual([]);

  const read = [...text.matchAll(/(data\.)?(yandex_\w+)\.[\w-]+\.([\w.[\]]+)/g)];
  const exists = ([, data, type = '', path = '']: string[]) =>
    path
      .split(/(?:\[0\])?\.|\[0\]$/)
      .filter(Boolean)
      .reduce((entry, key) => entry?.block?.[key], { block: known[data ? 'data' : 'resource'][type] });
  expect(read.length).toBeGreaterThan(5);
  expect(read.filter((match) => !exists(match)).map(([whole]) => whole)).toEqual([]);
});

test("Terraform refuses an existing subnet that is in another zone, or that overlaps a cluster's pods", async () => {
  const yandex_kubernetes_cluster = await standInForYc(rig);
  const deploy = async (zone: string) => {
    const stacks = await synthesize('existing');
    await standInForCloud(join(stacks, 'cloud'), {
      yandex_kubernetes_cluster,
      yandex_vpc_network: { default_security_group_id: 'enpgroup' },
      yandex_vpc_subnet: { zone, network_id: 'enp', v4_cidr_blocks: ['172.25.8.0/24'] },
    });
    return async (stack: string) => {
      const options = { cwd: join(stacks, stack), env: variableEnv({ yandex_cloud_controller_key: '{}' }) };
      await rig.run('terraform', ['init', '-input=false'], options);
      return printed(
        await rig.run('terraform', ['apply', '-auto-approve', '-no-color'], { ...options, allowFailure: true }),
      );
    };
  };
  expect(await (await deploy(B))('cloud')).toContain(`The subnet e9b is in ${B} of the network enp.`);
  const apply = await deploy(A);
  expect(await apply('cloud')).toContain('Apply complete');
  expect(await apply('management')).toContain(`\`podCidr\` (172.25.0.0/16) overlaps the subnet of ${A}.`);
});
