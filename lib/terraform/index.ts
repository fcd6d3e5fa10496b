import './peers';

export type { ConsulProps } from './stack/backend';
export { ClusterStack, type ClusterStackCredentialProps, type ClusterStackProps } from './stack/cluster-stack';
export type { ClusterCredentials, CredentialCommand } from './stack/credentials';
export { TerraformTarget, type TerraformTargetProps } from './stack/target';
export type { ReadProps } from './resources/cluster-reader';
export type { RetentionProps } from './resources/retention';
