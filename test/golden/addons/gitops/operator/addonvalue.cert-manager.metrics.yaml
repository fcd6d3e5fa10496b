---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: cert-manager.metrics
  labels:
    addons.in-cloud.io/addon: cert-manager
    addons.in-cloud.io/values: metrics
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  values: |
    prometheus:
      servicemonitor:
        enabled: true
