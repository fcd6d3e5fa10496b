---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineHealthCheck
metadata:
  name: shop-general
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "2"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  clusterName: shop
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: shop
      cluster.x-k8s.io/deployment-name: shop-general
  maxUnhealthy: "50%"
  nodeStartupTimeout: "10m0s"
  unhealthyConditions:
    - type: Ready
      status: Unknown
      timeout: "5m0s"
    - type: Ready
      status: "False"
      timeout: "5m0s"
