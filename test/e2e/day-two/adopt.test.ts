import { adopt } from 'keelson';
import { printed } from '../support';
import { plain, shareRig, Site, type Model } from './site';

shareRig();

const WORKLOAD = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ .Release.Name }} }
spec:
  selector: { matchLabels: { app: {{ .Release.Name }} } }
  template:
    metadata: { labels: { app: {{ .Release.Name }} } }
    spec: { containers: [{ name: web, image: web }] }`;

test('releases and objects that were installed by hand are taken over only by saying so, and nothing restarts', async () => {
  const site = new Site('by-hand');
  const { rig, charts, name: namespace } = site;
  await charts.publish('web', '1.0.0', { 'templates/web.yaml': WORKLOAD });
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
  const objects = [
    site.manifest('v1', 'ConfigMap', 'settings', { data: { a: 'b' } }),
    site.manifest('v1', 'ServiceAccount', 'robot'),
    site.manifest('v1', 'Service', 'shop', { spec: { ports: [{ port: 80 }] } }),
    { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'by-hand:reader' }, rules },
  ];
  const chart = ['web', '--repo', charts.url, '--namespace', namespace];
  await rig.run('helm', ['install', 'released', ...chart, '--create-namespace', '--wait']);
  const apply = (input: string) => rig.run('kubectl', ['apply', '--namespace', namespace, '--filename=-'], { input });
  await apply((await rig.run('helm', ['template', 'applied', ...chart])).stdout);
  await apply(JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }));
  await site.kubectl('rollout', 'status', 'deployment/applied');
  const names = ['configmap/settings', 'serviceaccount/robot', 'service/shop', 'clusterrole/by-hand:reader'];
  const uids = async (): Promise<string> =>
    (await site.kubectl('get', ...names, '--output=jsonpath={..uid}')) +
    (await site.kubectl('get', 'deployments,pods', '--output=jsonpath={.items[*].metadata.uid}'));
  const before = await uids();

  const model =
    (adopts: boolean): Model =>
    (cluster) => {
      for (const id of ['released', 'applied', 'new'])
        site.addon(cluster, id, { chart: 'web', ...(id === 'new' && { chart: 'echo' }) });
      for (const object of [...objects, site.manifest('v1', 'ConfigMap', 'new-settings')]) plain(cluster, object);
      if (adopts) adopt(cluster);
    };
  await site.synth(model(false));
  expect(printed(await site.project.apply({ allowFailure: true }))).toMatch(/already exists/);
  expect(await uids()).toBe(before);

  for (const adopts of [true, false]) {
    await site.deploy(model(adopts));
    expect(await uids()).toBe(before);
    await site.expectEmptyPlan();
  }
});
