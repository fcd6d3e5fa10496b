---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: external-dns-token
  namespace: external-dns
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  refreshInterval: "1h"
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: external-dns-token
    template:
      engineVersion: v2
      type: Opaque
      data:
        token: "{{ .cloudflare_token_0 }}"
  data:
    - secretKey: cloudflare_token_0
      remoteRef:
        key: cloudflare_token
