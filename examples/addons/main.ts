// One set of addons under all three targets. Every condition is about an addon in the model, so no state file is needed.
import { App } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, Condition, ValueLayer, ValueRef } from 'keelson';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';

function addons(cluster: Construct, clusterName: string): void {
  const cilium = new Addon(cluster, 'cilium', {
    chart: 'cilium',
    repoUrl: 'https://helm.cilium.io',
    version: '1.16.5',
    namespace: 'kube-system',
    variables: { cluster: clusterName },
    values: { cluster: { name: ValueRef.variable('cluster') }, ipam: { mode: 'kubernetes' } },
  });

  const certManager = new Addon(cluster, 'cert-manager', {
    chart: 'cert-manager',
    repoUrl: 'https://charts.jetstack.io',
    version: 'v1.16.2',
    namespace: 'cert-manager',
    values: { crds: { enabled: true } },
    apiGroups: ['cert-manager.io'],
    dependsOn: [cilium],
  });

  const prometheus = new Addon(cluster, 'prometheus', {
    chart: 'kube-prometheus-stack',
    repoUrl: 'https://prometheus-community.github.io/helm-charts',
    version: '55.6.0',
    namespace: 'monitoring',
    namespaceLabels: { 'pod-security.kubernetes.io/enforce': 'privileged' },
    variables: { cluster: clusterName },
    values: {
      prometheus: {
        prometheusSpec: {
          externalLabels: { cluster: ValueRef.variable('cluster') },
          serviceMonitorSelectorNilUsesHelmValues: false,
        },
      },
    },
    apiGroups: ['monitoring.coreos.com'],
    dependsOn: [cilium],
  });
  prometheus.addLayer('retention', { file: 'examples/addons/prometheus-retention.yaml' });

  // Prometheus needs Cilium's network, and Cilium's ServiceMonitor needs Prometheus's CRD.
  cilium.addLayer('metrics', {
    when: [Condition.addonReady(prometheus)],
    values: { prometheus: { enabled: true, serviceMonitor: { enabled: true, trustCRDsExist: true } } },
  });
  prometheus.addLayer('cilium-alerts', {
    when: [Condition.layerActive(cilium, 'metrics')],
    values: {
      additionalPrometheusRulesMap: {
        cilium: {
          groups: [
            {
              name: 'cilium',
              rules: [
                {
                  alert: 'CiliumNodesUnreachable',
                  expr: 'cilium_unreachable_nodes > 0',
                  for: '15m',
                  // These braces are Prometheus's own, and reach it as they are.
                  annotations: { summary: '{{ $labels.pod }} cannot reach {{ $value }} nodes' },
                },
              ],
            },
          ],
        },
      },
    },
  });

  // Each of these two also has a layer that waits for the other.
  certManager.addLayer('metrics', {
    when: [Condition.addonReady(prometheus)],
    values: { prometheus: { servicemonitor: { enabled: true } } },
  });
  prometheus.addLayer('certificates', {
    when: [Condition.addonDeployed(certManager)],
    values: { prometheusOperator: { admissionWebhooks: { certManager: { enabled: true } } } },
  });

  const requests = new ValueLayer(cluster, 'requests', {
    values: { resources: { requests: { cpu: '100m', memory: '256Mi' } } },
  });
  for (const addon of [cilium, certManager]) addon.addLayer('requests', { priority: 10, layer: requests });
}

const gitops = new GitOpsApp();
addons(new AddonOperatorTarget(gitops, 'operator'), 'staging');
addons(new ArgoCdTarget(gitops, 'argocd'), 'prod');
gitops.synth();

const app = new App();
addons(new ClusterStack(app, 'addons', { kubeconfigPath: '~/.kube/config' }).target, 'lab');
app.synth();
