---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: prometheus
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
  annotations:
    argocd.argoproj.io/sync-wave: "1"
spec:
  project: default
  source:
    repoURL: https://prometheus-community.github.io/helm-charts
    chart: kube-prometheus-stack
    targetRevision: "55.6.0"
    helm:
      releaseName: prometheus
      values: |
        prometheus:
          prometheusSpec:
            externalLabels:
              cluster: prod
            serviceMonitorSelectorNilUsesHelmValues: false
            retention: "30d"
            resources:
              requests:
                memory: "2Gi"
        additionalPrometheusRulesMap:
          cilium:
            groups:
              - name: cilium
                rules:
                  - alert: CiliumNodesUnreachable
                    expr: "cilium_unreachable_nodes > 0"
                    for: "15m"
                    annotations:
                      summary: "{{ $labels.pod }} cannot reach {{ $value }} nodes"
        prometheusOperator:
          admissionWebhooks:
            certManager:
              enabled: true
  destination:
    server: https://kubernetes.default.svc
    namespace: monitoring
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - ServerSideApply=true
    retry:
      limit: 5
      backoff:
        duration: "5s"
        factor: 2
        maxDuration: "1m"
