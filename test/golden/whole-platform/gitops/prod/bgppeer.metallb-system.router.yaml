---
apiVersion: metallb.io/v1beta2
kind: BGPPeer
metadata:
  name: router
  namespace: metallb-system
  annotations:
    argocd.argoproj.io/sync-wave: "3"
    argocd.argoproj.io/sync-options: SkipDryRunOnMissingResource=true
spec:
  peerAddress: "192.0.2.1"
  peerASN: 64512
  myASN: 64513
  passwordSecret:
    name: router-bgp-password
    namespace: metallb-system
