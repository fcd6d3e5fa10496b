---
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
kind: YandexMachineTemplate
metadata:
  name: shop-batch-a19ef176
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  template:
    spec:
      zoneID: ru-central1-b
      platformID: standard-v3
      resources:
        cores: 16
        memory: "64Gi"
      bootDisk:
        typeID: network-ssd-nonreplicated
        size: "186Gi"
        imageID: fd8example
      networkInterfaces:
        - subnetID: e2lexample
