// The objects that install tke-auth-controller. They are built in a separate chart, independent of the user's tree.
import { ApiObject, App, Chart, JsonPatch, Size } from 'cdk8s';
import type * as Plus from 'cdk8s-plus-28';
import { RBAC_GROUP } from '../../kubernetes/kinds';
import { lazy } from '../../values/lazy';

const plus = lazy(() => require('cdk8s-plus-28') as typeof Plus);

export const CONTROLLER_NAME = 'tke-auth-controller';
const LABELS = { 'app.kubernetes.io/name': CONTROLLER_NAME };

export interface ControllerSettings {
  readonly namespace: string;
  readonly image: string;
  readonly region: string;
  readonly clusterId: string;
}

export interface ControllerObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

export function controllerObjects(settings: ControllerSettings, bindable: readonly string[]): ControllerObject[] {
  const { ApiResource, ClusterRole, ClusterRoleBinding, ServiceAccount } = plus();
  const chart = new Chart(new App(), CONTROLLER_NAME);
  const metadata = { name: CONTROLLER_NAME, labels: LABELS };
  const account = new ServiceAccount(chart, 'account', { metadata: { ...metadata, namespace: settings.namespace } });

  // The controller reads only through informers, which watch every namespace and never use `get`.
  const role = new ClusterRole(chart, 'role', { metadata });
  role.allow(['list', 'watch'], ApiResource.CONFIG_MAPS);
  role.allow(['list', 'watch', 'create', 'update', 'delete'], ApiResource.CLUSTER_ROLE_BINDINGS);
  if (bindable.length > 0) {
    // A rule with an empty `resourceNames` would allow binding every role.
    const rule = { apiGroups: [RBAC_GROUP], resources: ['clusterroles'], resourceNames: bindable, verbs: ['bind'] };
    ApiObject.of(role).addJsonPatch(JsonPatch.add('/rules/-', rule));
  }
  new ClusterRoleBinding(chart, 'binding', { metadata, role }).addSubjects(account);
  addDeployment(chart, account, settings);
  return chart.toJson() as ControllerObject[];
}

function addDeployment(chart: Chart, serviceAccount: Plus.ServiceAccount, settings: ControllerSettings): void {
  const { Capability, Cpu, Deployment, DeploymentStrategy, EnvValue, ImagePullPolicy, LabelSelector, Secret } = plus();
  const secret = Secret.fromSecretName(chart, 'credentials', CONTROLLER_NAME);
  // The image gives its user by name, which the kubelet cannot check under `runAsNonRoot`.
  const user = { user: 1000, group: 1000 };
  const deployment = new Deployment(chart, 'controller', {
    metadata: { name: CONTROLLER_NAME, namespace: settings.namespace, labels: LABELS },
    // The controller has no leader election, so two replicas must never run at once.
    replicas: 1,
    strategy: DeploymentStrategy.recreate(),
    select: false,
    serviceAccount,
    automountServiceAccountToken: true,
    securityContext: user,
    containers: [
      {
        name: CONTROLLER_NAME,
        image: settings.image,
        imagePullPolicy: ImagePullPolicy.IF_NOT_PRESENT,
        args: [
          `-regionName=${settings.region}`,
          `-clusterId=${settings.clusterId}`,
          // Without this flag, the controller looks the cluster up by an empty name and exits. With it, it uses its
          // pod's login.
          '-masterURL=https://kubernetes.default.svc',
        ],
        envVariables: {
          TENCENTCLOUD_SECRET_ID: EnvValue.fromSecretValue({ secret, key: 'secretId' }),
          TENCENTCLOUD_SECRET_KEY: EnvValue.fromSecretValue({ secret, key: 'secretKey' }),
        },
        // There is no memory limit, because the controller keeps every ConfigMap of the cluster in memory.
        resources: { cpu: { request: Cpu.millis(10) }, memory: { request: Size.mebibytes(64) } },
        securityContext: { ...user, capabilities: { drop: [Capability.ALL] } },
      },
    ],
  });
  deployment.select(LabelSelector.of({ labels: LABELS }));
  // cdk8s-plus gives the pods a hashed label.
  ApiObject.of(deployment).addJsonPatch(
    JsonPatch.add('/spec/template/metadata', { labels: LABELS }),
    JsonPatch.add('/spec/template/spec/securityContext/seccompProfile', { type: 'RuntimeDefault' }),
  );
}
