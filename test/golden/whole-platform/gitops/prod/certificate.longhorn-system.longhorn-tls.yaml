---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: longhorn-tls
  namespace: longhorn-system
  annotations:
    argocd.argoproj.io/sync-wave: "5"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  secretName: longhorn-tls
  dnsNames:
    - longhorn.example.com
  issuerRef:
    kind: ClusterIssuer
    name: letsencrypt
