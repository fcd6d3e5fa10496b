---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: router-bgp-password
  namespace: metallb-system
  annotations:
    argocd.argoproj.io/sync-wave: "3"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  refreshInterval: "1h"
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: router-bgp-password
    template:
      engineVersion: v2
      type: kubernetes.io/basic-auth
      data:
        password: "{{ .bgp_password_0 }}"
  data:
    - secretKey: bgp_password_0
      remoteRef:
        key: bgp_password
