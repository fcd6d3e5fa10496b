---
apiVersion: addons.in-cloud.io/v1alpha1
kind: Addon
metadata:
  name: prometheus
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  chart: kube-prometheus-stack
  repoURL: https://prometheus-community.github.io/helm-charts
  version: "55.6.0"
  targetCluster: in-cluster
  targetNamespace: monitoring
  releaseName: prometheus
  backend:
    type: argocd
    namespace: argocd
    project: default
    syncPolicy:
      automated:
        prune: true
        selfHeal: true
      syncOptions:
        - ServerSideApply=true
    finalizer: true
  variables:
    cluster: staging
  valuesSelectors:
    - name: default
      priority: 0
      matchLabels:
        addons.in-cloud.io/addon: prometheus
        addons.in-cloud.io/values: default
    - name: retention
      priority: 50
      matchLabels:
        addons.in-cloud.io/addon: prometheus
        addons.in-cloud.io/values: retention
  initDependencies:
    - name: cilium
      criteria:
        - jsonPath: "$.status.conditions[?(@.type=='Ready')].status"
          operator: Equal
          value: "True"
