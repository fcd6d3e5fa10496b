import { stringify } from 'yaml';
import { plain, shareRig, Site, widgetCrd, type Model } from './site';

shareRig();

const TEXT = { type: 'string' };
const fieldsOf = async (site: Site, group: string) =>
  Object.keys(
    (await site.get('crd', `widgets.${group}`)).spec.versions[0].schema.openAPIV3Schema.properties.spec.properties,
  );

test("an upgrade brings the chart's CRDs first, spares those of others, and a destroy leaves them", async () => {
  const site = new Site('upgrade');
  const [own, sub, added, foreign] = ['own', 'sub', 'added', 'foreign'].map((name) => `${name}.example.com`) as [
    string,
    string,
    string,
    string,
  ];
  await site.rig.run('kubectl', ['apply', '--filename=-'], {
    input: JSON.stringify(widgetCrd(foreign, { newer: TEXT })),
  });
  const publish = (version: string, fields: object, groups: string[]) =>
    site.charts.publish('widgets', version, {
      'Chart.yaml': { apiVersion: 'v2', name: 'widgets', version, kubeVersion: '>=1.28.0-0' },
      'crds/all.yaml': `# CRDs\n${groups.map((group) => `---\n${stringify(widgetCrd(group, fields))}`).join('')}---\n`,
      'charts/sub/Chart.yaml': { apiVersion: 'v2', name: 'sub', version },
      'charts/sub/crds/sub.json': widgetCrd(sub, fields),
      'templates/widget.yaml': `{{- if not (.Capabilities.APIVersions.Has "${foreign}/v1") }}{{ fail "no API" }}{{ end }}
apiVersion: ${own}/v1
kind: Widget
metadata: { name: own }
spec: {{ required "no spec" .Values.spec | toJson }}
`,
    });
  await publish('1.0.0', { size: TEXT }, [own, foreign]);
  await publish('1.1.0', { size: TEXT, colour: TEXT }, [own, foreign, added]);
  const model =
    (version: string, spec: object): Model =>
    (cluster) => {
      site.addon(cluster, 'widgets', { chart: 'widgets', version, values: { spec } });
      plain(cluster, site.manifest(`${sub}/v1`, 'Widget', 'mine', { spec }));
    };
  await site.deploy(model('1.0.0', { size: 'small' }));
  await site.expectEmptyPlan();
  const uid = await site.uid(`widgets.${sub}`, 'mine');

  const spec = { size: 'small', colour: 'red' };
  await site.deploy(model('1.1.0', spec));
  expect(await site.get(`widgets.${sub}`, 'mine')).toMatchObject({ metadata: { uid }, spec });
  expect((await site.get(`widgets.${own}`, 'own')).spec).toEqual(spec);
  expect([await fieldsOf(site, added), await fieldsOf(site, foreign)]).toEqual([['colour', 'size'], ['newer']]);
  await site.expectEmptyPlan();

  await site.project.destroy();
  expect(await fieldsOf(site, own)).toEqual(['colour', 'size']);
});

test('CRDs that an earlier install left behind are brought up to date, unless `upgradeCrds` is false', async () => {
  const site = new Site('stale');
  const group = 'stale.example.com';
  await site.charts.publish('stale', '1.0.0', { 'crds/widget.yaml': widgetCrd(group, { size: TEXT }) });
  await site.charts.publish('stale', '1.1.0', { 'crds/widget.yaml': widgetCrd(group, { size: TEXT, colour: TEXT }) });
  const model =
    (version: string, upgradeCrds?: boolean): Model =>
    (cluster) =>
      site.addon(cluster, 'stale', { chart: 'stale', version, apiGroups: [group], upgradeCrds });
  await site.deploy(model('1.0.0', false));
  await site.deploy(model('1.1.0', false));
  expect(await fieldsOf(site, group)).toEqual(['size']);
  await site.deploy(model('1.1.0'));
  expect(await fieldsOf(site, group)).toEqual(['colour', 'size']);
  await site.expectEmptyPlan();
});

test('many objects that follow many addons are deployed after all of them', async () => {
  const site = new Site('many');
  const group = 'many.example.com';
  await site.charts.publish('many', '1.0.0', { 'crds/widget.yaml': widgetCrd(group, { size: TEXT }) });
  await site.deploy((cluster) => {
    let last = site.addon(cluster, 'first');
    for (const id of ['a', 'b', 'c', 'd'])
      last = site.addon(cluster, id, { chart: id === 'd' ? 'many' : 'echo', dependsOn: [last] });
    for (const name of ['a', 'b', 'c', 'd', 'e']) plain(cluster, site.manifest(`${group}/v1`, 'Widget', name));
  });
  expect((await site.kubectl('get', `widgets.${group}`, '--output=name')).trim().split('\n')).toHaveLength(5);
});
