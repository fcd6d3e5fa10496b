---
apiVersion: controlplane.cluster.x-k8s.io/v1beta1
kind: KubeadmControlPlane
metadata:
  name: shop-control-plane
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "2"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  replicas: 3
  version: v1.31.4
  machineTemplate:
    infrastructureRef:
      apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
      kind: YandexMachineTemplate
      name: shop-control-plane-f7111583
  kubeadmConfigSpec:
    clusterConfiguration:
      apiServer:
        certSANs:
          - shop.example.com
    initConfiguration:
      localAPIEndpoint:
        bindPort: 8443
      nodeRegistration:
        name: "{{ v1.local_hostname }}"
        kubeletExtraArgs:
          cloud-provider: external
    joinConfiguration:
      controlPlane:
        localAPIEndpoint:
          bindPort: 8443
      nodeRegistration:
        name: "{{ v1.local_hostname }}"
        kubeletExtraArgs:
          cloud-provider: external
    preKubeadmCommands:
      - "hostname \"{{ v1.local_hostname }}\""
      - "echo \"::1         ipv6-localhost ipv6-loopback\" >/etc/hosts"
      - "echo \"127.0.0.1   localhost\" >>/etc/hosts"
      - "echo \"127.0.0.1   {{ v1.local_hostname }}\" >>/etc/hosts"
      - "echo \"{{ v1.local_hostname }}\" >/etc/hostname"
