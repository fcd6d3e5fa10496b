import '../lib/terraform/peers';

export { TalosPlatformStack, type TalosPlatformStackProps } from './talos-platform-stack';
export type { Platform, PlatformOptions } from './platform';
export { YandexCloudStack, type ManagementStackProps, type YandexPlacement } from './yandex-cloud/stack';
export type { ExistingCloud, ServiceAccountIds, YandexCloudStackProps } from './yandex-cloud/props';
export type { JumpHostProps, ManagementClusterProps } from './yandex-cloud/props';
