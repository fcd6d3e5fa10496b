---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: prod-us.rolebinding.developers-view-5a006afc
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    keelson/no-dependents: "true"
spec:
  project: default
  source:
    repoURL: https://git.example.com/fleet.git
    path: clusters/prod-us.remote/prod-us/rolebinding-developers-view-5a006afc
    targetRevision: main
  destination:
    name: prod-us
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
