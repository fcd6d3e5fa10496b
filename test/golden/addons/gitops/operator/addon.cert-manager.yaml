---
apiVersion: addons.in-cloud.io/v1alpha1
kind: Addon
metadata:
  name: cert-manager
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  chart: cert-manager
  repoURL: https://charts.jetstack.io
  version: v1.16.2
  targetCluster: in-cluster
  targetNamespace: cert-manager
  releaseName: cert-manager
  backend:
    type: argocd
    namespace: argocd
    project: default
    syncPolicy:
      automated:
        prune: true
        selfHeal: true
      syncOptions:
        - CreateNamespace=true
        - ServerSideApply=true
    finalizer: true
  valuesSelectors:
    - name: default
      priority: 0
      matchLabels:
        addons.in-cloud.io/addon: cert-manager
        addons.in-cloud.io/values: default
    - name: requests
      priority: 10
      matchLabels:
        addons.in-cloud.io/layer: requests
  initDependencies:
    - name: cilium
      criteria:
        - jsonPath: "$.status.conditions[?(@.type=='Ready')].status"
          operator: Equal
          value: "True"
