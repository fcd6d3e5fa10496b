---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: prometheus.default
  labels:
    addons.in-cloud.io/addon: prometheus
    addons.in-cloud.io/values: default
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  values: |
    prometheus:
      prometheusSpec:
        externalLabels:
          cluster: {{ .Variables.cluster | toJson }}
        serviceMonitorSelectorNilUsesHelmValues: false
