---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: prod-us.traefik
  namespace: argocd
  finalizers:
    - resources-finalizer.argocd.argoproj.io
  annotations:
    argocd.argoproj.io/sync-wave: "2"
spec:
  project: default
  source:
    repoURL: https://traefik.github.io/charts
    chart: traefik
    targetRevision: "41.3.0"
    helm:
      releaseName: traefik
      values: |
        deployment:
          replicas: 3
        topologySpreadConstraints:
          - maxSkew: 1
            topologyKey: kubernetes.io/hostname
            whenUnsatisfiable: ScheduleAnyway
            labelSelector:
              matchLabels:
                app.kubernetes.io/name: traefik
                app.kubernetes.io/instance: traefik-traefik
        service:
          annotations:
            metallb.io/loadBalancerIPs: "203.0.113.10"
          spec:
            type: LoadBalancer
            externalTrafficPolicy: Local
        ingressClass:
          enabled: true
          isDefaultClass: true
          name: traefik
        providers:
          kubernetesIngress:
            enabled: true
          kubernetesCRD:
            enabled: true
        resources:
          requests:
            cpu: "100m"
            memory: "128Mi"
  destination:
    name: prod-us
    namespace: traefik
  syncPolicy:
    automated:
      prune: true
      selfHeal: true
    syncOptions:
      - ServerSideApply=true
    retry:
      limit: 5
      backoff:
        duration: "5s"
        factor: 2
        maxDuration: "1m"
