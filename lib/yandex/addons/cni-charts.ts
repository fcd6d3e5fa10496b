import { CILIUM_CHART } from '../../charts/known-charts';
import type { TreeMap } from '../../values/json';

export type CniType = 'cilium' | 'calico';

interface CniChart {
  readonly chart: string;
  readonly repoUrl: string;
  readonly version: string;
  readonly namespace: string;
  readonly values: (podCidr: string) => TreeMap;
}

// Cilium's operator assigns pod ranges, so it has to start on a new node. It must not tolerate every taint, or it would
// return to a node that Cluster API is draining.
const NEW_NODE_TAINTS = [
  'node-role.kubernetes.io/control-plane',
  'node.cloudprovider.kubernetes.io/uninitialized',
  'node.kubernetes.io/not-ready',
  'node.kubernetes.io/network-unavailable',
  'node.cilium.io/agent-not-ready',
];

// Both use VXLAN: a Yandex VPC drops packets from addresses that it did not hand out, and has no BGP to learn them by.
export const CNI_CHARTS: Readonly<Record<CniType, CniChart>> = {
  cilium: {
    ...CILIUM_CHART,
    version: '1.18.2',
    values: (podCidr) => ({
      routingMode: 'tunnel',
      tunnelProtocol: 'vxlan',
      ipam: { mode: 'cluster-pool', operator: { clusterPoolIPv4PodCIDRList: [podCidr] } },
      operator: { tolerations: NEW_NODE_TAINTS.map((key) => ({ key, operator: 'Exists' })) },
    }),
  },
  calico: {
    chart: 'tigera-operator',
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
