import { cp, mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Addon, Condition, ValueRef } from 'keelson';
import {
  AddonClaim,
  AddonOperator,
  AddonOperatorTarget,
  AddonTemplate,
  ArgoCd,
  ArgoCdTarget,
  RootApplication,
} from 'keelson/gitops';
import { OPERATORS } from '../../lib/conditions/types';
import { renderTemplate } from '../../lib/values/template';
import type { JsonMap } from '../../lib/values/json';
import { addPlatform } from '../../stacks/platform';
import { applyFolder, ChartRepository, CHECKOUT, GitOpsProject, Rig, variableEnv } from './support';
import { crdFile } from './support/upstream';

const ECHO = { chart: 'echo', repoUrl: 'https://charts.example.com', version: '1.0.0', namespace: 'apps' };
const REPOSITORY = { url: 'https://git.example.com/fleet.git', path: 'dist' };

let rig: Rig;

/** Runs an example as a user does, and returns its two output folders. */
async function runExample(name: string, settings: NodeJS.ProcessEnv = {}) {
  const out = await rig.tempDir();
  const [dist, terraform] = [join(out, 'dist'), join(out, 'cdktf.out')];
  const env = { CDK8S_OUTDIR: dist, CDKTF_OUTDIR: terraform, ...settings };
  await rig.run(process.execPath, [`build/examples/${name}/main.js`], { cwd: CHECKOUT, env });
  return { dist, terraform };
}

beforeAll(() => void jest.spyOn(console, 'warn').mockImplementation(() => undefined));

describe('the API server, under the real CRDs and with strict validation,', () => {
  beforeAll(async () => {
    rig = await Rig.start({ controllers: false });
    await rig.installCrds('addons-operator', 'argo-cd', 'external-secrets', 'metallb', 'traefik');
    await rig.kubectl('create', 'namespace', 'argocd');
  });
  afterAll(() => rig.stop());

  test('accepts the Prometheus quick start, and refuses it with a misspelt field', async () => {
    const project = await GitOpsProject.create(rig, (app) => {
      new Addon(new AddonOperatorTarget(app, 'quick'), 'prometheus', {
        chart: 'kube-prometheus-stack',
        repoUrl: 'https://prometheus-community.github.io/helm-charts',
        version: '55.6.0',
        namespace: 'monitoring',
      });
    });
    await project.apply('quick');
    const { apiVersion, kind, spec } = await rig.get('addon', 'prometheus');
    expect(spec).toMatchObject({
      targetCluster: 'in-cluster',
      targetNamespace: 'monitoring',
      backend: { namespace: 'argocd' },
    });

    const misspelt = { apiVersion, kind, metadata: { name: 'misspelt' }, spec: { ...spec, relaseName: 'x' } };
    await writeFile(join(project.outdir, 'quick/misspelt.json'), JSON.stringify(misspelt));
    await expect(project.apply('quick')).rejects.toThrow('unknown field "spec.relaseName"');
  });

  test('accepts the addons example, with the operator and without it', async () => {
    const { dist } = await runExample('addons');
    for (const target of ['operator', 'argocd']) await applyFolder(rig, join(dist, target));
    expect((await rig.get('addonphase', 'cilium')).spec).toMatchObject({
      rules: [{ name: 'metrics', criteria: [{ source: { kind: 'Addon', name: 'prometheus' } }] }],
    });
    expect((await rig.get('addonvalue', 'requests')).spec?.values).toContain('256Mi');
    expect((await rig.get('application', 'prometheus', 'argocd')).spec).toMatchObject({
      source: { helm: { values: expect.stringContaining('{{ $labels.pod }}') } },
    });
  });

  test('accepts the Talos platform under the operator target', async () => {
    const project = await GitOpsProject.create(rig, (app) => {
      const target = new AddonOperatorTarget(app, 'talos', { secretStore: { name: 'vault' } });
      addPlatform(target, { traefikAddress: '192.0.2.10', addressBits: '32', longhornHost: 'storage.example.lan' });
    });
    const { stdout } = await project.apply('talos');
    expect(stdout.match(/^(addon|ipaddresspool|externalsecret)\./gm)?.sort()).toEqual([
      'addon.',
      'addon.',
      'addon.',
      'externalsecret.',
      'ipaddresspool.',
    ]);
  });

  test('accepts every operator, source, dependency and delivery setting', async () => {
    const settings = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'default', name: 'settings' };
    const operands = { In: ['a'], NotIn: ['b'], Exists: undefined, NotExists: undefined, Matches: '^a' };
    const project = await GitOpsProject.create(rig, (app) => {
      const target = new AddonOperatorTarget(app, 'full');
      const addon = new Addon(target, 'full', {
        ...ECHO,
        chart: undefined,
        path: 'charts/echo',
        plugin: 'helm-secrets',
        destination: 'edge',
        project: 'platform',
        syncPolicy: { automated: { allowEmpty: true }, managedNamespaceMetadata: { labels: { team: 'a' } } },
        ignoreDifferences: [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }],
        waitFor: [Condition.addonDeployed(Addon.existing(target, 'cni')), Condition.objectExists(settings)],
        values: { ca: ValueRef.field(settings, '.data.ca', { decode: 'base64' }) },
      });
      addon.addLayer('theirs', { select: { 'addons.in-cloud.io/values': 'custom' } });
      for (const operator of OPERATORS) {
        const value = operator in operands ? operands[operator as keyof typeof operands] : 1;
        const when = [Condition.field(settings, '$.data.mode', operator, value, { keep: false })];
        addon.addLayer(operator.toLowerCase(), { when, values: { [operator]: true } });
      }
    });
    await project.apply('full');
    expect((await rig.get('addonphase', 'edge.full')).spec?.rules).toMatchObject(
      OPERATORS.map((operator) => ({ criteria: [{ operator, keep: false }] })),
    );
  });

  test('accepts templates and claims, and the Addon that a claim renders to', async () => {
    const note = 'a: "{{ b }}"\n\u0085\x7f 🚢';
    const project = await GitOpsProject.create(rig, (app) => {
      const target = new AddonOperatorTarget(app, 'claims');
      const template = new AddonTemplate<{ version: string; note: string; finalizer: boolean }>(target, 'echo', {
        addon: (v) => ({ ...ECHO, version: v.version, finalizer: v.finalizer, variables: { note: v.note } }),
      });
      new AddonTemplate(target, 'raw', { raw: 'spec:\n  version: {{ .Vars.version | quote }}\n' });
      new AddonClaim(target, 'shop-echo', {
        template,
        cluster: { kubeconfigSecretName: 'shop-kubeconfig', namespace: 'clusters' },
        variables: { version: '1.10', note, finalizer: false },
        values: { alert: '{{ $value }}' },
        controlPlane: true,
        version: 'v1.31.4',
      });
    });
    await project.apply('claims');

    const claim = await rig.get<{ spec: JsonMap }>('addonclaim', 'shop-echo', 'clusters');
    const { spec } = await rig.get<{ spec: { template: string } }>('addontemplate', 'echo');
    const rendered = renderTemplate(spec.template, { Values: claim, Vars: claim.spec.variables }, { floats: true });
    const folder = await rig.tempDir();
    await writeFile(join(folder, 'addon.yaml'), `${rendered}metadata:\n  name: echo\n`);
    await applyFolder(rig, folder);
    expect((await rig.get('addon', 'echo')).spec).toMatchObject({
      version: '1.10',
      variables: { note },
      backend: { finalizer: false },
      valuesSelectors: [{ matchLabels: { 'addons.in-cloud.io/addon': 'echo', 'addons.in-cloud.io/values': 'claim' } }],
    });
  });

  test("accepts the installers' Applications", async () => {
    const project = await GitOpsProject.create(rig, (app) => {
      const target = new ArgoCdTarget(app, 'hub');
      new ArgoCd(target, 'argocd');
      new AddonOperator(target, 'operator', {
        image: { repository: 'registry.example.com/addon-operator', tag: 'v0.0.6' },
        certManager: Addon.existing(target, 'cert-manager'),
      });
      new RootApplication(target, 'fleet', { repository: REPOSITORY });
    });
    const { stdout } = await project.apply('hub');
    expect(stdout.match(/(?<=^application\.argoproj\.io\/)\S+/gm)?.sort()).toEqual([
      'argocd',
      'fleet',
      'operator',
      'operator-crds',
    ]);
  });
});

describe('the bootstrap example', () => {
  beforeAll(async () => {
    rig = await Rig.start();
  });
  afterAll(() => rig.stop());

  /** Stands in for Argo CD's chart: its real CRDs, kept in templates as it does, and a ConfigMap of the values. */
  async function argoCdFixture(): Promise<string> {
    const chart = join(await rig.tempDir(), 'argo-cd');
    await mkdir(chart);
    await cp(join(CHECKOUT, 'test/e2e/fixtures/charts/echo/templates'), join(chart, 'templates'), { recursive: true });
    await cp(await crdFile('argo-cd'), join(chart, 'templates/crds.yaml'));
    await writeFile(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: argo-cd\nversion: 10.1.1\n');
    return chart;
  }

  test('installs Argo CD and a root Application into an empty cluster in one apply, and then plans clean', async () => {
    const charts = await ChartRepository.start(rig);
    await charts.add(await argoCdFixture());
    const { dist, terraform } = await runExample('bootstrap', { CHART_MIRROR: charts.url });
    const options = {
      cwd: join(terraform, 'stacks/bootstrap'),
      env: variableEnv({ kubeconfig_path: rig.kubeconfig, repository_url: REPOSITORY.url }),
    };
    await rig.run('terraform', ['init', '-input=false'], options);
    await rig.run('terraform', ['apply', '-input=false', '-auto-approve'], options);

    expect((await rig.get('application', 'root', 'argocd')).spec).toMatchObject({
      source: { repoURL: REPOSITORY.url, path: 'clusters/prod', targetRevision: 'main' },
    });
    expect((await rig.get('configmap', 'argocd', 'argocd')).data?.values).toContain('health.argoproj.io_Application');
    const plan = await rig.run('terraform', ['plan', '-input=false', '-no-color', '-detailed-exitcode'], options);
    expect(plan.stdout).toContain('No changes.');

    expect(await readdir(dist)).toEqual(['prod']);
    expect((await applyFolder(rig, join(dist, 'prod'))).stdout).toContain('application.argoproj.io/cert-manager');
  });
});
