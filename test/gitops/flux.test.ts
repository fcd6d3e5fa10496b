import type { Construct } from 'constructs';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'yaml';
import { Addon, dependsOn, ManagedSecret, Manifests, RepositoryLogin, SecretRef, type AddonProps } from '../../lib';
import type { FluxTargetProps, GitOpsApp } from '../../lib/gitops';
import { renderTemplate } from '../../lib/values/template';
import { CHART, messages, readTree, tempDir, underFlux, type Loose } from '../support';
import { fluxOutput, titleOf } from '../support/flux';
import * as m from '../support/manifests';

type Build = (cluster: Construct) => unknown;

const STORE = { secretStore: { name: 'vault' } };
const GIT = { chart: undefined, path: 'charts/echo', repoUrl: 'https://git.example.com/echo.git' };
const PRUNE = 'kustomize.toolkit.fluxcd.io/prune';
const SUBSTITUTE = 'kustomize.toolkit.fluxcd.io/substitute';

const flux = (build: Build, props?: Partial<FluxTargetProps>) => fluxOutput(underFlux(build, props));
const echo =
  (props: Partial<AddonProps> = {}) =>
  (cluster: Construct) =>
    new Addon(cluster, 'echo', { ...CHART, ...props });
const configMap = (cluster: Construct, name: string, more = {}) =>
  m.add(cluster, { ...m.manifest('v1', 'ConfigMap', `apps/${name}`), ...more });

describe('an addon', () => {
  test('is a HelmRelease beside its release, which upgrades CRDs, retries and corrects drift', () => {
    const { find, stages, warnings } = flux(echo({ values: { a: null } }));
    expect(find('HelmRelease echo')).toMatchObject({
      metadata: { namespace: 'apps' },
      spec: {
        releaseName: 'echo',
        chart: { spec: { chart: 'echo', version: '1.0.0', sourceRef: { kind: 'HelmRepository', name: 'echo' } } },
        install: { crds: 'CreateReplace', strategy: { name: 'RetryOnFailure' } },
        upgrade: { crds: 'CreateReplace', remediation: { retries: 3 } },
        driftDetection: { mode: 'enabled' },
        values: { a: null },
      },
    });
    expect(find('HelmRepository echo').spec.url).toBe(CHART.repoUrl);
    expect(find('Namespace apps').metadata.annotations[PRUNE]).toBe('disabled');
    expect([stages.map(titleOf), warnings]).toEqual([['Kustomization keelson-prod'], []]);
  });

  test.each<[Partial<AddonProps>, string, object]>([
    [
      { repoUrl: 'oci://r.example.com/a', version: '1.0.0+b' },
      'OCIRepository',
      { url: 'oci://r.example.com/a/echo', ref: { tag: '1.0.0_b' } },
    ],
    [{ repoUrl: 'oci://r.example.com/a', version: '1.x' }, 'OCIRepository', { ref: { semver: '1.x' } }],
    [{ ...GIT, version: 'v1.0.0' }, 'GitRepository', { ref: { tag: 'v1.0.0' } }],
    [{ ...GIT, version: 'main' }, 'GitRepository', { ref: { branch: 'main' } }],
    [{ ...GIT, version: '>=1.2.0' }, 'GitRepository', { ref: { semver: '>=1.2.0' } }],
    [{ ...GIT, version: 'refs/tags/stable' }, 'GitRepository', { ref: { name: 'refs/tags/stable' } }],
    [{ ...GIT, version: 'a'.repeat(40) }, 'GitRepository', { ref: { commit: 'a'.repeat(40) } }],
    [{ overrides: { fluxSource: { spec: { timeout: '2m' } } } }, 'HelmRepository', { timeout: '2m' }],
  ])('with %j is pulled through a %s', (props, kind, spec) => {
    expect(flux(echo(props)).find(`${kind} echo`).spec).toMatchObject(spec);
  });

  test("from a local folder, or from the output's own repository, comes through Flux's source", () => {
    const charts = tempDir();
    mkdirSync(join(charts, 'echo'));
    writeFileSync(join(charts, 'echo/Chart.yaml'), 'apiVersion: v2\nname: echo\nversion: 1.0.0\n');
    const sourceRef = { kind: 'GitRepository', name: 'flux-system', namespace: 'flux-system' };
    const local = flux(echo({ repoUrl: relative('.', charts) }));
    const { spec } = local.find('HelmRelease echo').spec.chart;
    expect(spec).toMatchObject({ sourceRef, reconcileStrategy: 'Revision' });
    expect(local.files[`${spec.chart.replace('./clusters/', '')}/Chart.yaml`]).toContain('name: echo');

    const own = flux(echo({ ...GIT, version: 'HEAD' }), { repository: { url: GIT.repoUrl, path: 'clusters' } });
    expect(own.find('HelmRelease echo').spec.chart.spec).toMatchObject({ chart: './charts/echo', sourceRef });
  });

  test('keeps its HelmRelease under another id and name, as long as the release is the same', () => {
    const renamed = flux((cluster) => new Addon(cluster, 'other', { ...CHART, releaseName: 'echo' }));
    expect(renamed.files).toEqual(flux(echo()).files);
  });

  test('that holds data is never pruned or rolled back, and is still waited for', () => {
    const { find } = flux(echo({ holdsData: true }));
    for (const kind of ['HelmRelease', 'HelmRepository'])
      expect(find(`${kind} echo`).metadata.annotations[PRUNE]).toBe('disabled');
    expect(find('HelmRelease echo').spec.upgrade).toEqual({
      crds: 'CreateReplace',
      strategy: { name: 'RetryOnFailure', retryInterval: '1m' },
    });
  });

  test("takes Helm's settings, patches and ignored differences", () => {
    const ignoreDifferences = [{ group: 'apps', kind: 'Deployment', jsonPointers: ['/spec/replicas'] }];
    const props = { skipCrds: true, helm: { timeout: 900, wait: false, maxHistory: 2 }, ignoreDifferences };
    const { spec } = flux((cluster) =>
      echo(props)(cluster).patch({ kind: 'Job' }, [{ op: 'remove', path: '/a' }]),
    ).find('HelmRelease echo');
    expect(spec).toMatchObject({
      timeout: '900s',
      maxHistory: 2,
      install: { crds: 'Skip', disableWait: true },
      upgrade: { crds: 'Skip', disableWait: true },
      driftDetection: { ignore: [{ paths: ['/spec/replicas'], target: { group: 'apps', kind: 'Deployment' } }] },
      postRenderers: [{ kustomize: { patches: [{ target: { kind: 'Job' } }] } }],
    });
  });
});

describe('secrets', () => {
  const password = SecretRef.named('password');
  const values = {
    auth: { user: 'me {{ x }}', password },
    env: [{ name: 'URL', value: `db://{{ "a" }}/${password}` }],
  };
  const rendered = (object: Loose, key: string, secret: string) =>
    parse(renderTemplate(object.spec.target.template.data[key], { password_0: secret }));

  test('in values reach the release through valuesFrom, whatever characters they have', () => {
    const more = { kind: 'ConfigMap', name: 'more' };
    const { find, stagesBefore } = flux(echo({ values, overrides: { flux: { spec: { valuesFrom: [more] } } } }), STORE);
    expect(find('HelmRelease echo').spec).toMatchObject({
      valuesFrom: [more, { kind: 'Secret', name: 'echo-secret-values' }],
    });
    expect(find('HelmRelease echo').spec.values).toEqual({ auth: { user: 'me {{ x }}' } });
    const secret = '"a,b=\\\n: #<é>"';
    expect(rendered(find('ExternalSecret echo-secret-values'), 'values.yaml', secret)).toEqual({
      auth: { password: secret },
      env: [{ name: 'URL', value: `db://{{ "a" }}/${secret}` }],
    });
    expect(stagesBefore('HelmRelease echo')[0].spec.healthChecks).toMatchObject([{ name: 'echo-secret-values' }]);
  });

  test('that a higher layer replaces leave nothing behind', () => {
    const { objects } = flux(
      (cluster) => echo({ values: { password } })(cluster).addLayer('none', { values: { password: '' } }),
      STORE,
    );
    expect(JSON.stringify(objects)).not.toMatch(/secret-values/);
  });

  test('without a store are named in a warning', () => {
    expect(flux(echo({ values })).warnings).toEqual([
      expect.stringContaining(
        'apps/echo-secret-values is not in the output: you must create it, with values.yaml, a file of values that sets auth.password, env.',
      ),
    ]);
  });

  test('of a login go to each namespace that pulls with it, in the form that the source reads', () => {
    const { objects, find } = flux((cluster) => {
      new RepositoryLogin(cluster, 'helm', { url: CHART.repoUrl, username: 'me', password });
      new RepositoryLogin(cluster, 'oci', { url: 'oci://r.example.com/a', username: 'me', password });
      for (const namespace of ['a', 'b']) new Addon(cluster, namespace, { ...CHART, namespace });
      echo({ repoUrl: 'oci://r.example.com/a' })(cluster);
    }, STORE);
    const { name } = find('HelmRepository a').spec.secretRef;
    expect(objects.filter(({ metadata }) => metadata.name === name).map(({ metadata }) => metadata.namespace)).toEqual([
      'a',
      'b',
    ]);
    const login = find(`ExternalSecret ${find('OCIRepository echo').spec.secretRef.name}`);
    expect(rendered(login, '.dockerconfigjson', '"')).toEqual({
      auths: { 'r.example.com': { username: 'me', password: '"' } },
    });
  });

  test('that SOPS has encrypted are decrypted by their stage', () => {
    const stringData = { a: 'ENC[AES256_GCM,data:a,iv:b,tag:c,type:str]' };
    const secret = { ...m.manifest('v1', 'Secret', 'apps/a'), stringData, sops: { mac: 'x' } };
    const { stageOf, warnings } = flux((cluster) => m.add(cluster, secret), { sopsSecret: 'age' });
    expect([stageOf('Secret a').spec.decryption, warnings]).toEqual([
      { provider: 'sops', secretRef: { name: 'age' } },
      [],
    ]);
  });
});

describe('the order', () => {
  test('among addons, namespaces and CRDs needs no second Kustomization', () => {
    const { stages, find } = flux((cluster) => {
      new Addon(cluster, 'web', { ...CHART, namespace: 'web', dependsOn: [echo()(cluster)] });
      for (let index = 0; index < 20; index++) configMap(cluster, `map${index}`);
    });
    expect(stages).toHaveLength(1);
    expect(find('HelmRelease web').spec.dependsOn).toEqual([{ name: 'echo', namespace: 'apps' }]);
  });

  const chain = (cluster: Construct) => {
    const addon = echo({ dependsOn: [m.add(cluster, m.job('apps/migrate'))] })(cluster);
    dependsOn(configMap(cluster, 'after'), addon);
    new Addon(cluster, 'unrelated', CHART);
  };

  test('between an addon and plain objects becomes stages, which wait only for what is needed', () => {
    const { stagesBefore } = flux(chain);
    const checks = stagesBefore('ConfigMap after').map(({ spec }) =>
      spec.healthChecks.map(({ kind, name }: Loose) => `${kind} ${name}`),
    );
    expect(checks).toEqual([['HelmRelease echo'], ['Job migrate']]);
  });

  test('lets only the final stage prune, and that one has every object', () => {
    const { stages, files } = flux(chain);
    const owner = { labels: { 'kustomize.toolkit.fluxcd.io/name': 'keelson-prod' } };
    expect(
      stages.map(({ metadata, spec }) => [metadata.name, spec.prune, spec.commonMetadata, spec.deletionPolicy]),
    ).toEqual([
      ['keelson-prod.stage-1', false, owner, undefined],
      ['keelson-prod.stage-2', false, owner, undefined],
      ['keelson-prod', true, undefined, 'Orphan'],
    ]);
    expect(parse(files['prod.stages/final/kustomization.yaml']!).resources).toEqual([
      '../stage-1',
      '../stage-2',
      'configmap.apps.after.yaml',
    ]);
  });

  test('follows a Secret that `overrides` name', () => {
    const { stageOf, stagesBefore } = flux((cluster) => {
      echo({ overrides: { flux: { spec: { valuesFrom: [{ kind: 'Secret', name: 'mine' }] } } } })(cluster);
      new ManagedSecret(cluster, 'mine', { namespace: 'apps', data: { 'values.yaml': SecretRef.named('mine') } });
    }, STORE);
    expect(stagesBefore('HelmRelease echo')).toContainEqual(stageOf('ExternalSecret mine'));
  });
});

test("a remote cluster's objects and releases go through its kubeconfig, and hold back nothing local", () => {
  const { stages, find, stageOf, stagesBefore } = flux(
    (cluster) => echo({ dependsOn: [configMap(cluster, 'a')] })(cluster),
    { destination: 'edge' },
  );
  const kubeConfig = { secretRef: { name: 'edge-kubeconfig' } };
  expect(find('HelmRelease edge.echo')).toMatchObject({
    metadata: { namespace: 'flux-system' },
    spec: { kubeConfig, releaseName: 'echo', targetNamespace: 'apps', storageNamespace: 'apps' },
  });
  expect(stageOf('HelmRelease edge.echo').spec.kubeConfig).toBeUndefined();
  expect(stagesBefore('HelmRelease edge.echo')).toMatchObject([
    { spec: { kubeConfig, path: './clusters/prod.remote/edge/final' } },
  ]);
  expect(stages.find(({ metadata }) => metadata.name === 'keelson-prod').spec.dependsOn).toBeUndefined();
});

test('Flux replaces variables only in what asks for it, and after their Secret', () => {
  const asking = m.annotate(m.ingress('apps/asks', { rules: [{ host: 'a.${DOMAIN}' }] }), { [SUBSTITUTE]: 'enabled' });
  const { find, stageOf, stagesBefore } = flux(
    (cluster) => {
      m.add(cluster, asking);
      configMap(cluster, 'script', { data: { run: 'echo ${HOME}' } });
      new ManagedSecret(cluster, 'variables', {
        namespace: 'flux-system',
        data: { DOMAIN: SecretRef.named('domain') },
      });
    },
    { ...STORE, substituteFrom: [{ kind: 'Secret', name: 'variables' }] },
  );
  expect(find('ConfigMap script').metadata.annotations).toEqual({ [SUBSTITUTE]: 'disabled' });
  expect(stageOf('Ingress asks').spec.postBuild).toEqual({ substituteFrom: [{ kind: 'Secret', name: 'variables' }] });
  expect(stagesBefore('Ingress asks')).toEqual([stageOf('ExternalSecret variables')]);
  expect(stageOf('ExternalSecret variables').spec.postBuild).toBeUndefined();
  expect(() => find('Namespace flux-system')).toThrow();
});

test("synthesis leaves the folder of `flux bootstrap` alone, replaces its own files, and refuses anyone else's", () => {
  const target = underFlux((cluster) => configMap(cluster, 'a'));
  const app = target.node.root as GitOpsApp;
  mkdirSync(join(app.outdir, 'prod/flux-system'), { recursive: true });
  writeFileSync(join(app.outdir, 'prod/flux-system/gotk-sync.yaml'), 'mine');
  app.synth();
  target.node.tryRemoveChild(target.node.children[0]!.node.id);
  app.synth();
  expect(Object.keys(readTree(app.outdir))).toEqual([
    'prod.stages/final/kustomization.yaml',
    'prod/flux-system/gotk-sync.yaml',
    'prod/kustomization.flux-system.keelson-prod.yaml',
  ]);
  writeFileSync(join(app.outdir, 'prod.stages/final/configmap.apps.mine.yaml'), 'mine');
  expect(() => app.synth()).toThrow('configmap.apps.mine.yaml, which keelson did not write');
});

test.each<[Build, Partial<FluxTargetProps>, 'error' | 'warning', string]>([
  [echo(), { repository: undefined }, 'error', '`repository`'],
  [echo({ plugin: 'a' }), {}, 'error', 'only Argo CD can install a chart through a `plugin`'],
  [echo({ ...GIT, version: 'HEAD' }), {}, 'error', 'run `keelson lock`, which finds the commit'],
  [echo({ destination: 'https://192.0.2.1' }), {}, 'error', '`<name>-kubeconfig`'],
  [echo({ overrides: { flux: { spec: { intervall: '1h' } } } }), {}, 'warning', 'Did you mean "interval"?'],
  [echo({ overrides: { flux: { spec: { releaseName: 'a' } } } }), {}, 'warning', "Use the addon's `releaseName`"],
  [echo(), { stageOverrides: { spec: { prune: true } } }, 'error', 'on which the order and the pruning rest'],
  [echo({ syncPolicy: {} }), {}, 'warning', '`syncPolicy` has no effect here'],
  [
    echo({ ignoreDifferences: [{ kind: 'A', jqPathExpressions: ['.a'] }] }),
    {},
    'warning',
    'Flux takes only JSON pointers',
  ],
  [echo({ metadata: { annotations: { [SUBSTITUTE]: 'enabled' } } }), {}, 'warning', 'the target has no variables'],
  [
    (cluster) => new Manifests(cluster, 'a', { repoUrl: GIT.repoUrl, version: 'main', path: 'a', project: 'a' }),
    {},
    'warning',
    '`project` has no effect',
  ],
])('finding %#', (build, props, severity, says) => {
  expect(messages(underFlux(build, props), severity).join('\n')).toContain(says);
});
