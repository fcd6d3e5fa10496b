---
apiVersion: traefik.io/v1alpha1
kind: Middleware
metadata:
  name: prometheus-redirect
  namespace: monitoring
  annotations:
    argocd.argoproj.io/sync-wave: "3"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  redirectScheme:
    scheme: https
    permanent: true
