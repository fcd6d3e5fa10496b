import './peers';

export type { ConsulProps } from './stack/backend';
export { ClusterStack, type ClusterStackProps } from './stack/cluster-stack';
export { TerraformTarget, type TerraformTargetProps } from './stack/target';
