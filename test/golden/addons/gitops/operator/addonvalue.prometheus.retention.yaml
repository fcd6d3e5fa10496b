---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: prometheus.retention
  labels:
    addons.in-cloud.io/addon: prometheus
    addons.in-cloud.io/values: retention
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  values: |
    prometheus:
      prometheusSpec:
        retention: "30d"
        resources:
          requests:
            memory: "2Gi"
