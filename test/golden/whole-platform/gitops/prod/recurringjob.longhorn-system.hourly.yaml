---
apiVersion: longhorn.io/v1beta2
kind: RecurringJob
metadata:
  name: hourly
  namespace: longhorn-system
  annotations:
    argocd.argoproj.io/sync-wave: "4"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  name: hourly
  task: snapshot
  cron: "0 * * * *"
  retain: 24
  concurrency: 1
  groups:
    - default
