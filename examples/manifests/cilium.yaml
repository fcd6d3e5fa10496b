apiVersion: addons.in-cloud.io/v1alpha1
kind: Addon
metadata:
  name: cilium
spec:
  chart: cilium
  repoURL: https://helm.cilium.io
  version: 1.16.5
  targetCluster: in-cluster
  targetNamespace: kube-system
  backend: { type: argocd, namespace: argocd }
  valuesSelectors:
    - name: default
      priority: 0
      matchLabels: { addons.in-cloud.io/values: cilium-default }
---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: cilium-default
  labels: { addons.in-cloud.io/values: cilium-default }
spec:
  values: |
    ipam:
      mode: kubernetes
    prometheus:
      enabled: false
---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonValue
metadata:
  name: cilium-metrics
  labels: { addons.in-cloud.io/values: cilium-metrics }
spec:
  values: |
    prometheus:
      enabled: true
---
apiVersion: addons.in-cloud.io/v1alpha1
kind: AddonPhase
metadata:
  name: cilium
spec:
  rules:
    - name: metrics
      criteria:
        - source: { apiVersion: addons.in-cloud.io/v1alpha1, kind: Addon, name: prometheus }
          jsonPath: $.status.deployed
          operator: Equal
          value: true
      selector:
        name: metrics
        priority: 50
        matchLabels: { addons.in-cloud.io/values: cilium-metrics }
