export { GitOpsApp } from './output/app';
export { ArgoCdTarget } from './argo-cd/argo-cd-target';
export type { SecretStore } from './external-secret';
export type { GitOpsTargetProps } from './argo-cd/target-props';
export type { GitRepository } from './repository';
export { AddonOperatorTarget } from './operator/addon-operator-target';
export { ArgoCd, type ArgoCdProps } from './argo-cd/argo-cd';
export { ARGO_CD_HEALTH_CHECKS } from './argo-cd/health-checks';
export { RootApplication, type RootApplicationProps } from './argo-cd/root-application';
export { AddonTemplate, type AddonTemplateProps } from './operator/addon-template';
export type {
  ClaimVariable,
  TemplatedAddon,
  ClaimVariables,
  OrVariables,
  TemplatedAddonFields,
} from './operator/addon-template-spec';
export { AddonClaim, type AddonClaimProps, type AddonClaimFields, type ClaimedCluster } from './operator/addon-claim';
export { AddonOperator, type AddonOperatorProps, type OperatorImage } from './operator/addon-operator';
export type { GitOpsTarget } from './argo-cd/gitops-target';
export { FluxTarget } from './flux/flux-target';
export type { FluxTargetProps } from './flux/target-props';
