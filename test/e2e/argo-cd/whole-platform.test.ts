// examples/whole-platform under the real Argo CD. The real Traefik judges its Gateways and HTTPRoutes.
import { eventually, LOGIN, printed, TraefikProxy, type Rig } from '../support';
import { startArgoCd } from '../support/argo-cd';
import { Fleet } from '../support/fleet';
import { SECRETS, startIssuingSecrets, WholePlatform } from '../support/whole-platform';

let rig: Rig;
let fleet: Fleet;

beforeAll(async () => {
  rig = await startArgoCd({ addressesNeedPool: true });
  fleet = await Fleet.create(rig, 'root');
  await startIssuingSecrets(rig);
});
afterAll(() => rig.stop());

test('Cilium is installed by one command, and Argo CD takes it over and syncs all the rest with no retry', async () => {
  const platform = await WholePlatform.create(rig);
  const keelson = async (...args: string[]) => {
    const result = await platform.project.keelson(args);
    expect({ ...result, stdout: '' }).toMatchObject({ status: 0 });
    return result;
  };
  await platform.write(
    `new (require('keelson/gitops').ArgoCdTarget)((app = new (require('keelson/gitops').GitOpsApp)()), 'prod', settings)`,
  );
  await keelson('lock');
  expect(printed(await keelson('check'))).toMatch(/^ ?No findings/);

  const { stdout: input } = await keelson('template', '--addon', 'cilium');
  await rig.run('kubectl', ['apply', '--server-side', '--field-manager=argocd-controller', '--filename=-'], { input });
  const uids = () =>
    rig.kubectl(
      'get',
      'deployments,daemonsets',
      '--namespace=kube-system',
      '--output=jsonpath={.items[*].metadata.uid}',
    );
  const installed = await uids();

  await keelson('synth', '--into', fleet.outdir);
  await fleet.commit();
  await fleet.bootstrap('prod');
  await fleet.until(() => rig.get('deployment', 'traefik', 'traefik'));
  // The test has a network namespace of its own, so the chart's own ports are free.
  const proxy = await TraefikProxy.start(rig, ['--providers.kubernetesgateway'], { web: 8000, websecure: 8443 });
  await fleet.until(() => proxy.connectGatewayBackend('longhorn-system', 'longhorn-frontend'));
  await fleet.settled([fleet.root]);
  for (const { metadata, status } of await fleet.applications())
    expect([metadata.name, status.operationState.retryCount ?? 0]).toEqual([metadata.name, 0]);
  expect(await uids()).toBe(installed);
  await proxy.waitFor(200, 'https://longhorn.example.com/', { auth: LOGIN.auth });
  expect((await rig.get('secret', 'longhorn-backup', 'longhorn-system')).data?.AWS_ACCESS_KEY_ID).toBe(
    btoa(SECRETS.backup_key_id),
  );
});

test("deleting the protected Longhorn's Application does not start its uninstaller", async () => {
  await rig.kubectl('delete', 'application', 'root', '--namespace=argocd');
  expect((await fleet.application('longhorn')).metadata.finalizers).toBeUndefined();
  await rig.kubectl('delete', 'application', 'longhorn', '--namespace=argocd', '--timeout=30s');
  await eventually(async () => expect(await fleet.application('longhorn')).toBeUndefined());
  expect(await rig.kubectl('get', 'events,jobs', '--namespace=longhorn-system')).not.toContain('longhorn-uninstall');
  expect((await rig.get('daemonset', 'longhorn-manager', 'longhorn-system')).kind).toBe('DaemonSet');
});
