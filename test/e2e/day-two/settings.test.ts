// An addon's settings for Helm, its overrides, and the secrets in its values.
import { Fn, LocalBackend, TerraformStack, TerraformVariable, type App } from 'cdktf';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { RepositoryLogin, SecretRef, skipChecks, type AddonProps } from 'keelson';
import { ClusterStack } from 'keelson/terraform';
import { ARGUMENTS } from '../../../lib/terraform/resources/overrides';
import { ChartRegistry, ChartRepository, encodings, printed, TerraformProject } from '../support';
import { IMAGE_THAT_NEVER_STARTS } from '../support/fake-kubelet';
import { shareRig, Site, widgetCrd, type Model } from './site';

shareRig();

const WEB = {
  'crds/widget.yaml': widgetCrd('skipped.example.com', {}),
  'templates/web.yaml': `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: web, image: "{{ .Values.image }}" }] }`,
};

test('a release gives up after its own timeout, stays without `atomic`, and can be tried again', async () => {
  const site = new Site('slow');
  await site.charts.publish('web', '1.0.0', WEB);
  const model =
    (image: string, props: Partial<AddonProps>): Model =>
    (cluster) =>
      site.addon(cluster, 'web', { chart: 'web', values: { image }, skipCrds: true, ...props });
  await site.synth(model(IMAGE_THAT_NEVER_STARTS, { helm: { timeout: 3, atomic: false } }));
  expect(printed(await site.project.apply({ allowFailure: true }))).toContain('deadline exceeded');
  const uid = await site.uid('deployment', 'web');

  const overrides = { terraform: { description: 'costs ${5}', lifecycle: { ignore_changes: ['lint'] } } };
  await site.deploy(model('web:1', { helm: { timeout: 1800, atomic: false, maxHistory: 2 }, overrides }));
  expect(await site.uid('deployment', 'web')).toBe(uid);
  expect((await site.rig.run('helm', ['history', 'web', '--namespace', 'slow'])).stdout).toContain('costs ${5}');
  expect(await site.rig.kubectl('get', 'crd')).not.toContain('skipped.example.com');
  await site.expectEmptyPlan();

  await site.deploy(model(IMAGE_THAT_NEVER_STARTS, { helm: { wait: false } }));
  const { provider_schemas: providers } = JSON.parse((await site.project.run(['providers', 'schema', '-json'])).stdout);
  const { attributes } = providers['registry.terraform.io/hashicorp/helm'].resource_schemas.helm_release.block;
  const settable = Object.keys(attributes).filter((name) => attributes[name].optional || attributes[name].required);
  expect(Object.keys(ARGUMENTS).sort()).toEqual(settable.sort());
});

test('a secret in the values reaches the chart through every upgrade, and neither the plan nor the state', async () => {
  const site = new Site('secret-values');
  const files = {
    'crds/widget.yaml': widgetCrd('secret.example.com', {}),
    'templates/seen.yaml': `{ apiVersion: v1, kind: Secret, metadata: { name: seen }, data: { values: {{ toJson .Values | b64enc }} } }
      {{- $_ := required "it needs a password" .Values.auth.password }}`,
  };
  for (const version of ['1.0.0', '1.1.0']) await site.charts.publish('db', version, files);
  const valuesWith = (password: unknown, replicas = 1): Record<string, unknown> => ({
    auth: { user: 'app', password, 'a.b,c': `url://app:${String(password)}@db` },
    env: [
      { name: 'PASSWORD', value: password },
      { name: '007', port: 5432, on: true },
    ],
    replicas,
  });
  const deploy = async (password: string, replicas: number, props?: Partial<AddonProps>): Promise<void> => {
    const values = valuesWith(SecretRef.named('password'), replicas);
    await site.synth((cluster) => site.addon(cluster, 'db', { chart: 'db', values, ...props }));
    const options = { variables: { password } };
    const shown = printed(await site.project.apply(options)) + (await site.project.state());
    expect(JSON.parse(atob((await site.get('secret', 'seen')).data.values))).toEqual(valuesWith(password, replicas));
    for (const text of ['hunter2', ...encodings(password)]) expect(shown).not.toContain(text);
    expect(await site.project.changes(options)).toEqual([]);
  };
  const awkward = '{hunter2,a=b}\\ "c" ${d}\n';
  await deploy(awkward, 1);
  await deploy(awkward, 2);
  await deploy('hunter2-rotated', 2);
  await deploy('hunter2-rotated', 2, { version: '1.1.0' });
  await deploy('hunter2-rotated', 2, { version: '1.1.0', helm: { maxHistory: 3 } });
});

test('a private registry needs no secret in the state, and a private repository works once that is accepted', async () => {
  const site = new Site('private');
  const repository = await ChartRepository.empty(site.rig, 'robot:repository-password');
  const registry = await ChartRegistry.start(site.rig, 'robot:registry-password');
  for (const [name, place] of Object.entries({ a: repository, b: registry })) {
    const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name } };
    await place.publish(name, '1.0.0', { 'templates/a.yaml': object });
  }
  await site.synth(
    (cluster) => {
      const login = (id: string, url: string) =>
        new RepositoryLogin(cluster, id, { url, username: 'robot', password: SecretRef.named(id) });
      skipChecks(login('repository', repository.url), 'secret-in-state');
      login('registry', registry.url);
      site.addon(cluster, 'a', { chart: 'a', repoUrl: repository.url, upgradeCrds: true });
      site.addon(cluster, 'b', { chart: 'b', repoUrl: registry.url });
    },
    { chartMirror: undefined },
  );
  const variables = { repository: 'repository-password', registry: 'registry-password' };
  expect(printed(await site.project.apply({ variables }))).not.toMatch(/re\w+ry-password/);
  expect(await site.kubectl('get', 'configmap', 'a', 'b', '--output=name')).toBe('configmap/a\nconfigmap/b\n');
  expect(await site.project.state()).not.toContain('registry-password');
});

test("a stack takes another backend, and its cluster's credentials from another stack", async () => {
  const site = new Site('credentials');
  const { rig } = site;
  const states = await rig.tempDir();
  const config = parse(await rig.kubectl('config', 'view', '--raw', '--flatten'));
  const [{ cluster }, { user }] = [config.clusters[0], config.users[0]];
  const backend = (stack: TerraformStack) => new LocalBackend(stack, { path: join(states, stack.node.id) });
  const build = (app: App): void => {
    const cloud = new TerraformStack(app, 'cloud');
    backend(cloud);
    const given = (name: string, sensitive = false): string =>
      Fn.trimspace(new TerraformVariable(cloud, name, { type: 'string', sensitive }).stringValue);
    const credentials = { host: given('host'), clusterCaCertificate: given('ca'), token: given('token', true) };
    site.addon(new ClusterStack(app, 'apps', { backend, credentials }).target, 'echo');
  };
  const project = await TerraformProject.create(rig, build, { env: { KUBECONFIG: undefined } });
  const variables = { host: cluster.server, ca: atob(cluster['certificate-authority-data']), token: user.token };
  await project.apply({ stack: 'cloud', variables });
  await project.apply({ stack: 'apps' });
  expect(await readFile(join(states, 'apps'), 'utf8')).toContain('helm_release');
  expect(await project.changes({ stack: 'apps' })).toEqual([]);
});
