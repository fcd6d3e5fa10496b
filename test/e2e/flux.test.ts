// A FluxTarget's output, as Flux's CLI builds it and the API server takes it. See support/flux.ts.
import { join } from 'node:path';
import { printed, Rig, writeFiles } from './support';
import type { Loose } from './support/argo-cd';
import { fluxBuild, FluxStandIn, keyOf } from './support/flux';
import { WholePlatform } from './support/whole-platform';
import { projectIn } from './support/workbench';

let rig: Rig;

beforeAll(async () => {
  rig = await Rig.start({ tools: ['flux'], controllers: false });
  await rig.installCrds(
    'flux',
    'cert-manager',
    'external-secrets',
    'external-secrets-stores',
    'gateway-api',
    'longhorn',
    'metallb',
    'traefik',
  );
  await rig.kubectl('create', 'namespace', 'flux-system');
});
afterAll(() => rig.stop());

const target = (id: string, props = '') =>
  `new (require('keelson/gitops').FluxTarget)(app, '${id}', { repository: { path: 'clusters' }, ${props} })`;

test('the whole platform has no finding, Flux builds every folder, and the API server accepts all of it', async () => {
  const platform = await WholePlatform.create(rig);
  const { project } = platform;
  await platform.write(`((app = new (require('keelson/gitops').GitOpsApp)()), ${target('prod', '...settings')})`);
  expect(await project.keelson(['lock'])).toMatchObject({ status: 0 });
  expect(printed(await project.keelson(['check']))).toMatch(/^ ?No findings/);
  expect(await project.keelson(['synth', '--into', 'clusters'])).toMatchObject({ status: 0 });

  const stages = await new FluxStandIn(rig, project.dir).reconcile('./clusters/prod');
  expect(stages.at(-1).metadata.name).toBe('keelson-prod');
  const releases = await rig.kubectl('get', 'helmreleases', '--all-namespaces', '--output=jsonpath={..metadata.name}');
  expect(releases.split(' ').sort()).toEqual([
    'cert-manager',
    'cilium',
    'external-secrets',
    'longhorn',
    'metallb',
    'traefik',
  ]);

  const rendered = async (...paths: string[]) => {
    const { objects } = JSON.parse(
      (await project.keelson(['template', ...paths, '--json', '--addon', 'traefik'])).stdout,
    );
    return (objects as Loose[]).map(({ object }) => keyOf(object));
  };
  expect(await rendered()).toContain('Deployment /traefik');
  expect(await rendered('clusters')).toEqual(await rendered());
  const live = JSON.parse((await project.keelson(['diff', '--live', '--json'])).stdout);
  expect(live.clusters.flatMap(({ objects }: Loose) => objects)).toEqual([]);
});

test('a new order deletes nothing, a removal prunes all but data, and text stays text', async () => {
  const project = await projectIn(rig, '');
  const flux = new FluxStandIn(rig, project.dir);
  const values = { gone: null, script: 'echo ${HOME} $$', octal: '0o17', no: 'no' };
  await project.write({
    'map/a.json': { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data: { script: values.script } },
  });
  const deploy = async (more: string, id = 'shop') => {
    await project.write({
      'main.js': `
        const { Addon, dependsOn, Manifests } = require('keelson');
        const app = new (require('keelson/gitops').GitOpsApp)();
        const shop = ${target(id, "stageOverrides: { spec: { postBuild: { substitute: { HOME: 'replaced' } } } }")};
        const chart = { chart: 'a', repoUrl: 'https://charts.example.com', version: '1.0.0', namespace: 'shop' };
        const web = new Addon(shop, 'web', { ...chart, values: ${JSON.stringify(values)} });
        const db = new Addon(shop, 'db', { ...chart, holdsData: true });
        const map = new Manifests(shop, 'map', { path: 'map', namespace: 'shop' });
        ${more}
        app.synth();`,
    });
    expect(await project.keelson(['synth', '--into', 'clusters', '--allow-cluster-removal'])).toMatchObject({
      status: 0,
    });
    const stages = await flux.reconcile(`./clusters/${id}`);
    // At its next interval, an earlier stage applies its objects again.
    await flux.run(stages[0]);
    const { items } = JSON.parse(
      await rig.kubectl('get', 'helmreleases,configmaps', '--namespace=shop', '--output=json'),
    );
    return Object.fromEntries((items as Loose[]).map(({ metadata }) => [metadata.name, metadata.uid]));
  };

  const first = await deploy('');
  expect(Object.keys(first)).toEqual(['db', 'web', 'a']);
  expect((await rig.get('helmrelease', 'web', 'shop')).spec?.values).toEqual(values);
  expect((await rig.get('configmap', 'a', 'shop')).data).toEqual({ script: values.script });

  expect(await deploy('dependsOn(map, db); dependsOn(web, map);')).toEqual(first);
  expect(await deploy('dependsOn(map, web); dependsOn(db, map);')).toEqual(first);
  expect(await deploy('dependsOn(map, web); dependsOn(db, map);', 'renamed')).toEqual(first);
  const removal = "for (const id of ['web', 'db']) shop.node.tryRemoveChild(id);";
  expect(Object.keys(await deploy(removal, 'renamed'))).toEqual(['db', 'a']);
  expect(Object.keys(await deploy(`${removal} shop.node.tryRemoveChild('map');`, 'renamed'))).toEqual(['db']);
});

test('`Manifests` gives its namespace only to the objects that have none, and keeps CRDs', async () => {
  const project = await projectIn(rig, '');
  const object = (kind: string, name: string, namespace?: string, apiVersion = 'v1') => ({
    apiVersion,
    kind,
    metadata: { name, namespace },
  });
  await writeFiles(join(project.dir, 'deploy'), {
    'a.yaml': object('ConfigMap', 'a'),
    'b.yaml': object('ConfigMap', 'b', 'other'),
    'c.yaml': object('CustomResourceDefinition', 'c', undefined, 'apiextensions.k8s.io/v1'),
  });
  await project.write({
    'main.js': `
      const app = new (require('keelson/gitops').GitOpsApp)();
      const props = { repoUrl: 'https://git.example.com/a.git', version: 'v1', path: 'deploy', namespace: 'shop' };
      const cluster = ${target('prod')};
      new (require('keelson').Manifests)(cluster, 'folder', props);
      console.log(JSON.stringify(cluster.toJson().find(({ kind, metadata }) => kind === 'Kustomization' && metadata.name === 'folder')));`,
  });
  const { stdout } = await rig.run('node', ['main.js'], { cwd: project.dir });
  const built = await fluxBuild(rig, project.dir, JSON.parse(stdout));
  expect(built.map((each) => [keyOf(each), each.metadata.annotations?.['kustomize.toolkit.fluxcd.io/prune']])).toEqual([
    ['ConfigMap shop/a', undefined],
    ['ConfigMap other/b', undefined],
    ['CustomResourceDefinition /c', 'disabled'],
  ]);
});
