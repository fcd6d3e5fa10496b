import { join, relative } from 'node:path';
import { mkdirSync, writeFileSync } from 'node:fs';
import type { Construct } from 'constructs';
import { Addon, RepositoryLogin, SecretRef, Traefik } from 'keelson';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { parse } from 'yaml';
import { CHART, errors, outputOf, readTree, tempDir, terraform, underOperator } from '../support';

const repository = { url: 'https://git.example.com/fleet.git', path: 'clusters' };
const WEB = { kind: 'Deployment', name: 'web' };
const SCALE = { spec: { replicas: 3 } };

function written(build: (cluster: Construct) => void, Target = ArgoCdTarget, outdir = tempDir()) {
  const app = new GitOpsApp({ outdir });
  build(new Target(app, 'prod', { repository }));
  app.synth();
  return readTree(outdir);
}

function localChart(files = {}) {
  const folder = tempDir();
  mkdirSync(join(folder, 'web'));
  for (const [name, text] of Object.entries({ 'Chart.yaml': 'name: web\nversion: 1.2.0', ...files }))
    writeFileSync(join(folder, 'web', name), text);
  return { chart: 'web', repoUrl: `./${relative('.', folder)}`, version: '1.x', namespace: 'web' };
}

test('under Argo CD, a patched addon is a kustomization whose folder is named after its content', () => {
  const outdir = tempDir();
  const folderFor = (replicas: number) => {
    const files = written(
      (cluster) => new Addon(cluster, 'web', { ...CHART, skipCrds: true, values: { replicas } }).patch(WEB, SCALE),
      ArgoCdTarget,
      outdir,
    );
    const { source } = parse(files['prod/application.argocd.web.yaml']).spec;
    expect(source).toEqual({ repoURL: repository.url, targetRevision: 'HEAD', path: expect.any(String) });
    const folder = source.path.replace('clusters/', '');
    expect(Object.keys(files).filter((path) => path.includes('.charts/'))).toHaveLength(2);
    expect(parse(files[`${folder}/values.yaml`])).toEqual({ replicas });
    expect(parse(files[`${folder}/kustomization.yaml`])).toMatchObject({
      helmCharts: [{ name: 'echo', repo: CHART.repoUrl, version: '1.0.0', releaseName: 'web', includeCRDs: false }],
      patches: [{ target: WEB }],
    });
    return folder;
  };
  expect(folderFor(1)).not.toBe(folderFor(2));
});

test('a service takes a patch, and YAML text gives the same as data', () => {
  const postrender = (patch) =>
    terraform((cluster) => new Traefik(cluster, 'traefik').patch(WEB, patch)).resource.helm_release.traefik.postrender;
  expect(postrender(SCALE).args[3]).toContain('replicas: 3');
  expect(postrender('\ufeff# Three.\r\n---\r\nspec:\r\n  replicas: 3\r\n')).toEqual(postrender(SCALE));
});

test.each([
  [{ knid: 'Deployment' }, SCALE, /`selector.knid` is not a known property/],
  [WEB, {}, /`patch` is empty/],
  [WEB, 'spec: [', /`patch` is not YAML/],
  [WEB, 'a: 1\n---\nb: 2', /has several documents/],
  [WEB, [{ op: 'replase', path: '/a', value: 1 }], /Did you mean "replace"/],
  [WEB, [{ op: 'add', path: 'spec.replicas', value: 1 }], /a JSON pointer/],
  [WEB, { spec: { a: SecretRef.named('a') } }, /SecretRef|reference/],
  [{ kind: 'Secret' }, { stringData: { a: 'hunter2' } }, /sets a Secret's data/],
  [{ kind: 'Secret' }, [{ op: 'add', path: '/data/a', value: 'aHVudGVyMg==' }], /sets a Secret's data/],
])('patch(%j, %j) is refused', (selector, patch, message) => {
  const found = errors((cluster) => new Addon(cluster, 'web', CHART).patch(selector, patch), { repository }).join();
  expect(found).toMatch(message);
  expect(found).not.toMatch(/hunter2|aHVudGVyMg/);
});

test.each([
  ['a chart in Git', { chart: undefined, path: 'web' }, /cannot take a chart from a `path`/],
  ['a plugin', { plugin: 'secrets' }, /runs no `plugin`/],
  ['a login', { repoUrl: 'oci://private.example.com/charts' }, /does not get the login/],
  ['Helm settings', { overrides: { argoCd: { spec: { source: { helm: { skipTests: true } } } } } }, /takes no `spec/],
])('Argo CD cannot patch an addon with %s', (_, props, message) => {
  const build = (cluster: Construct) => {
    new RepositoryLogin(cluster, 'a', {
      url: 'oci://private.example.com',
      username: 'a',
      password: SecretRef.named('a'),
    });
    new Addon(cluster, 'web', { ...CHART, ...props }).patch(WEB, SCALE);
  };
  expect(errors(build, { repository })).toEqual([expect.stringMatching(message)]);
});

test('a patch and a local chart need to know where the output is committed', () => {
  const found = errors((cluster) => {
    new Addon(cluster, 'a', CHART).patch(WEB, SCALE);
    new Addon(cluster, 'b', localChart());
  });
  expect(found).toEqual([expect.stringContaining('`repository: '), expect.stringContaining('`repository: ')]);
});

test('the operator cannot patch, and Terraform takes only one post-renderer', () => {
  const { warnings } = outputOf(underOperator((cluster) => new Addon(cluster, 'web', CHART).patch(WEB, SCALE)));
  expect(warnings).toEqual([expect.stringContaining('`patch` has no effect here')]);
  const overrides = { terraform: { postrender: { binary_path: 'cat' } } };
  expect(() => terraform((cluster) => new Addon(cluster, 'web', { ...CHART, overrides }).patch(WEB, SCALE))).toThrow(
    /changes `postrender`/,
  );
});

test.each([
  [ArgoCdTarget, 'application.argocd.web.yaml', (spec) => spec.source],
  [AddonOperatorTarget, 'addon.web.yaml', (spec) => spec],
])('%p copies a local chart to the output, without its hidden files', (Target, file, sourceOf) => {
  const chart = localChart({ '.helmignore': 'ci/', '.env': 'PASSWORD=hunter2' });
  const files = written((cluster) => new Addon(cluster, 'web', chart), Target);
  const source = sourceOf(parse(files[`prod/${file}`]).spec);
  expect([source.repoURL, source.chart]).toEqual([repository.url, undefined]);
  const copy = source.path.replace('clusters/', '');
  expect(Object.keys(files).filter((path) => path.includes('.charts/'))).toEqual([
    `${copy}/.helmignore`,
    `${copy}/Chart.yaml`,
  ]);
});

test("synthesis does not replace a folder of the team's that has the name of its charts folder", () => {
  const outdir = tempDir();
  mkdirSync(join(outdir, 'prod.charts/ours'), { recursive: true });
  expect(() => written((cluster) => new Addon(cluster, 'web', CHART), ArgoCdTarget, outdir)).toThrow(/did not write/);
});
