---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: cilium.default
  labels:
    addons.in-cloud.io/addon: cilium
    addons.in-cloud.io/values: default
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  values: |
    cluster:
      name: {{ .Variables.cluster | toJson }}
    ipam:
      mode: kubernetes
