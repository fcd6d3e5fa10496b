import '../lib/terraform/peers';

export { TalosPlatformStack, type TalosPlatformStackProps } from './talos-platform-stack';
