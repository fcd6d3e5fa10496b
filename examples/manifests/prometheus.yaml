apiVersion: addons.in-cloud.io/v1alpha1
kind: Addon
metadata:
  name: prometheus
spec:
  chart: kube-prometheus-stack
  repoURL: https://prometheus-community.github.io/helm-charts
  version: 55.6.0
  targetCluster: in-cluster
  targetNamespace: monitoring
  backend: { type: argocd, namespace: argocd }
  initDependencies:
    - name: cilium
      criteria:
        - { jsonPath: $.status.deployed, operator: Equal, value: true }
