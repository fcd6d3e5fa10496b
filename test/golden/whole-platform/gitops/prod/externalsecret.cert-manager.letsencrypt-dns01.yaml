---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: letsencrypt-dns01
  namespace: cert-manager
  annotations:
    argocd.argoproj.io/sync-wave: "3"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  refreshInterval: "1h"
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: letsencrypt-dns01
    template:
      engineVersion: v2
      type: Opaque
      data:
        cloudflare_token: "{{ .cloudflare_token_0 }}"
  data:
    - secretKey: cloudflare_token_0
      remoteRef:
        key: cloudflare_token
