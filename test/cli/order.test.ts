import { folderWith, keelson, project } from '../support/cli';
import * as m from '../support/manifests';

const secret = m.manifest('v1', 'Secret', 'shop/login');
const web = m.deployment('shop/web', m.mounting(m.ofSecret('login')));
const files = (objects: Record<string, object>) =>
  folderWith(
    Object.fromEntries(Object.entries(objects).map(([path, object]) => [path, JSON.stringify(object, null, 1)])),
  );
const findings = (folder: string) => JSON.parse(keelson(folder, ['check', '.', '--json']).stdout).findings;

describe('check, on hand-written manifests', () => {
  test('finds a near miss, with its line', () => {
    const folder = files({ 'web.json': web, 'login.json': m.manifest('v1', 'Secret', 'shop/logins') });
    expect(findings(folder)).toEqual([
      expect.objectContaining({ severity: 'warning', check: 'reference', file: 'web.json', line: expect.any(Number) }),
    ]);
  });

  test('finds waves that cannot finish, within one folder', () => {
    const folder = files({ 'a/web.json': web, 'a/login.json': m.inWave(1, secret) });
    expect(findings(folder)).toEqual([
      expect.objectContaining({ severity: 'error', check: 'deadlock', file: 'a/web.json' }),
    ]);
    expect(keelson(folder, ['rollout', '.'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Stuck\n  Deployment'),
    });
    expect(findings(files({ 'a/web.json': web, 'b/login.json': m.inWave(1, secret) }))).toEqual([]);
  });

  test('only warns where nothing shows that Argo CD is the installer', () => {
    const hook = m.annotate(m.job('shop/check', m.mounting(m.ofSecret('login'))), { 'helm.sh/hook': 'pre-upgrade' });
    expect(findings(files({ 'hook.json': hook, 'login.json': secret }))).toEqual([
      expect.objectContaining({ severity: 'warning', check: 'deadlock' }),
    ]);
  });
});

describe('rollout', () => {
  const model = `
    const { ApiObject } = require(${JSON.stringify(require.resolve('cdk8s'))});
    const base = new Addon(prod, 'base', chart);
    const [web, login] = ${JSON.stringify([web, secret])}.map((object) => new ApiObject(prod, object.kind, object));
    login.node.addDependency(base);`;

  test("shows an app's waves, with the reason for each edge", () => {
    const { stdout } = keelson(folderWith(project(`const prod = new ArgoCdTarget(app, 'prod'); ${model}`)), [
      'rollout',
    ]);
    expect(stdout.split('\n\n')[0]!.split('\n')).toEqual([
      'Wave -1',
      '  Namespace shop',
      'Wave 0',
      '  addon "base", awaited until it is synced and healthy',
      'Wave 1',
      '  Secret shop/login',
      '    follows Namespace shop: it is in that namespace',
      '    follows addon "base": a `dependsOn` says so',
      '  Deployment shop/web, awaited until it has finished its rollout',
      '    follows Namespace shop: it is in that namespace',
      '    follows Secret shop/login: `spec.template.spec.volumes[0].secret.secretName` names the Secret "login"',
    ]);
  });

  test("shows the levels of Terraform's graph", () => {
    const stack = `
      const { ClusterStack } = require(${JSON.stringify(`${__dirname}/../../build/lib/terraform`)});
      const terraform = new (require(${JSON.stringify(require.resolve('cdktf'))}).App)();
      const prod = new ClusterStack(terraform, 'prod', { kubeconfigPath: '/kubeconfig' }).target;
      ${model}
      terraform.synth();`;
    const { order } = JSON.parse(keelson(folderWith(project(stack)), ['rollout', '--json']).stdout);
    expect(order).toMatchObject([
      { name: 'level 1', items: [{ title: 'Namespace shop' }, { title: 'addon "base"', waitsUntil: 'is ready' }] },
      { name: 'level 2', items: [{ title: 'Secret shop/login' }] },
      { name: 'level 3', items: [{ title: 'Deployment shop/web' }] },
    ]);
  });
});
