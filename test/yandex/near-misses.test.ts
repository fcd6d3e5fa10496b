import type { Construct } from 'constructs';
import { Addon, YandexCluster, type WorkerPoolProps, type YandexClusterProps } from '../../lib';
import { ENV, SHOP } from '../mistakes/yandex';
import { CHART, synth } from '../support';

const shop = (scope: Construct, props?: Partial<YandexClusterProps>): YandexCluster =>
  new YandexCluster(scope, 'shop', { ...SHOP, ...props });

function warnings(build: (scope: Construct) => void): string[] {
  return synth(build, { secretStore: { name: 'vault' } }).warnings;
}

test.each<Partial<YandexClusterProps>>([
  { podCidr: '10.0.0.0/8', serviceCidr: '172.16.0.0/12' },
  { podCidr: '10.0.0.0/24', serviceCidr: '10.1.0.0/28', controlPlane: { replicas: 1 } },
  { podCidr: '10.0.0.0/24', cni: { type: 'calico', version: '3.31.0' } },
  { podCidr: '10.0.0.0/24', cni: { values: { ipam: { operator: { clusterPoolIPv4MaskSize: 26 } } } } },
  ...[{ 'node-cidr-mask-size-ipv4': '27' }, { 'allocate-node-cidrs': 'false' }].map((args: object) => ({
    podCidr: '10.0.0.0/25',
    cni: false as const,
    controlPlane: { kubeadm: { controllerManagerArgs: { ...args } } },
  })),
  { cni: { values: { ipam: { operator: { clusterPoolIPv4PodCIDRList: ['172.25.0.0/16', '10.1.0.0/16'] } } } } },
  { cni: { version: '1.18.x', repoUrl: 'oci://example.com/cilium/charts' } },
  { port: 443, controlPlane: { kubeadm: { apiServerArgs: { 'secure-port': '443' } } } },
  { controlPlane: { kubeadm: { certSans: ['*.example.com', 'API.example.com', '::1', '{{ v1.local_hostname }}'] } } },
  { controlPlane: { machine: { memory: '2Gi' } } },
  { version: 'v1.32.0-rc.1' },
  ...['ccm:1', 'localhost:5000/a/ccm', 'example.com/ccm:1@sha256:0a'].map((image) => ({ cloudController: { image } })),
])('the cluster %j is no mistake', (props) => expect(warnings((scope) => shop(scope, props))).toEqual([]));

test.each<WorkerPoolProps>([
  { version: 'v1.31.9', imageId: 'fd8patched' },
  { replicas: 253 },
  { autoscaling: { min: 0, max: 1000 } },
  { machine: { coreFraction: 20, memory: '1Gi' } },
  { nodeLabels: { 'failure-domain.beta.kubernetes.io/zone': 'a', 'node.kubernetes.io/pool': 'a' } },
  { kubeadm: { kubeletArgs: { 'provider-id': 'yandex://{{ v1.instance_id }}' } } },
  { kubeadm: { preCommands: ['echo {{ v1.local_hostname }} ${HOME}', "echo {{ '{{' }}.id}} ${{ '{#' }}1}"] } },
  { kubeadm: { preCommands: ['{% raw %}echo {{.id}}', 'echo ${#1}{% endraw %} {# a comment #}'] } },
])('the pool %j is no mistake', (props) => {
  expect(warnings((scope) => shop(scope).addWorkerPool('4cpu', props))).toEqual([]);
});

test('the variables of other programs are left alone', () => {
  const others = { KUBERNETES_PORT: '443', YANDEX_TOKEN: 'a', SERVICE_CIDR: 'a', SERVICES_CIDR: '10.2.0.0/16' };
  expect(warnings((scope) => YandexCluster.fromClusterctlEnv(scope, 'shop', { ...ENV, ...others }))).toEqual([]);
});

test.each<[string, (scope: Construct) => unknown, string]>([
  ['a pool that is held back', (c) => shop(c).addWorkerPool('a', { version: 'v1.28.0' }), 'creates and replaces none'],
  ['a user without keys', (c) => shop(c, { sshUser: 'ubuntu' }), 'the user is not created'],
  ['an addon under a cluster', (c) => new Addon(shop(c), 'echo', CHART), 'does not install it in that cluster'],
])('%s may be meant, and gets a warning', (_, build, says) => {
  expect(warnings(build)).toEqual([expect.stringContaining(says)]);
});
