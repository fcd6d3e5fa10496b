---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: cilium.metrics
  labels:
    addons.in-cloud.io/addon: cilium
    addons.in-cloud.io/values: metrics
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  values: |
    prometheus:
      enabled: true
      serviceMonitor:
        enabled: true
        trustCRDsExist: true
