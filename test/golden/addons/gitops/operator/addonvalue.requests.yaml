---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: requests
  labels:
    addons.in-cloud.io/layer: requests
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  values: |
    resources:
      requests:
        cpu: "100m"
        memory: "256Mi"
