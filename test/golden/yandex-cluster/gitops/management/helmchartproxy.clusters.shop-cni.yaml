---
apiVersion: addons.cluster.x-k8s.io/v1alpha1
kind: HelmChartProxy
metadata:
  name: shop-cni
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "2"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  chartName: cilium
  version: "1.18.2"
  namespace: kube-system
  repoURL: https://helm.cilium.io
  releaseName: cilium
  clusterSelector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: shop
  options:
    install:
      createNamespace: true
  valuesTemplate: |
    routingMode: tunnel
    tunnelProtocol: vxlan
    ipam:
      mode: cluster-pool
      operator:
        clusterPoolIPv4PodCIDRList:
          - "172.25.0.0/16"
    operator:
      tolerations:
        - key: node-role.kubernetes.io/control-plane
          operator: Exists
        - key: node.cloudprovider.kubernetes.io/uninitialized
          operator: Exists
        - key: node.kubernetes.io/not-ready
          operator: Exists
        - key: node.kubernetes.io/network-unavailable
          operator: Exists
        - key: node.cilium.io/agent-not-ready
          operator: Exists
    hubble:
      relay:
        enabled: true
