---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: prometheus.cilium-alerts
  labels:
    addons.in-cloud.io/addon: prometheus
    addons.in-cloud.io/values: cilium-alerts
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  values: |
    additionalPrometheusRulesMap:
      cilium:
        groups:
          - name: cilium
            rules:
              - alert: CiliumNodesUnreachable
                expr: "cilium_unreachable_nodes > 0"
                for: "15m"
                annotations:
                  summary: "{{"{{"}} $labels.pod }} cannot reach {{"{{"}} $value }} nodes"
