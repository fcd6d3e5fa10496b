// Values with which Cilium installs on Talos, and then leaves the cluster without a network.
import type { ChartValues, Problem } from '../../extend';
import { compact } from '../../values/collections';
import { getPath, type TreeMap } from '../../values/json';
import { leavesOf } from '../value-lookup';

export function replacesKubeProxy({ kubeProxyReplacement }: TreeMap): boolean {
  return String(kubeProxyReplacement) === 'true';
}

export function ciliumValueProblems({ merged, possible }: ChartValues): Problem[] {
  return possible.flatMap((values) =>
    compact<Problem>([
      'cilium' in values && {
        check: 'chart-key',
        message: 'its values are nested under "cilium", where the chart does not look.',
        fix: 'Move them up one level.',
      },
      ['strict', 'partial', 'probe', 'disabled'].includes(String(values.kubeProxyReplacement)) && {
        check: 'service-value',
        message: `kubeProxyReplacement is "${String(values.kubeProxyReplacement)}", and Cilium takes only true or false.`,
        fix: 'Remove it, and set `replaceKubeProxy`.',
      },
      replacesKubeProxy(values) !== replacesKubeProxy(merged) && {
        message: 'a conditional layer changes kubeProxyReplacement, which the Talos machine patch cannot follow.',
        fix: 'Set `replaceKubeProxy`.',
      },
      replacesKubeProxy(values) &&
        !values.k8sServiceHost &&
        !getPath(values, 'k8s', 'apiServerURLs') &&
        !getPath(values, 'k8sServiceHostRef', 'name') && {
          check: 'service-value',
          message: 'it replaces kube-proxy and has no k8sServiceHost, so it could not reach the API server.',
          fix: 'Set `replaceKubeProxy`, which gives it that of KubePrism.',
        },
      leavesOf(getPath(values, 'securityContext', 'capabilities')).includes('SYS_MODULE') && {
        check: 'service-value',
        message: 'securityContext.capabilities has SYS_MODULE, which Talos denies, so the agent would not start.',
        fix: 'Take it out of the list.',
      },
      getPath(values, 'bpf', 'masquerade') === true &&
        getPath(values, 'bpf', 'hostLegacyRouting') !== true && {
          check: 'service-value',
          severity: 'warning',
          message: "with bpf.masquerade, CoreDNS cannot reach the DNS cache that Talos's `forwardKubeDNSToHost` names.",
          fix: 'Set bpf.hostLegacyRouting, or switch that setting of Talos off.',
        },
    ]),
  );
}
