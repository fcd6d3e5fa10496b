// One cluster with workers in two zones. It is the same under every target.
import type { Construct } from 'constructs';
import { SecretRef, YandexCluster, YandexProviderCredentials } from 'keelson';

export function addShop(management: Construct): YandexCluster {
  new YandexProviderCredentials(management, 'provider', { key: SecretRef.named('yandex_provider_key') });

  const shop = new YandexCluster(management, 'shop', {
    namespace: 'clusters',
    folderId: 'b1gexample',
    networkId: 'enpexample',
    subnet: { id: 'e9bexample', zone: 'ru-central1-a' },
    imageId: 'fd8example',
    version: 'v1.31.4',
    labels: { team: 'shop' },
    loadBalancer: { address: '10.128.0.100' },
    controlPlane: {
      machine: { cores: 4, memory: '8Gi' },
      kubeadm: { certSans: ['shop.example.com'] },
      healthCheck: true,
    },
    cloudController: { key: SecretRef.named('yandex_cloud_controller_key') },
  });
  shop.cni?.addLayer('hubble', { values: { hubble: { relay: { enabled: true } } } });

  shop.addWorkerPool('general', {
    replicas: 2,
    machine: { cores: 8, memory: '32Gi' },
    healthCheck: { maxUnhealthy: '50%' },
  });
  shop.addWorkerPool('batch', {
    subnet: { id: 'e2lexample', zone: 'ru-central1-b' },
    autoscaling: { min: 0, max: 10 },
    machine: { cores: 16, memory: '64Gi', disk: { type: 'network-ssd-nonreplicated', size: '186Gi' } },
    nodeLabels: { 'example.com/workload': 'batch' },
    taints: [{ key: 'example.com/workload', value: 'batch', effect: 'NoSchedule' }],
    kubeadm: {
      files: [{ path: '/etc/sysctl.d/90-batch.conf', content: 'vm.max_map_count = 262144\n', permissions: '0644' }],
      preCommands: ['sysctl --system'],
    },
  });
  return shop;
}
