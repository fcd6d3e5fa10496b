---
cluster:
  network:
    cni:
      name: none
  proxy:
    disabled: true
