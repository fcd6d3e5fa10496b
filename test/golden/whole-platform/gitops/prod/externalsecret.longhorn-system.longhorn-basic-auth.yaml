---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: longhorn-basic-auth
  namespace: longhorn-system
  annotations:
    argocd.argoproj.io/sync-wave: "5"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  refreshInterval: "1h"
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: longhorn-basic-auth
    template:
      engineVersion: v2
      type: Opaque
      data:
        users: "{{ .longhorn_basic_auth_0 }}"
  data:
    - secretKey: longhorn_basic_auth_0
      remoteRef:
        key: longhorn_basic_auth
