---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: YandexCluster
metadata:
  name: shop
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  folderID: b1gexample
  network:
    id: enpexample
  labels:
    team: shop
  loadBalancer:
    type: ALB
    backendPort: 8443
    listener:
      address: "10.128.0.100"
      port: 8443
      subnet:
        id: e9bexample
        zoneID: ru-central1-a
