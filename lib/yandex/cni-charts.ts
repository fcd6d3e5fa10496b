import type { TreeMap } from '../values/json';

export type CniType = 'cilium' | 'calico';

interface CniChart {
  readonly chartName: string;
  readonly repoUrl: string;
  readonly version: string;
  readonly namespace: string;
  values(podCidr: string): TreeMap;
}

// Both use VXLAN: a Yandex VPC drops packets from addresses that it did not hand out, and has no BGP to learn them by.
export const CNI_CHARTS: Readonly<Record<CniType, CniChart>> = {
  cilium: {
    chartName: 'cilium',
    repoUrl: 'https://helm.cilium.io',
    version: '1.18.2',
    namespace: 'kube-system',
    values: (podCidr) => ({
      routingMode: 'tunnel',
      tunnelProtocol: 'vxlan',
      ipam: { mode: 'cluster-pool', operator: { clusterPoolIPv4PodCIDRList: [podCidr] } },
      // The operator hands out pod ranges, so it must run on a node that is not ready yet, whatever its taints.
      operator: { tolerations: [{ operator: 'Exists' }] },
    }),
  },
  calico: {
    chartName: 'tigera-operator',
    repoUrl: 'https://docs.tigera.io/calico/charts',
    version: 'v3.30.4',
    namespace: 'tigera-operator',
    values: (podCidr) => ({
      installation: {
        cni: { type: 'Calico' },
        calicoNetwork: {
          bgp: 'Disabled',
          ipPools: [{ cidr: podCidr, encapsulation: 'VXLAN', natOutgoing: 'Enabled' }],
        },
      },
    }),
  },
};
