export { Addon, type AddonProps } from './core/constructs/addon';
export type { LayerProps } from './core/constructs/layer';
export type { ContentProps, PartialValues } from './core/constructs/layer-content';
export type { Delivery, Metadata, Values } from './core/model/release';
export type { CheckName } from './core/validation/checks';
export { SynthesisError, type Finding } from './core/validation/findings';
export { ManagedSecret, type ManagedSecretProps } from './core/constructs/managed-secret';
export { dependsOn, skipChecks } from './core/constructs/component';
export type { SyncPolicy, SyncRetry } from './operator/types';
export type { ObjectRef } from './conditions/types';
export { Condition, type AddonLike, type ConditionOptions } from './core/constructs/condition';
export type { AddonRef } from './core/model/conditions';
export { ValueLayer, type ValueLayerProps } from './core/constructs/value-layer';
export { ValueRef } from './core/tokens/value-ref';
export { SecretRef } from './core/tokens/secret-ref';
export type { Target } from './core/constructs/target';
export type { TargetProps } from './core/model/target';
export { Longhorn, type DashboardProps, type ExistingLonghorn, type LonghornProps } from './platform/longhorn/longhorn';
export {
  MetalLb,
  type ExistingMetalLb,
  type MetalLbProps,
  type MetalLbValues,
  type PoolProps,
} from './platform/metallb/metallb';
export type { Reservation } from './platform/metallb/reservation';
export type { RouteProps } from './platform/traefik/route';
export { Traefik, type TraefikProps, type TraefikValues } from './platform/traefik/traefik';
export { YandexProviderCredentials, type YandexProviderCredentialsProps } from './yandex/provider/credentials';
export { YandexCluster } from './yandex/cluster/cluster';
export type {
  ClusterctlOptions,
  ControlPlaneProps,
  KubeadmProps,
  WorkerPoolProps,
  YandexClusterProps,
} from './yandex/cluster/cluster-props';
export type { Cni } from './yandex/addons/cni';
export type { MachineProps } from './yandex/cluster/machine';
export type { YandexPrerequisites } from './yandex/cluster/prerequisites';
export type { WorkerPool } from './yandex/cluster/worker-pool';
export { ClusterAccess, type ClusterAccessProps } from './rbac/cluster-access';
export type { GrantProps } from './rbac/grant';
export { Principal } from './rbac/principal';
export {
  TkeAuthController,
  type ExistingTkeAuthController,
  type TkeAuthControllerProps,
} from './rbac/tke/auth-controller';
export { TkeIdentities, type TkeIdentitiesOptions } from './rbac/tke/identities';
export { explain } from './inspect/explain/entry';
export type { ExplainedValue, Explanation } from './inspect/explain/types';
