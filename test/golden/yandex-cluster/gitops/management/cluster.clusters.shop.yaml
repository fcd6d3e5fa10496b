---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: shop
  namespace: clusters
  labels:
    cluster.x-k8s.io/cluster-name: shop
  annotations:
    argocd.argoproj.io/sync-wave: "2"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  clusterNetwork:
    pods:
      cidrBlocks:
        - "172.25.0.0/16"
    services:
      cidrBlocks:
        - "172.26.0.0/16"
  infrastructureRef:
    apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
    kind: YandexCluster
    name: shop
  controlPlaneRef:
    apiVersion: controlplane.cluster.x-k8s.io/v1beta1
    kind: KubeadmControlPlane
    name: shop-control-plane
