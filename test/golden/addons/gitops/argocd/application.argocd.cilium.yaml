---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: cilium
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
  annotations:
    argocd.argoproj.io/sync-wave: "0"
spec:
  project: default
  source:
    repoURL: https://helm.cilium.io
    chart: cilium
    targetRevision: "1.16.5"
    helm:
      releaseName: cilium
      values: |
        cluster:
          name: prod
        ipam:
          mode: kubernetes
        resources:
          requests:
            cpu: "100m"
            memory: "256Mi"
        prometheus:
          enabled: true
          serviceMonitor:
            enabled: true
            trustCRDsExist: true
  destination:
    server: https://kubernetes.default.svc
    namespace: kube-system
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
