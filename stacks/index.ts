import '../lib/terraform/peers';

export { TalosPlatformStack, type TalosPlatformStackProps } from './talos-platform-stack';
export type { Platform, PlatformOptions } from './platform';
