export { Addon, type AddonProps, type LayerProps, type PartialValues, type Values } from './core/addon';
export { SynthesisError, type CheckName, type Finding } from './core/findings';
export { ManagedSecret, type ManagedSecretProps } from './core/managed-secret';
export { dependsOn } from './core/member';
export type { SyncPolicy, SyncRetry } from './operator/types';
export type { ObjectRef } from './conditions/types';
export { Condition, type AddonLike, type AddonRef } from './core/condition';
export { ValueLayer, type ValueLayerProps } from './core/value-layer';
export { ValueRef } from './core/value-ref';
export { SecretRef } from './core/secret-ref';
export type { Target, TargetProps } from './core/target';
export { Longhorn, type DashboardProps, type ExistingLonghorn, type LonghornProps } from './platform/longhorn';
export {
  MetalLb,
  type ExistingMetalLb,
  type MetalLbProps,
  type MetalLbValues,
  type PoolProps,
} from './platform/metallb';
export type { Reservation } from './platform/reservation';
export type { RouteProps } from './platform/route';
export { Traefik, type TraefikProps, type TraefikValues } from './platform/traefik';
export { YandexProviderCredentials, type YandexProviderCredentialsProps } from './yandex/credentials';
export { YandexCluster } from './yandex/cluster';
export type {
  ClusterctlOptions,
  ControlPlaneProps,
  KubeadmProps,
  WorkerPoolProps,
  YandexClusterProps,
} from './yandex/cluster-props';
export type { Cni } from './yandex/cni';
export type { MachineProps } from './yandex/machine';
export type { YandexPrerequisites } from './yandex/prerequisites';
export type { WorkerPool } from './yandex/worker-pool';
export { ClusterAccess, type ClusterAccessProps } from './rbac/cluster-access';
export type { GrantProps } from './rbac/grant';
export { Principal } from './rbac/principal';
export {
  TkeAuthController,
  type ExistingTkeAuthController,
  type TkeAuthControllerProps,
} from './rbac/tke-auth-controller';
export { TkeIdentities, type TkeIdentitiesOptions } from './rbac/tke-identities';
export { explain } from './inspect/explain/entry';
export type { ExplainedValue, Explanation } from './inspect/explain/types';
