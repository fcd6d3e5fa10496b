---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: prometheus.certificates
  labels:
    addons.in-cloud.io/addon: prometheus
    addons.in-cloud.io/values: certificates
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  values: |
    prometheusOperator:
      admissionWebhooks:
        certManager:
          enabled: true
