import { TerraformResource } from 'cdktf';
import { dependsOn } from 'keelson';
import { printed } from '../support';
import { plain, shareRig, Site, widgetCrd, type Model } from './site';

shareRig();

const patch = (site: Site, object: string, content: object, ...flags: string[]) =>
  site.kubectl('patch', object, '--type=merge', `--patch=${JSON.stringify(content)}`, ...flags);

const updated = async (site: Site) =>
  (await site.project.changes()).map((line) => line.replace(/^update helm_release\.([a-z]+)_.*/, '$1')).sort();

test('a login that was edited or deleted by hand shows and is repaired, and keeps what controllers gave it', async () => {
  const site = new Site('login');
  await site.rig.installCrds('traefik');
  const model =
    (basicAuth: object): Model =>
    (cluster) =>
      plain(cluster, site.manifest('traefik.io/v1alpha1', 'Middleware', 'login', { spec: { basicAuth } }));
  const basicAuth = { secret: 'users', removeHeader: true };
  await site.deploy(model(basicAuth));
  const uid = await site.uid('middleware', 'login');
  const byController = { metadata: { finalizers: ['example.com/wait'] }, spec: { basicAuth: { realm: 'set' } } };
  await patch(site, 'middleware/login', byController, '--field-manager=controller');
  await site.kubectl('annotate', 'middleware/login', 'note=kept');
  await site.expectEmptyPlan();

  const expectLogin = async (wanted: object) => {
    const { metadata, spec } = await site.get('middleware', 'login');
    expect(metadata).toMatchObject({ uid, finalizers: ['example.com/wait'], annotations: { note: 'kept' } });
    expect(spec).toEqual({ basicAuth: { ...wanted, realm: 'set' } });
  };
  const edits = [
    { basicAuth: { secret: 'others' } },
    { basicAuth: { secret: null } },
    { headers: { frameDeny: true } },
  ];
  for (const spec of edits) {
    await patch(site, 'middleware/login', { spec });
    expect([spec, await updated(site)]).toEqual([spec, ['middleware']]);
    await site.project.apply();
    await expectLogin(basicAuth);
  }
  await site.expectEmptyPlan();

  // An edit of the model still takes a field away, also once the release's own record is lost.
  await site.kubectl('delete', 'configmap', '--selector=app.kubernetes.io/managed-by=Helm');
  await site.deploy(model({ secret: 'users' }));
  await expectLogin({ secret: 'users' });

  await patch(site, 'middleware/login', { metadata: { finalizers: null } });
  await site.kubectl('delete', 'middleware/login');
  expect(await updated(site)).toEqual(['middleware']);
  await site.project.apply();
  expect((await site.get('middleware', 'login')).spec).toEqual({ basicAuth: { secret: 'users' } });
  await site.expectEmptyPlan();
});

test('what the cluster respells, fills in or scales is no drift, and an edit to a built-in kind is', async () => {
  const site = new Site('built-in');
  const labels = { app: 'web' };
  const container = {
    name: 'main',
    image: 'example.com/web:1',
    stdin: false,
    resources: { limits: { cpu: 0.5, memory: '1024Mi' } },
  };
  await site.deploy((cluster) => {
    const template = { metadata: { labels }, spec: { containers: [container] } };
    plain(
      cluster,
      site.manifest('apps/v1', 'Deployment', 'web', {
        spec: { replicas: 1, selector: { matchLabels: labels }, template },
      }),
    );
    plain(
      cluster,
      site.manifest('v1', 'Service', 'web', {
        metadata: { labels },
        spec: { ports: [{ name: 'http', port: 80, targetPort: 8080 }] },
      }),
    );
    plain(cluster, site.manifest('v1', 'ResourceQuota', 'quota', { spec: { hard: { pods: 1000 } } }));
    plain(cluster, site.manifest('networking.k8s.io/v1', 'NetworkPolicy', 'closed', { spec: { podSelector: {} } }));
  });
  await patch(site, 'deployment/web', { spec: { replicas: 3 } }, '--subresource=scale', '--field-manager=autoscaler');
  await site.kubectl('rollout', 'restart', 'deployment/web');
  await site.expectEmptyPlan();

  const { clusterIP } = (await site.get('service', 'web')).spec;
  await site.kubectl('set', 'env', 'deployment/web', 'DEBUG=1');
  await site.kubectl('label', 'service/web', 'app-');
  await patch(site, 'resourcequota/quota', { spec: { hard: { pods: 2000 } } });
  await patch(site, 'networkpolicy/closed', { spec: { ingress: [{}] } });
  expect(await updated(site)).toEqual(['deployment', 'networkpolicy', 'resourcequota', 'service']);
  await site.project.apply();
  expect((await site.get('deployment', 'web')).spec.template.spec.containers[0].env).toBeUndefined();
  expect(await site.get('service', 'web')).toMatchObject({ metadata: { labels }, spec: { clusterIP } });
  expect((await site.get('resourcequota', 'quota')).spec.hard).toEqual({ pods: '1k' });
  expect((await site.get('networkpolicy', 'closed')).spec.ingress).toBeUndefined();
  await site.expectEmptyPlan();
});

test('a custom resource is watched from the apply that brings its CRD, and a lost CRD blocks nothing', async () => {
  const site = new Site('widgets');
  const crd = widgetCrd('drift.example.com', { size: { type: 'string' } });
  await site.deploy((cluster) => {
    plain(cluster, crd);
    plain(cluster, site.manifest('drift.example.com/v1', 'Widget', 'first', { spec: { size: 'small' } }));
  });
  await site.expectEmptyPlan();
  await patch(site, 'widget/first', { spec: { size: 'large' } });
  expect(await updated(site)).toEqual(['widget']);
  await site.project.apply();
  expect((await site.get('widget', 'first')).spec).toEqual({ size: 'small' });

  await site.kubectl('delete', 'crd', crd.metadata.name);
  expect(printed(await site.project.apply())).toContain('No CRD was found for Widget widgets/first.');
  await site.project.apply();
  expect((await site.get('widget', 'first')).spec).toEqual({ size: 'small' });
  await site.expectEmptyPlan();
});

test('an object with a hook annotation arrives as written, and goes when it leaves the model', async () => {
  const site = new Site('hooks');
  const annotations = { 'helm.sh/hook': 'pre-install', note: 'a\u007fb\u0085c\n' };
  const service =
    (metadata: object): Model =>
    (cluster) =>
      plain(cluster, site.manifest('v1', 'Service', 'checkout', { metadata, spec: { ports: [{ port: 80 }] } }));
  await site.deploy(service({}));
  const uid = await site.uid('service', 'checkout');
  await site.deploy(service({ annotations }));
  expect((await site.get('service', 'checkout')).metadata).toMatchObject({ uid, annotations });
  await site.expectEmptyPlan();
  await site.deploy(() => undefined);
  expect(await site.kubectl('get', 'services,configmaps', '--output=name')).not.toContain('checkout');
});

test('a stack that creates its own cluster plans before the cluster exists', async () => {
  const site = new Site('unborn');
  const kubeconfigPath = `${await site.rig.tempDir()}/kubeconfig`;
  await site.synth(
    (cluster, stack) => {
      const nodes = new TerraformResource(stack, 'nodes', { terraformResourceType: 'terraform_data' });
      const web = site.addon(cluster, 'web', { namespaceLabels: { tier: 'front' }, apiGroups: ['unborn.example.com'] });
      dependsOn(web, nodes);
      plain(cluster, site.manifest('unborn.example.com/v1', 'Widget', 'first'));
    },
    { kubeconfigPath },
  );
  expect(await site.project.changes()).toContain('create helm_release.widget_unborn-example-com_unborn_first');
});
