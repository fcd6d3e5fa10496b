prometheus:
  prometheusSpec:
    retention: 30d
    resources:
      requests:
        memory: 2Gi
