import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { CHECKOUT, LOGIN } from '../support';
import { releasedModel } from './released-model';
import { shareRig, Site } from './site';

shareRig();

test('state of the first release is taken up with nothing destroyed or replaced, and the next plan is empty', async () => {
  const site = new Site('released');
  const options = { variables: { login: LOGIN.htpasswd } };
  await site.synth(releasedModel);
  const folder = site.project.stackDir();
  await rm(join(folder, 'keelson-object'), { recursive: true });
  const recorded = await readFile(join(CHECKOUT, 'test/e2e/fixtures/released/stack.json'), 'utf8');
  const files = recorded
    .replaceAll('/kubeconfig', site.rig.kubeconfig)
    .replaceAll('https://charts.invalid', site.charts.url);
  for (const [path, text] of Object.entries<string>(JSON.parse(files))) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  await site.project.apply(options);
  const kinds = 'namespaces,crds,deployments,services,ingresses,middlewares.traefik.io,ipaddresspools,rolebindings';
  const uids = () => site.rig.kubectl('get', kinds, '--all-namespaces', '--output=jsonpath={.items[*].metadata.uid}');
  const before = await uids();

  await site.synth(releasedModel);
  const changes = await site.project.changes(options);
  expect(changes.filter((line) => line.includes('delete'))).toEqual([]);
  expect(changes.filter((line) => /helm_release\.(metallb|traefik|longhorn|store|database)$/.test(line))).toEqual([]);
  await site.project.apply(options);
  expect(await uids()).toBe(before);
  expect(await site.project.changes(options)).toEqual([]);
});
