---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: longhorn
  namespace: argocd
  annotations:
    argocd.argoproj.io/sync-wave: "3"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
spec:
  project: default
  source:
    repoURL: https://charts.longhorn.io
    chart: longhorn
    targetRevision: "1.12.1"
    helm:
      releaseName: longhorn
      values: |
        defaultSettings:
          defaultDataPath: /var/mnt/longhorn
          deletingConfirmationFlag: false
        preUpgradeChecker:
          jobEnabled: false
        extraObjects:
          - apiVersion: v1
            kind: List
            metadata:
              name: longhorn-uninstall
              annotations:
                helm.sh/hook: test
            items:
              - apiVersion: batch/v1
                kind: Job
                metadata:
                  name: longhorn-uninstall
                  namespace: longhorn-system
                  annotations:
                    argocd.argoproj.io/hook: Skip
                    helm.sh/hook: test
        defaultBackupStore:
          backupTarget: s3://backups@us-east-1/
          backupTargetCredentialSecret: longhorn-backup
  destination:
    server: https://kubernetes.default.svc
    namespace: longhorn-system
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
