---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: yc-sa-key
  namespace: capy-system
  annotations:
    argocd.argoproj.io/sync-wave: "0"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  refreshInterval: "1h"
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: yc-sa-key
    template:
      engineVersion: v2
      type: Opaque
      data:
        key: "{{ .yandex_provider_key_0 }}"
  data:
    - secretKey: yandex_provider_key_0
      remoteRef:
        key: yandex_provider_key
