---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonPhase
metadata:
  name: cilium
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  rules:
    - name: metrics
      criteria:
        - source:
            apiVersion: addons.in-cloud.io/v1alpha1
            kind: Addon
            name: prometheus
          jsonPath: "$.status.conditions[?(@.type=='Ready')].status"
          operator: Equal
          value: "True"
      selector:
        name: metrics
        priority: 50
        matchLabels:
          addons.in-cloud.io/addon: cilium
          addons.in-cloud.io/values: metrics
