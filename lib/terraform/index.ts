import './peers';

export type { ConsulProps } from './backend';
export { ClusterStack, type ClusterStackProps } from './cluster-stack';
export { TerraformTarget, type TerraformTargetProps } from './target';
