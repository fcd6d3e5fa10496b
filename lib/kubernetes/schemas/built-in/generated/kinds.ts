// Generated, do not edit. Run `npm run schemas` to regenerate. ../notation.ts describes the notation.

export const FIRST_MINOR = 28;
export const LAST_MINOR = 34;

export const KINDS: Readonly<Record<string, string>> = {
  'admissionregistration.k8s.io/v1': `
    MutatingWebhookConfiguration:admissionregistration.MutatingWebhookConfiguration
    ValidatingAdmissionPolicy:admissionregistration.ValidatingAdmissionPolicy@30-
    ValidatingAdmissionPolicyBinding:admissionregistration.ValidatingAdmissionPolicyBinding@30-
    ValidatingWebhookConfiguration:admissionregistration.ValidatingWebhookConfiguration`,
  'admissionregistration.k8s.io/v1alpha1': `
    MutatingAdmissionPolicy:admissionregistration.v1alpha1.MutatingAdmissionPolicy@32-
    MutatingAdmissionPolicyBinding:admissionregistration.v1alpha1.MutatingAdmissionPolicyBinding@32-
    ValidatingAdmissionPolicy:admissionregistration.v1alpha1.ValidatingAdmissionPolicy@-31
    ValidatingAdmissionPolicyBinding:admissionregistration.v1alpha1.ValidatingAdmissionPolicyBinding@-31`,
  'admissionregistration.k8s.io/v1beta1': `
    MutatingAdmissionPolicy:admissionregistration.v1beta1.MutatingAdmissionPolicy@34-
    MutatingAdmissionPolicyBinding:admissionregistration.v1beta1.MutatingAdmissionPolicyBinding@34-
    ValidatingAdmissionPolicy:admissionregistration.v1beta1.ValidatingAdmissionPolicy@-33
    ValidatingAdmissionPolicyBinding:admissionregistration.v1beta1.ValidatingAdmissionPolicyBinding@-33`,
  'apiextensions.k8s.io/v1': `
    CustomResourceDefinition:apiextensions.CustomResourceDefinition`,
  'apiregistration.k8s.io/v1': `
    APIService:apiregistration.APIService`,
  'apps/v1': `
    ControllerRevision:apps.ControllerRevision DaemonSet:apps.DaemonSet Deployment:apps.Deployment
    ReplicaSet:apps.ReplicaSet StatefulSet:apps.StatefulSet`,
  'authentication.k8s.io/v1': `
    SelfSubjectReview:authentication.SelfSubjectReview TokenReview:authentication.TokenReview`,
  'authentication.k8s.io/v1alpha1': `
    SelfSubjectReview:authentication.v1alpha1.SelfSubjectReview@-31`,
  'authentication.k8s.io/v1beta1': `
    SelfSubjectReview:authentication.v1beta1.SelfSubjectReview@-32`,
  'authorization.k8s.io/v1': `
    LocalSubjectAccessReview:authorization.LocalSubjectAccessReview
    SelfSubjectAccessReview:authorization.SelfSubjectAccessReview
    SelfSubjectRulesReview:authorization.SelfSubjectRulesReview SubjectAccessReview:authorization.SubjectAccessReview`,
  'autoscaling/v1': `
    HorizontalPodAutoscaler:autoscaling.HorizontalPodAutoscaler`,
  'autoscaling/v2': `
    HorizontalPodAutoscaler:autoscaling.v2.HorizontalPodAutoscaler`,
  'batch/v1': `
    CronJob:batch.CronJob Job:batch.Job`,
  'certificates.k8s.io/v1': `
    CertificateSigningRequest:certificates.CertificateSigningRequest`,
  'certificates.k8s.io/v1alpha1': `
    ClusterTrustBundle:certificates.v1alpha1.ClusterTrustBundle
    PodCertificateRequest:certificates.v1alpha1.PodCertificateRequest@34-`,
  'certificates.k8s.io/v1beta1': `
    ClusterTrustBundle:certificates.v1beta1.ClusterTrustBundle@33-`,
  'coordination.k8s.io/v1': `
    Lease:coordination.Lease`,
  'coordination.k8s.io/v1alpha1': `
    LeaseCandidate:coordination.v1alpha1.LeaseCandidate@31-31`,
  'coordination.k8s.io/v1alpha2': `
    LeaseCandidate:coordination.v1alpha2.LeaseCandidate@32-`,
  'coordination.k8s.io/v1beta1': `
    LeaseCandidate:coordination.v1beta1.LeaseCandidate@33-`,
  'discovery.k8s.io/v1': `
    EndpointSlice:discovery.EndpointSlice`,
  'events.k8s.io/v1': `
    Event:events.Event`,
  'flowcontrol.apiserver.k8s.io/v1': `
    FlowSchema:flowcontrol.FlowSchema@29- PriorityLevelConfiguration:flowcontrol.PriorityLevelConfiguration@29-`,
  'flowcontrol.apiserver.k8s.io/v1beta3': `
    FlowSchema:flowcontrol.v1beta3.FlowSchema@-31
    PriorityLevelConfiguration:flowcontrol.v1beta3.PriorityLevelConfiguration@-31`,
  'internal.apiserver.k8s.io/v1alpha1': `
    StorageVersion:apiserverinternal.v1alpha1.StorageVersion`,
  'networking.k8s.io/v1': `
    IPAddress:networking.IPAddress@33- Ingress:networking.Ingress IngressClass:networking.IngressClass
    NetworkPolicy:networking.NetworkPolicy ServiceCIDR:networking.ServiceCIDR@33-`,
  'networking.k8s.io/v1alpha1': `
    IPAddress:networking.v1alpha1.IPAddress@-30 ServiceCIDR:networking.v1alpha1.ServiceCIDR@29-30`,
  'networking.k8s.io/v1beta1': `
    IPAddress:networking.v1beta1.IPAddress@31- ServiceCIDR:networking.v1beta1.ServiceCIDR@31-`,
  'node.k8s.io/v1': `
    RuntimeClass:node.RuntimeClass`,
  'policy/v1': `
    PodDisruptionBudget:policy.PodDisruptionBudget`,
  'rbac.authorization.k8s.io/v1': `
    ClusterRole:rbac.ClusterRole ClusterRoleBinding:rbac.ClusterRoleBinding Role:rbac.Role
    RoleBinding:rbac.RoleBinding`,
  'resource.k8s.io/v1': `
    DeviceClass:resource.DeviceClass@34- ResourceClaim:resource.ResourceClaim@34-
    ResourceClaimTemplate:resource.ResourceClaimTemplate@34- ResourceSlice:resource.ResourceSlice@34-`,
  'resource.k8s.io/v1alpha2': `
    PodSchedulingContext:resource.v1alpha2.PodSchedulingContext@-30 ResourceClaim:resource.v1alpha2.ResourceClaim@-30
    ResourceClaimParameters:resource.v1alpha2.ResourceClaimParameters@30-30
    ResourceClaimTemplate:resource.v1alpha2.ResourceClaimTemplate@-30
    ResourceClass:resource.v1alpha2.ResourceClass@-30
    ResourceClassParameters:resource.v1alpha2.ResourceClassParameters@30-30
    ResourceSlice:resource.v1alpha2.ResourceSlice@30-30`,
  'resource.k8s.io/v1alpha3': `
    DeviceClass:resource.v1alpha3.DeviceClass@31-33 DeviceTaintRule:resource.v1alpha3.DeviceTaintRule@33-
    PodSchedulingContext:resource.v1alpha3.PodSchedulingContext@31-31
    ResourceClaim:resource.v1alpha3.ResourceClaim@31-33
    ResourceClaimTemplate:resource.v1alpha3.ResourceClaimTemplate@31-33
    ResourceSlice:resource.v1alpha3.ResourceSlice@31-33`,
  'resource.k8s.io/v1beta1': `
    DeviceClass:resource.v1beta1.DeviceClass@32- ResourceClaim:resource.v1beta1.ResourceClaim@32-
    ResourceClaimTemplate:resource.v1beta1.ResourceClaimTemplate@32- ResourceSlice:resource.v1beta1.ResourceSlice@32-`,
  'resource.k8s.io/v1beta2': `
    DeviceClass:resource.v1beta2.DeviceClass@33- ResourceClaim:resource.v1beta2.ResourceClaim@33-
    ResourceClaimTemplate:resource.v1beta2.ResourceClaimTemplate@33- ResourceSlice:resource.v1beta2.ResourceSlice@33-`,
  'scheduling.k8s.io/v1': `
    PriorityClass:scheduling.PriorityClass`,
  'storage.k8s.io/v1': `
    CSIDriver:storage.CSIDriver CSINode:storage.CSINode CSIStorageCapacity:storage.CSIStorageCapacity
    StorageClass:storage.StorageClass VolumeAttachment:storage.VolumeAttachment
    VolumeAttributesClass:storage.VolumeAttributesClass@34-`,
  'storage.k8s.io/v1alpha1': `
    VolumeAttributesClass:storage.v1alpha1.VolumeAttributesClass@29-`,
  'storage.k8s.io/v1beta1': `
    VolumeAttributesClass:storage.v1beta1.VolumeAttributesClass@31-`,
  'storagemigration.k8s.io/v1alpha1': `
    StorageVersionMigration:storagemigration.v1alpha1.StorageVersionMigration@30-`,
  'v1': `
    Binding:Binding ConfigMap:ConfigMap Endpoints:Endpoints Event:Event LimitRange:LimitRange Namespace:Namespace
    Node:Node PersistentVolume:PersistentVolume PersistentVolumeClaim:PersistentVolumeClaim Pod:Pod
    PodTemplate:PodTemplate ReplicationController:ReplicationController ResourceQuota:ResourceQuota Secret:Secret
    Service:Service ServiceAccount:ServiceAccount`,
};
