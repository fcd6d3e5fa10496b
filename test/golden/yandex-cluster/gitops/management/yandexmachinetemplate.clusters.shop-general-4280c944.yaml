---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: YandexMachineTemplate
metadata:
  name: shop-general-4280c944
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  template:
    spec:
      zoneID: ru-central1-a
      platformID: standard-v3
      resources:
        cores: 8
        memory: "32Gi"
      bootDisk:
        typeID: network-ssd
        size: "100Gi"
        imageID: fd8example
      networkInterfaces:
        - subnetID: e9bexample
