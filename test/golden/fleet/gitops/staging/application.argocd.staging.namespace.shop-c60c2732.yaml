---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: staging.namespace.shop-c60c2732
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
  annotations:
    argocd.argoproj.io/sync-wave: "-1"
spec:
  project: default
  source:
    repoURL: https://git.example.com/fleet.git
    path: clusters/staging.remote/staging/namespace-shop-c60c2732
    targetRevision: main
  destination:
    name: staging
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    retry:
      limit: -1
      backoff:
        duration: "5s"
        factor: 2
        maxDuration: "1m"
      refresh: true
