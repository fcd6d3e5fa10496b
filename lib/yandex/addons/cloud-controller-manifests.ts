// The manifests of the cloud controller, which runs in the workload cluster.
import { ApiObject, App, Chart, JsonPatch, Size } from 'cdk8s';
import type * as Plus from 'cdk8s-plus-28';
import { lazy } from '../../values/lazy';
import { toYamlStream } from '../../values/yaml/writer';

const plus = lazy(() => require('cdk8s-plus-28') as typeof Plus);

const NAME = 'yandex-cloud-controller-manager';
const NAMESPACE = 'kube-system';
const SECRET = 'yandex-cloud';
const KEY = 'service-account-json';
const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';
const LABELS = { 'k8s-app': NAME };
const READ = ['get', 'list', 'watch'];

const RULES: readonly (readonly [apiGroup: string, resource: string, verbs: readonly string[]])[] = [
  ['', 'events', ['create', 'patch', 'update']],
  ['', 'nodes', [...READ, 'patch', 'update', 'delete']],
  ['', 'nodes/status', ['patch', 'update']],
  ['', 'services', [...READ, 'patch', 'update']],
  ['', 'services/status', ['patch', 'update']],
  ['', 'serviceaccounts', ['create']],
  ['', 'persistentvolumes', [...READ, 'update']],
  ['', 'endpoints', [...READ, 'create', 'update']],
  ['', 'configmaps', READ],
  ['coordination.k8s.io', 'leases', [...READ, 'create', 'update']],
];

// The controller is what initializes a node, and it has to start before there is a CNI.
const TOLERATED = [
  'node.cloudprovider.kubernetes.io/uninitialized',
  'node.kubernetes.io/not-ready',
  CONTROL_PLANE,
  'CriticalAddonsOnly',
];

interface DaemonSetJson {
  readonly spec: {
    readonly template: { readonly spec: { readonly containers: readonly [{ readonly env: readonly object[] }] } };
  };
}

/** The controller and its rights, as YAML. `env` is added to the variable that holds the key. */
export function controllerManifests(
  image: string,
  env: Readonly<Record<string, string | undefined>>,
  args: readonly string[],
): string {
  const { access, daemonSet } = common();
  const { template } = daemonSet.spec;
  const [container] = template.spec.containers;
  const settings = Object.entries(env).flatMap(([name, value]) => (value ? { name, value } : []));
  const containers = [{ ...container, image, args, env: [...container.env, ...settings] }];
  const spec = { ...daemonSet.spec, template: { ...template, spec: { ...template.spec, containers } } };
  return access + toYamlStream([{ ...daemonSet, spec }]);
}

/** The Secret with the key. It is plain data, not cdk8s-plus, because it only wraps a reference to the key. */
export function keyManifest(base64Key: string): string {
  const metadata = { name: SECRET, namespace: NAMESPACE, labels: LABELS };
  return toYamlStream([{ apiVersion: 'v1', kind: 'Secret', metadata, type: 'Opaque', data: { [KEY]: base64Key } }]);
}

/** Built once, in an app of its own, so that nothing in it depends on the user's construct tree. */
const common = lazy(() => {
  const chart = new Chart(new App(), 'cloud-controller');
  const account = new (plus().ServiceAccount)(chart, 'account', {
    metadata: { name: 'cloud-controller-manager', namespace: NAMESPACE },
  });
  grantAccess(chart, account);
  addDaemonSet(chart, account);
  const objects = chart.toJson() as { readonly kind: string }[];
  return {
    access: toYamlStream(objects.filter(({ kind }) => kind !== 'DaemonSet')),
    daemonSet: objects.find(({ kind }) => kind === 'DaemonSet') as unknown as DaemonSetJson,
  };
});

function grantAccess(chart: Chart, account: Plus.ServiceAccount): void {
  const { ApiResource, ClusterRole, ClusterRoleBinding, Role, RoleBinding } = plus();
  const metadata = { name: 'system:cloud-controller-manager' };
  const role = new ClusterRole(chart, 'role', { metadata });
  for (const [apiGroup, resourceType, verbs] of RULES)
    role.allow([...verbs], ApiResource.custom({ apiGroup, resourceType }));
  new ClusterRoleBinding(chart, 'binding', { metadata, role }).addSubjects(account);
  // The controller's HTTPS endpoint reads the API server's client CA when it starts.
  new RoleBinding(chart, 'authentication', {
    metadata: { name: `${NAME}:authentication-reader`, namespace: NAMESPACE },
    role: Role.fromRoleName(chart, 'reader', 'extension-apiserver-authentication-reader'),
  }).addSubjects(account);
}

function addDaemonSet(chart: Chart, serviceAccount: Plus.ServiceAccount): void {
  const { Cpu, DaemonSet, DnsPolicy, EnvValue, ImagePullPolicy, LabelSelector, Secret } = plus();
  const secret = Secret.fromSecretName(chart, 'key', SECRET);
  // The image names no user, and the kubelet would refuse to start it as root under `runAsNonRoot`.
  const nobody = { user: 65534, group: 65534 };
  const daemonSet = new DaemonSet(chart, 'controller', {
    metadata: { name: NAME, namespace: NAMESPACE, labels: LABELS },
    select: false,
    serviceAccount,
    automountServiceAccountToken: true,
    hostNetwork: true,
    dns: { policy: DnsPolicy.DEFAULT },
    securityContext: nobody,
    containers: [
      {
        name: NAME,
        image: NAME,
        imagePullPolicy: ImagePullPolicy.IF_NOT_PRESENT,
        command: [`/bin/${NAME}`, '--cloud-provider=yandex'],
        envVariables: { YANDEX_CLOUD_SERVICE_ACCOUNT_JSON: EnvValue.fromSecretValue({ secret, key: KEY }) },
        resources: { cpu: { request: Cpu.millis(100) }, memory: { request: Size.mebibytes(50) } },
        securityContext: nobody,
      },
    ],
  });
  daemonSet.select(LabelSelector.of({ labels: LABELS }));
  // cdk8s-plus gives a DaemonSet's pods a hashed label, and has no props for the other three fields.
  ApiObject.of(daemonSet).addJsonPatch(
    JsonPatch.add('/spec/template/metadata', { labels: LABELS }),
    JsonPatch.add('/spec/template/spec/priorityClassName', 'system-cluster-critical'),
    JsonPatch.add('/spec/template/spec/nodeSelector', { [CONTROL_PLANE]: '' }),
    JsonPatch.add(
      '/spec/template/spec/tolerations',
      TOLERATED.map((key) => ({ key, operator: 'Exists' })),
    ),
  );
}
