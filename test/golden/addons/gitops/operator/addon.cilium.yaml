---
apiVersion: addons.in-cloud.io/v1alpha1
kind: Addon
metadata:
  name: cilium
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  chart: cilium
  repoURL: https://helm.cilium.io
  version: "1.16.5"
  targetCluster: in-cluster
  targetNamespace: kube-system
  releaseName: cilium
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
        addons.in-cloud.io/addon: cilium
        addons.in-cloud.io/values: default
    - name: requests
      priority: 10
      matchLabels:
        addons.in-cloud.io/layer: requests
