export { Addon, type AddonProps, type LayerProps, type PartialValues, type Values } from './core/addon';
export { SynthesisError, type CheckName, type Finding } from './core/findings';
export { ManagedSecret, type ManagedSecretProps } from './core/managed-secret';
export { dependsOn } from './core/member';
export type { Delivery } from './core/release';
export type { IgnoredDifference, SyncPolicy } from './operator/types';
export type { ObjectRef, Operator } from './conditions/types';
export { Condition, type AddonLike, type AddonRef, type ConditionOptions } from './core/condition';
export type { ExistingAddonProps } from './core/existing-addon';
export { ValueLayer, type ValueLayerProps } from './core/value-layer';
export { ValueRef, type FieldOptions } from './core/value-ref';
export { SecretRef, type SecretLocation } from './core/secret-ref';
export type { Target, TargetProps } from './core/target';
export type { ChartProps } from './core/chart-component';
export { Longhorn, type DashboardProps, type ExistingLonghorn, type LonghornProps } from './platform/longhorn';
export { MetalLb, type ExistingMetalLb, type MetalLbProps, type PoolProps } from './platform/metallb';
export type { Reservation } from './platform/reservation';
export type { RouteProps, RouteTls } from './platform/route';
export { Traefik, type TraefikProps } from './platform/traefik';
export { YandexProviderCredentials, type YandexProviderCredentialsProps } from './yandex/credentials';
export { YandexCluster } from './yandex/cluster';
export type {
  ClusterctlOptions,
  ControlPlaneProps,
  HealthCheckProps,
  KubeadmProps,
  WorkerPoolProps,
  YandexClusterProps,
  YandexSubnet,
} from './yandex/cluster-props';
export type { CloudControllerProps } from './yandex/cloud-controller';
export type { Cni, CniLayerProps, CniProps } from './yandex/cni';
export type { MachineProps } from './yandex/machine';
export type { SecurityGroupRule, YandexPrerequisites } from './yandex/prerequisites';
export type { WorkerPool } from './yandex/worker-pool';
export { ClusterAccess, type ClusterAccessProps } from './rbac/cluster-access';
export type { GrantProps, RoleLike } from './rbac/grant';
export { Principal, type SubjectLike } from './rbac/principal';
export {
  TkeAuthController,
  type ExistingTkeAuthController,
  type TkeAuthControllerProps,
} from './rbac/tke-auth-controller';
export { TkeIdentities, type TkeIdentitiesOptions } from './rbac/tke-identities';
export { explain } from './inspect/explain-entry';
export type { ExplainedValue, Explanation } from './inspect/explain-types';
