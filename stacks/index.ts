export { TalosPlatformStack, type TalosPlatformStackProps } from './talos-platform-stack';
