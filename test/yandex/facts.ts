import type { ClusterFacts } from '../../lib/yandex/addons/workload-cluster';

export const FACTS: ClusterFacts = {
  name: 'shop',
  namespace: 'clusters',
  folderId: 'b1gexample',
  networkId: 'enpexample',
  podCidr: '10.64.0.0/16',
  selector: { 'cluster.x-k8s.io/cluster-name': 'shop' },
  keep: true,
  fewestNodes: () => 3,
};
