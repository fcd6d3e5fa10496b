---
apiVersion: addons.cluster.x-k8s.io/v1beta1
kind: ClusterResourceSet
metadata:
  name: shop-cloud-controller
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "2"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  strategy: Reconcile
  clusterSelector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: shop
  resources:
    - kind: Secret
      name: shop-cloud-controller-key
    - kind: ConfigMap
      name: shop-cloud-controller
