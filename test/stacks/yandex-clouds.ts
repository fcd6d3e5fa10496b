import type { YandexCloudStackProps } from '../../stacks';

export const [A, B] = ['ru-central1-a', 'ru-central1-b'];

/** Between them, these make every kind of resource and data source. */
export const CLOUDS: Record<string, Partial<YandexCloudStackProps>> = {
  new: {
    jumpHost: { sshKeys: ['ssh-ed25519 AAAA ${me}'] },
    images: { node: 'https://storage.yandexcloud.net/images/node.qcow2' },
    management: { machine: { coreFraction: 50 } },
  },
  existing: {
    subnetCidrs: { [B]: '10.1.0.0/24' },
    existing: {
      networkId: 'enp',
      subnetIds: { [A]: 'e9b' },
      serviceAccountIds: { provider: 'aje' },
      managementClusterId: 'cat',
      jumpHost: 'me@192.0.2.1',
    },
  },
};
