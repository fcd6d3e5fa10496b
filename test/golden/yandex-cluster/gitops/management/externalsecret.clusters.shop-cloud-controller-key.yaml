---
apiVersion: external-secrets.io/v1
kind: ExternalSecret
metadata:
  name: shop-cloud-controller-key
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  refreshInterval: "1h"
  secretStoreRef:
    kind: ClusterSecretStore
    name: vault
  target:
    name: shop-cloud-controller-key
    template:
      engineVersion: v2
      type: addons.cluster.x-k8s.io/resource-set
      data:
        secret.yaml: |
          ---
          apiVersion: v1
          kind: Secret
          metadata:
            name: yandex-cloud
            namespace: kube-system
            labels:
              k8s-app: yandex-cloud-controller-manager
          type: Opaque
          data:
            service-account-json: "{{ .yandex_cloud_controller_key_0 | b64enc }}"
  data:
    - secretKey: yandex_cloud_controller_key_0
      remoteRef:
        key: yandex_cloud_controller_key
