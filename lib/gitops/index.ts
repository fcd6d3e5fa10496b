export { GitOpsApp } from './app';
export { ArgoCdTarget } from './argo-cd-target';
export type { SecretStore } from './external-secret';
export type { GitOpsTargetProps } from './gitops-target';
export type { GitRepository } from './repository';
