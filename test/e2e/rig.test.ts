import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ChartRepository, Rig, TraefikProxy, type Echo } from './support';

jest.setTimeout(180_000);

let rig: Rig;
let charts: ChartRepository;

beforeAll(async () => {
  rig = await Rig.start();
  charts = await ChartRepository.start(rig);
});

afterAll(() => rig.stop());

test('Terraform installs a chart, and its state outlives a restart of Consul', async () => {
  const cwd = await rig.tempDir();
  const release = { name: 'smoke', chart: 'echo', repository: charts.url, values: ['answer: 42'] };
  const config = {
    terraform: { backend: { consul: { path: 'smoke', gzip: true } } },
    provider: { helm: { kubernetes: { config_path: rig.kubeconfig } } },
    resource: { helm_release: { smoke: release } },
  };
  await writeFile(join(cwd, 'main.tf.json'), JSON.stringify(config));
  await rig.run('terraform', ['init'], { cwd });
  await rig.run('terraform', ['apply', '-auto-approve'], { cwd });
  expect((await rig.get('configmap', 'smoke')).data).toEqual({ values: '{"answer":42}' });

  await rig.down('consul');
  await expect(rig.run('terraform', ['plan'], { cwd })).rejects.toThrow('connection refused');
  await rig.up('consul');
  expect(await rig.consulState('smoke')).toContain('helm_release');
});

test('Traefik routes to the backend through a login', async () => {
  await rig.installCrds('traefik');
  const hash = createHash('sha1').update('secret').digest('base64');
  const middleware = {
    apiVersion: 'traefik.io/v1alpha1',
    kind: 'Middleware',
    metadata: { name: 'login' },
    spec: { basicAuth: { secret: 'login' } },
  };
  const annotation = 'traefik.ingress.kubernetes.io/router.middlewares=default-login@kubernetescrd';
  await rig.kubectl('create', 'secret', 'generic', 'login', `--from-literal=users=admin:{SHA}${hash}`);
  await rig.run('kubectl', ['create', '--filename=-'], { input: JSON.stringify(middleware) });
  await rig.kubectl('create', 'service', 'clusterip', 'app', '--tcp=80');
  await rig.kubectl('create', 'ingress', 'app', '--rule=app.test/*=app:80', `--annotation=${annotation}`);

  const traefik = await TraefikProxy.start(rig);
  await traefik.connectBackend('default', 'app');
  for (const url of ['http://app.test/', 'https://app.test/']) {
    await traefik.waitFor(401, url);
    const { body } = await traefik.waitFor(200, url, { auth: 'admin:secret' });
    expect((JSON.parse(body) as Echo).headers.host).toBe('app.test');
  }
});
