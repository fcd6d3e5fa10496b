---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata:
  name: shop-batch-5c817eaf
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false,SkipDryRunOnMissingResource=true"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  template:
    spec:
      joinConfiguration:
        nodeRegistration:
          name: "{{ v1.local_hostname }}"
          kubeletExtraArgs:
            cloud-provider: external
            node-labels: example.com/workload=batch
          taints:
            - key: example.com/workload
              value: batch
              effect: NoSchedule
      files:
        - path: /etc/sysctl.d/90-batch.conf
          content: |
            vm.max_map_count = 262144
          permissions: "0644"
      preKubeadmCommands:
        - "hostname \"{{ v1.local_hostname }}\""
        - "echo \"::1         ipv6-localhost ipv6-loopback\" >/etc/hosts"
        - "echo \"127.0.0.1   localhost\" >>/etc/hosts"
        - "echo \"127.0.0.1   {{ v1.local_hostname }}\" >>/etc/hosts"
        - "echo \"{{ v1.local_hostname }}\" >/etc/hostname"
        - "sysctl --system"
