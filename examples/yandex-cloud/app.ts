// From an empty Yandex Cloud folder to a cluster with workers in two zones, as two Terraform stacks.
import { App } from 'cdktf';
import { SecretRef, YandexCluster, YandexProvider } from 'keelson';
import { YandexCloudStack } from 'keelson/stacks';

const { YC_FOLDER_ID = 'b1gexample', SSH_PUBLIC_KEY, CHART_MIRROR } = process.env;
const sshKeys = SSH_PUBLIC_KEY ? [SSH_PUBLIC_KEY] : undefined;
// Deploy once with this set, and `destroy` then removes everything.
const allowDeletion = process.env.ALLOW_DELETION === 'true';

const app = new App();
const cloud = new YandexCloudStack(app, 'cloud', {
  folderId: YC_FOLDER_ID,
  zones: ['ru-central1-a', 'ru-central1-b'],
  jumpHost: sshKeys && { sshKeys },
  consul: { path: 'yandex/cloud' },
  allowDeletion,
});

const { target } = cloud.managementStack('management', {
  consul: { path: 'yandex/management' },
  chartMirror: CHART_MIRROR,
});
new YandexProvider(target, 'capi', { key: SecretRef.named('yandex_provider_key'), allowDeletion });

const shop = new YandexCluster(target, 'shop', {
  ...cloud.placement('ru-central1-a'),
  namespace: 'clusters',
  // The public image of the provider's makers, which is not meant for production.
  imageId: 'fd8a3kknu25826s8hbq3',
  version: 'v1.31.4',
  sshKeys,
  allowDeletion,
});
shop.addWorkerPool('a');
shop.addWorkerPool('b', { subnet: cloud.placement('ru-central1-b').subnet });
app.synth();
