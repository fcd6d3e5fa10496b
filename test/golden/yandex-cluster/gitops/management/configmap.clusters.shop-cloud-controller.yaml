---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-cloud-controller
  namespace: clusters
  annotations:
    argocd.argoproj.io/sync-wave: "1"
    argocd.argoproj.io/sync-options: "Prune=false,Delete=false"
    argocd.argoproj.io/compare-options: IgnoreExtraneous
data:
  manifests.yaml: |
    ---
    apiVersion: v1
    kind: ServiceAccount
    metadata:
      name: cloud-controller-manager
      namespace: kube-system
    automountServiceAccountToken: false
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRole
    metadata:
      name: system:cloud-controller-manager
    rules:
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - events
        verbs:
          - create
          - patch
          - update
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - nodes
        verbs:
          - get
          - list
          - watch
          - patch
          - update
          - delete
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - nodes/status
        verbs:
          - patch
          - update
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - services
        verbs:
          - get
          - list
          - watch
          - patch
          - update
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - services/status
        verbs:
          - patch
          - update
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - serviceaccounts
        verbs:
          - create
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - persistentvolumes
        verbs:
          - get
          - list
          - watch
          - update
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - endpoints
        verbs:
          - get
          - list
          - watch
          - create
          - update
      - apiGroups:
          - ""
        resourceNames: []
        resources:
          - configmaps
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - coordination.k8s.io
        resourceNames: []
        resources:
          - leases
        verbs:
          - get
          - list
          - watch
          - create
          - update
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: ClusterRoleBinding
    metadata:
      name: system:cloud-controller-manager
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: ClusterRole
      name: system:cloud-controller-manager
    subjects:
      - apiGroup: ""
        kind: ServiceAccount
        name: cloud-controller-manager
        namespace: kube-system
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata:
      name: yandex-cloud-controller-manager:authentication-reader
      namespace: kube-system
    roleRef:
      apiGroup: rbac.authorization.k8s.io
      kind: Role
      name: extension-apiserver-authentication-reader
    subjects:
      - apiGroup: ""
        kind: ServiceAccount
        name: cloud-controller-manager
        namespace: kube-system
    ---
    apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      labels:
        k8s-app: yandex-cloud-controller-manager
      name: yandex-cloud-controller-manager
      namespace: kube-system
    spec:
      minReadySeconds: 0
      selector:
        matchLabels:
          k8s-app: yandex-cloud-controller-manager
      template:
        metadata:
          labels:
            k8s-app: yandex-cloud-controller-manager
        spec:
          automountServiceAccountToken: true
          containers:
            - command:
                - /bin/yandex-cloud-controller-manager
                - "--cloud-provider=yandex"
              env:
                - name: YANDEX_CLOUD_SERVICE_ACCOUNT_JSON
                  valueFrom:
                    secretKeyRef:
                      key: service-account-json
                      name: yandex-cloud
                - name: YANDEX_CLUSTER_NAME
                  value: shop
                - name: YANDEX_CLOUD_FOLDER_ID
                  value: b1gexample
                - name: YANDEX_CLOUD_DEFAULT_LB_TARGET_GROUP_NETWORK_ID
                  value: enpexample
              image: registry.deckhouse.io/yandex-cloud-controller-manager/yandex-cloud-controller-manager:v0.33.2
              imagePullPolicy: IfNotPresent
              name: yandex-cloud-controller-manager
              resources:
                requests:
                  cpu: "100m"
                  memory: "50Mi"
              securityContext:
                allowPrivilegeEscalation: false
                privileged: false
                readOnlyRootFilesystem: true
                runAsGroup: 65534
                runAsNonRoot: true
                runAsUser: 65534
              args:
                - "--configure-cloud-routes=false"
          dnsPolicy: Default
          hostNetwork: true
          nodeSelector:
            node-role.kubernetes.io/control-plane: ""
          priorityClassName: system-cluster-critical
          restartPolicy: Always
          securityContext:
            fsGroupChangePolicy: Always
            runAsGroup: 65534
            runAsNonRoot: true
            runAsUser: 65534
          serviceAccountName: cloud-controller-manager
          setHostnameAsFQDN: false
          terminationGracePeriodSeconds: 30
          tolerations:
            - key: node.cloudprovider.kubernetes.io/uninitialized
              operator: Exists
            - key: node.kubernetes.io/not-ready
              operator: Exists
            - key: node-role.kubernetes.io/control-plane
              operator: Exists
            - key: CriticalAddonsOnly
              operator: Exists
