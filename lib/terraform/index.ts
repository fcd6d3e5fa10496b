import './peers';

export type { ConsulProps } from './stack/backend';
export { ClusterStack, type ClusterStackProps } from './stack/cluster-stack';
export { TerraformTarget, type TerraformTargetProps } from './stack/target';
export type { ReadProps } from './resources/cluster-reader';
export type { RetentionProps } from './resources/retention';
