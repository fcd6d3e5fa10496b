---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonPhase
metadata:
  name: prometheus
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  rules:
    - name: cilium-alerts
      criteria:
        - source:
            apiVersion: addons.in-cloud.io/v1alpha1
            kind: Addon
            name: cilium
          jsonPath: "$.status.phaseValuesSelector[?(@.name=='metrics')]"
          operator: Exists
      selector:
        name: cilium-alerts
        priority: 50
        matchLabels:
          addons.in-cloud.io/addon: prometheus
          addons.in-cloud.io/values: cilium-alerts
    - name: certificates
      criteria:
        - source:
            apiVersion: addons.in-cloud.io/v1alpha1
            kind: Addon
            name: cert-manager
          jsonPath: "$.status.deployed"
          operator: Equal
          value: true
      selector:
        name: certificates
        priority: 50
        matchLabels:
          addons.in-cloud.io/addon: prometheus
          addons.in-cloud.io/values: certificates
