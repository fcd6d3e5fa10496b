---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: longhorn-backup
  namespace: longhorn-system
  annotations:
    argocd.argoproj.io/sync-wave: "3"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  refreshInterval: "1h"
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: longhorn-backup
    template:
      engineVersion: v2
      type: Opaque
      data:
        AWS_ACCESS_KEY_ID: "{{ .backup_key_id_0 }}"
        AWS_SECRET_ACCESS_KEY: "{{ .backup_secret_key_1 }}"
  data:
    - secretKey: backup_key_id_0
      remoteRef:
        key: backup_key_id
    - secretKey: backup_secret_key_1
      remoteRef:
        key: backup_secret_key
