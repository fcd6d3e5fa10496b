---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: prometheus-redirect
  namespace: monitoring
  annotations:
    traefik.ingress.kubernetes.io/router.entrypoints: web
    traefik.ingress.kubernetes.io/router.middlewares: "monitoring-prometheus-redirect@kubernetescrd,monitoring-prometheus-auth@kubernetescrd"
    argocd.argoproj.io/sync-wave: "5"
spec:
  ingressClassName: traefik
  rules:
    - host: prometheus.example.lan
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: prometheus-operated
                port:
                  number: 9090
