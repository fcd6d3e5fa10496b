import { TerraformVariable } from 'cdktf';
import { Construct } from 'constructs';
import { parse, parseAllDocuments } from 'yaml';
import { CloudController, type CloudControllerProps } from '../../lib/yandex/addons/cloud-controller';
import { synth, terraform, type Loose } from '../support';
import { FACTS } from './facts';

const NAME = 'shop-cloud-controller';

function deliver(props?: CloudControllerProps, facts = FACTS, parent = 'a') {
  const output = synth((c) => new CloudController(new Construct(c, parent), 'ccm', facts, props), {
    secretStore: { name: 'vault' },
  });
  const text: string = output.find('ConfigMap', NAME).data['manifests.yaml'];
  const workload: Loose[] = parseAllDocuments(text).map((document) => document.toJS());
  const daemonSet = workload.find(({ kind }) => kind === 'DaemonSet');
  const pod = daemonSet.spec.template.spec;
  const env = Object.fromEntries(pod.containers[0].env.map((item: Loose) => [item.name, item.value ?? item.valueFrom]));
  return { ...output, text, workload, daemonSet, pod, env };
}

test('the resource set keeps both of its resources applied to this cluster alone', () => {
  expect(deliver().find('ClusterResourceSet', NAME).spec).toEqual({
    strategy: 'Reconcile',
    clusterSelector: { matchLabels: FACTS.selector },
    resources: [
      { kind: 'Secret', name: `${NAME}-key` },
      { kind: 'ConfigMap', name: NAME },
    ],
  });
});

test('the controller gets what it needs to start, and its key stays a reference', () => {
  const { env, find } = deliver();
  expect(env).toEqual({
    YANDEX_CLOUD_SERVICE_ACCOUNT_JSON: { secretKeyRef: { name: 'yandex-cloud', key: 'service-account-json' } },
    YANDEX_CLUSTER_NAME: 'shop',
    YANDEX_CLOUD_FOLDER_ID: 'b1gexample',
    YANDEX_CLOUD_DEFAULT_LB_TARGET_GROUP_NETWORK_ID: 'enpexample',
  });
  const { template } = find('ExternalSecret', `${NAME}-key`).spec.target;
  expect(template.type).toBe('addons.cluster.x-k8s.io/resource-set');
  expect(parse(template.data['secret.yaml'])).toMatchObject({
    metadata: { name: 'yandex-cloud', namespace: 'kube-system' },
    data: { 'service-account-json': '{{ .yandex_cloud_controller_key_0 | b64enc }}' },
  });
});

test('its pod can run on a new control-plane node that has no CNI', () => {
  const { pod, daemonSet } = deliver();
  expect(pod).toMatchObject({ hostNetwork: true, dnsPolicy: 'Default', automountServiceAccountToken: true });
  expect(pod.tolerations.map(({ key }: Loose) => key)).toEqual(
    expect.arrayContaining([
      'node.cloudprovider.kubernetes.io/uninitialized',
      'node.kubernetes.io/not-ready',
      'node-role.kubernetes.io/control-plane',
    ]),
  );
  expect(pod.containers[0].securityContext).toMatchObject({ runAsNonRoot: true, runAsUser: 65534 });
  expect(pod.containers[0].resources).toEqual({ requests: { cpu: '100m', memory: '50Mi' } });
  expect(daemonSet.spec.selector).toEqual({ matchLabels: daemonSet.spec.template.metadata.labels });
});

test("both bindings are for the pod's account", () => {
  const { workload, pod } = deliver();
  const subjects = [{ kind: 'ServiceAccount', name: pod.serviceAccountName, namespace: 'kube-system' }];
  expect(workload.filter(({ roleRef }) => roleRef)).toMatchObject([
    { roleRef: { kind: 'ClusterRole', name: 'system:cloud-controller-manager' }, subjects },
    { roleRef: { kind: 'Role', name: 'extension-apiserver-authentication-reader' }, subjects },
  ]);
});

test('optional settings arrive, and leave no trace in the next cluster, wherever it sits', () => {
  const before = deliver().text;
  const { env, pod } = deliver({
    image: 'mirror.example.com/ccm:1',
    routeTableId: 'enproutes',
    listenerSubnetId: 'e9blb',
    internalNetworkIds: ['a', 'b'],
    externalNetworkIds: ['c'],
  });
  expect(env).toMatchObject({
    YANDEX_CLOUD_ROUTE_TABLE_ID: 'enproutes',
    YANDEX_CLOUD_DEFAULT_LB_LISTENER_SUBNET_ID: 'e9blb',
    YANDEX_CLOUD_INTERNAL_NETWORK_IDS: 'a,b',
    YANDEX_CLOUD_EXTERNAL_NETWORK_IDS: 'c',
  });
  expect(pod.containers[0]).toMatchObject({ image: 'mirror.example.com/ccm:1', args: ['--cluster-cidr=10.64.0.0/16'] });
  expect(deliver(undefined, FACTS, 'elsewhere').text).toBe(before);
});

test.each([true, false])('with keep %s, each object is protected as the cluster is', (keep) => {
  const objects = deliver({}, { ...FACTS, keep }).objects.filter(
    ({ kind }) => kind !== 'Namespace' && kind !== 'Application',
  );
  expect(objects.map(({ metadata }) => JSON.stringify(metadata).includes('Prune=false'))).toEqual([keep, keep, keep]);
});

test('an id that is a Terraform token is quoted in the manifests, and validated', () => {
  const { resource, variable } = terraform((c, stack) => {
    const listenerSubnetId = new TerraformVariable(stack, 'subnet', { type: 'string' }).stringValue;
    new CloudController(c, 'ccm', FACTS, { listenerSubnetId });
  });
  const { data } = resource.kubernetes_config_map_v1[`clusters_${NAME}`];
  expect(data['manifests.yaml']).toContain(String.raw`value: \"", var.subnet, "\"`);
  expect(JSON.stringify(variable.subnet.validation)).toContain('[a-z0-9]{1,50}');
  expect(variable.yandex_cloud_controller_key.sensitive).toBe(true);
});
