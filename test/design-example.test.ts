import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as cdktf from 'cdktf';
import type { Construct } from 'constructs';
import {
  Addon,
  ClusterAccess,
  Condition,
  Longhorn,
  MetalLb,
  Principal,
  SecretRef,
  TkeIdentities,
  Traefik,
  YandexCluster,
} from 'keelson';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';
import { readTree, tempDir } from './support';

/** The public API as it was promised. Do not adapt it to a change. */
function example(): void {
  function platform(cluster: Construct): void {
    const metallb = new MetalLb(cluster, 'metallb', { addresses: ['192.0.2.0/28'] });
    const traefik = new Traefik(cluster, 'traefik', { address: metallb.reserve('192.0.2.10') });
    const longhorn = new Longhorn(cluster, 'longhorn');
    longhorn.exposeDashboard(traefik, {
      host: 'longhorn.example.lan',
      basicAuth: SecretRef.named('longhorn_basic_auth'),
    });
    traefik.addLayer('prod', { priority: 50, values: { deployment: { replicas: 3 } } });

    const prometheus = new Addon(cluster, 'prometheus', {
      // the id is the name unless `name` is given
      chart: 'kube-prometheus-stack',
      repoUrl: 'https://prometheus-community.github.io/helm-charts',
      version: '55.6.0',
      namespace: 'monitoring',
      values: { grafana: { enabled: true } }, // the layer "default", priority 0
      dependsOn: [longhorn],
    });
    prometheus.addLayer('routes', {
      priority: 60,
      when: [Condition.addonReady(traefik)],
      values: { grafana: { ingress: { enabled: true } } },
    });

    const access = new ClusterAccess(cluster, 'access', { identities: TkeIdentities.fromLockFile('tke.lock.json') });
    access.grant('platform-admins', {
      role: 'cluster-admin',
      to: [Principal.tkeSubAccount('200000000001'), Principal.group('sre')],
    });
    access.grant('developers', { role: 'edit', namespaces: ['shop'], to: [Principal.user('dev@example.com')] });
  }

  // cdk8s synth. Any cdk8s App works; GitOpsApp is the fast one, and writes <outdir>/<target id>/ whole or not at all.
  const gitops = new GitOpsApp(); // takes cdk8s's AppProps
  platform(new ArgoCdTarget(gitops, 'prod')); // props are optional
  platform(new AddonOperatorTarget(gitops, 'staging'));
  new YandexCluster(new ArgoCdTarget(gitops, 'management'), 'shop', {
    folderId: 'b1gexample',
    networkId: 'enpexample',
    imageId: 'fd8example',
    version: 'v1.31.4',
    subnet: { id: 'e9bexample', zone: 'ru-central1-a' },
    controlPlane: { replicas: 3, machine: { cores: 4, memory: '8Gi' } }, // optional, as are podCidr, serviceCidr, namespace
  }).addWorkerPool('general', {
    replicas: 2,
    machine: { cores: 8, memory: '32Gi', disk: { type: 'network-ssd', size: '100Gi' } },
  });
  gitops.synth();

  // cdktf deploy. ClusterStack is a TerraformStack with the Consul backend, both providers and a TerraformTarget.
  const app = new cdktf.App();
  const stack = new ClusterStack(app, 'platform', {
    kubeconfigPath: './talos_kubeconfig',
    consul: { path: 'terraform/states/talos_platform' },
  });
  platform(stack.target);
  app.synth();
}

test('the promised example compiles, and synthesizes under every target', () => {
  const [home, folder] = [process.cwd(), tempDir()];
  const commonName = '200000000001-1700000000';
  const lock = { version: 1, clusterId: 'cls-test1234', identities: [{ subAccountId: '200000000001', commonName }] };
  writeFileSync(join(folder, 'tke.lock.json'), JSON.stringify(lock));
  process.chdir(folder);
  try {
    example();
  } finally {
    process.chdir(home);
  }

  const output = (target: string): string => Object.values(readTree(join(folder, 'dist', target))).join('');
  const terraform = readFileSync(join(folder, 'cdktf.out/stacks/platform/cdk.tf.json'), 'utf8');
  for (const text of [output('prod'), output('staging'), terraform]) {
    expect(text).toContain('kube-prometheus-stack');
    expect(text).toContain(commonName);
  }
  expect(output('prod')).toContain('kind: Application');
  expect(output('staging')).toContain('kind: AddonPhase');
  expect(output('management')).toContain('kind: MachineDeployment');
  expect(terraform).toContain('terraform/states/talos_platform');
});
