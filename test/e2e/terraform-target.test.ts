import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { ConfigMapV1 } from '@cdktf/provider-kubernetes/lib/config-map-v1';
import { ApiObject, JsonPatch } from 'cdk8s';
import { ApiResource, Deployment, Role, ServiceAccount } from 'cdk8s-plus-28';
import {
  ConsulBackend,
  DataResource,
  Fn,
  Lazy,
  TerraformStack,
  TerraformVariable,
  Token,
  type App,
  type ConsulBackendConfig,
} from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, ManagedSecret, SecretRef, type Values } from 'keelson';
import { TerraformTarget } from 'keelson/terraform';
import { ChartRepository, encodings, printed, Rig, TerraformProject, type KubeObject } from './support';

const RBAC = 'rbac.authorization.k8s.io';

const TEXT = {
  sum: '${1+1}',
  escaped: '$${x}',
  escapedTwice: '$$${x}',
  directive: '%{ if }',
  escapedDirective: '%%{ if }',
  goTemplate: '{{ .Release.Name }}',
  backslashes: 'C:\\new\\table a\\d+ \\',
  quotes: `"hi" 'there'`,
  crlf: 'one\r\ntwo\r\n',
  lines: '\tone\n---\n two\n',
  octal: '0o17',
  yes: 'yes',
  dollar: 'costs 5$',
  unicode: 'é \u2028 \u0085 🚢',
  empty: '',
};
const LITERALS = { ...TEXT, '${key}': 1, nothing: null, list: [1, null, '${2}'], big: 10_000_000, none: [], map: {} };

const VARIABLES = {
  text: 'a "quoted"\n${line} \\ {{ x }} <&> \u0085 \u2028 🚢',
  amount: 3,
  flag: true,
  names: ['a', 'b "c"'],
  password: 'p@ss"word\n${x}',
};
const FROM_VARIABLES = {
  text: VARIABLES.text,
  amount: 3,
  flag: true,
  names: VARIABLES.names,
  joined: 'a, b "c"',
  constant: 'A',
  late: `"3" \\${VARIABLES.text}\n`,
  mixed: `\${1+1} "\\ $${VARIABLES.text}{x} %3\r\n`,
};

const RULES = [
  { apiGroups: [''], resources: ['configmaps'], resourceNames: ['literals'], verbs: ['get'] },
  { apiGroups: ['apps'], resources: ['deployments'], verbs: ['list', 'watch'] },
];
const CLUSTER_RULES = [...RULES, { nonResourceURLs: ['/metrics'], verbs: ['get'] }];
const SUBJECTS = [
  { kind: 'User', apiGroup: RBAC, name: 'dev@example.com' },
  { kind: 'Group', apiGroup: RBAC, name: 'sre' },
  { kind: 'ServiceAccount', name: 'robot', namespace: 'shop' },
];
const INGRESS = {
  ingressClassName: 'traefik',
  tls: [{ hosts: ['shop.example.lan'], secretName: 'shop-tls' }],
  defaultBackend: { service: { name: 'web', port: { name: 'http' } } },
  rules: [
    {
      host: 'shop.example.lan',
      http: { paths: [{ path: '/', pathType: 'Prefix', backend: { service: { name: 'web', port: { number: 80 } } } }] },
    },
  ],
};

/** For each kind that has a resource of its own: that resource, and the fields to send and to read back. */
const TYPED = [
  { resource: 'config_map', apiVersion: 'v1', kind: 'ConfigMap', fields: { data: TEXT, binaryData: { raw: 'AP8=' } } },
  {
    resource: 'service_account',
    apiVersion: 'v1',
    kind: 'ServiceAccount',
    fields: { automountServiceAccountToken: false, imagePullSecrets: [{ name: 'registry' }] },
  },
  { resource: 'role', apiVersion: `${RBAC}/v1`, kind: 'Role', fields: { rules: RULES } },
  { resource: 'cluster_role', apiVersion: `${RBAC}/v1`, kind: 'ClusterRole', fields: { rules: CLUSTER_RULES } },
  {
    resource: 'role_binding',
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    fields: { roleRef: { apiGroup: RBAC, kind: 'Role', name: 'typed' }, subjects: SUBJECTS },
  },
  {
    resource: 'cluster_role_binding',
    apiVersion: `${RBAC}/v1`,
    kind: 'ClusterRoleBinding',
    fields: { roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: 'typed' }, subjects: SUBJECTS },
  },
  { resource: 'ingress', apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', fields: { spec: INGRESS } },
];
const TYPED_METADATA = { name: 'typed', labels: { team: 'shop' }, annotations: { 'example.com/note': TEXT.sum } };

let rig: Rig;
let charts: ChartRepository;

beforeAll(async () => {
  rig = await Rig.start();
  charts = await ChartRepository.start(rig);
});

afterAll(() => rig.stop());

function teamStack(app: App, id: string): TerraformStack {
  const stack = new TerraformStack(app, id);
  new ConsulBackend(stack, { path: id } as ConsulBackendConfig);
  new KubernetesProvider(stack, 'kubernetes', { configPath: rig.kubeconfig });
  new HelmProvider(stack, 'helm', { kubernetes: { configPath: rig.kubeconfig } });
  return stack;
}

function echo(scope: Construct, name: string, values: Values): void {
  new Addon(scope, name, { chart: 'echo', repoUrl: charts.url, version: '1.0.0', namespace: 'default', values });
}

async function echoed(name: string): Promise<unknown> {
  return JSON.parse((await rig.get('configmap', name)).data?.values ?? '');
}

function configMap(scope: Construct, name: string, data: object): void {
  new ApiObject(scope, `${name}-map`, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name }, data });
}

function widget(scope: Construct, name: string, spec?: object): ApiObject {
  const metadata = { name, namespace: 'shop' };
  return new ApiObject(scope, `${name}-widget`, { apiVersion: 'example.com/v1', kind: 'Widget', metadata, spec });
}

function widgetCrd(scope: Construct): void {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  new ApiObject(scope, 'crd', {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  });
}

function shop(app: App): void {
  const stack = teamStack(app, 'shop');
  const variable = (name: string, type: string) => new TerraformVariable(stack, name, { type });
  const text = variable('text', 'string').stringValue;
  const amount = variable('amount', 'number').numberValue;
  const names = variable('names', 'list(string)').listValue;
  const inputs = {
    text,
    amount,
    flag: variable('flag', 'bool').booleanValue,
    names,
    joined: Fn.join(', ', names),
    constant: Fn.upper('a'),
    late: Lazy.stringValue({ produce: () => `"${amount}" \\${text}\n` }),
    mixed: `\${1+1} "\\ $${text}{x} %${amount}\r\n`,
  };
  const cluster = new TerraformTarget(stack, 'cluster');

  new Deployment(cluster, 'web', {
    metadata: { name: 'web', namespace: 'shop' },
    containers: [{ image: 'never-pulled', portNumber: 8080 }],
  }).exposeViaService({ name: 'web' });
  const reader = { metadata: { name: 'reader', namespace: 'shop' } };
  const role = new Role(cluster, 'reader', reader);
  role.allowRead(ApiResource.PODS);
  role.bind(new ServiceAccount(cluster, 'account', reader));

  // cdk8s drops the nulls in an object's props, but not those in a patch.
  widget(cluster, 'literals').addJsonPatch(JsonPatch.add('/spec', LITERALS));
  widget(cluster, 'variables', { ...inputs, literals: TEXT });
  widgetCrd(cluster);
  echo(cluster, 'literals', { literals: LITERALS });
  echo(cluster, 'variables', { ...inputs, literals: LITERALS });
  configMap(cluster, 'inputs', { text, mixed: inputs.mixed });

  for (const { apiVersion, kind, fields } of TYPED) {
    new ApiObject(cluster, kind, { apiVersion, kind, metadata: { ...TYPED_METADATA, namespace: 'shop' }, ...fields });
  }
  new ApiObject(cluster, 'terse', {
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata: { name: 'terse', namespace: 'shop' },
    roleRef: { kind: 'Role', name: 'reader' },
    subjects: [{ kind: 'ServiceAccount', name: 'local' }],
  });
  const password = SecretRef.named('password');
  new ManagedSecret(cluster, 'login', {
    namespace: 'shop',
    data: { plain: password, config: `"\${1+1}" \\ $${password}{x}\r\n%{ if } ${password.base64()} ${text}` },
  });
}

describe("a target in a team's own stack", () => {
  let project: TerraformProject;
  let output: string;

  beforeAll(async () => {
    project = await TerraformProject.create(rig, shop, { variables: VARIABLES });
    output = printed(await project.apply());
  });

  test('deploys a default cdk8s-plus Deployment and its Service', async () => {
    const { spec } = await rig.get<{ spec: { selector: { matchLabels: object } } }>('deployment', 'web', 'shop');
    expect(spec).toMatchObject({ replicas: 2, template: { spec: { containers: [{ image: 'never-pulled' }] } } });
    expect((await rig.get('service', 'web', 'shop')).spec).toMatchObject({
      selector: spec.selector.matchLabels,
      ports: [{ port: 8080 }],
    });
  });

  test('grants what a cdk8s-plus Role allows, and no more', async () => {
    const canI = (verb: string) =>
      rig.kubectl('auth', 'can-i', verb, 'pods', '--namespace=shop', '--as=system:serviceaccount:shop:reader');
    expect(await canI('list')).toBe('yes\n');
    await expect(canI('delete')).rejects.toThrow(/^no$/m);
  });

  test("takes a service account without a namespace for the binding's own, as Kubernetes does", async () => {
    const as = '--as=system:serviceaccount:shop:local';
    expect(await rig.kubectl('auth', 'can-i', 'list', 'pods', '--namespace=shop', as)).toBe('yes\n');
  });

  test('creates a custom resource in the apply that creates its CRD, with its text unchanged', async () => {
    expect((await rig.get('widget', 'literals', 'shop')).spec).toEqual(LITERALS);
  });

  test('hands literal values to Helm unchanged', async () => {
    expect(await echoed('literals')).toEqual({ literals: LITERALS });
  });

  test('fills in variables with their types, and leaves the text beside them alone', async () => {
    expect(await echoed('variables')).toEqual({ ...FROM_VARIABLES, literals: LITERALS });
    expect((await rig.get('widget', 'variables', 'shop')).spec).toEqual({ ...FROM_VARIABLES, literals: TEXT });
    expect((await rig.get('configmap', 'inputs')).data).toEqual({ text: VARIABLES.text, mixed: FROM_VARIABLES.mixed });
  });

  test.each(TYPED)('manages a $kind as a typed resource, field for field', async ({ resource, kind, fields }) => {
    const { metadata, ...object } = await rig.get<KubeObject & Record<string, unknown>>(kind, 'typed', 'shop');
    expect(metadata).toMatchObject(TYPED_METADATA);
    expect(Object.fromEntries(Object.keys(fields).map((field) => [field, object[field as 'spec']]))).toEqual(fields);
    expect(output).toMatch(new RegExp(`kubernetes_${resource}(_v1)?\\.\\S*typed\\S* Creation complete`));
  });

  test('writes a secret into the text around it, and into neither output nor state', async () => {
    const { password, text } = VARIABLES;
    const [, base64] = encodings(password);
    const { data = {} } = await rig.get('secret', 'login', 'shop');
    const decoded = Object.entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]);
    expect(Object.fromEntries(decoded)).toEqual({
      plain: password,
      config: `"\${1+1}" \\ $${password}{x}\r\n%{ if } ${base64} ${text}`,
    });
    const visible = output + (await project.state());
    for (const secret of ['p@ss', ...Object.values(data)]) expect(visible).not.toContain(secret);
  });

  test('has nothing to do in a second plan', async () => {
    expect(await project.changes()).toEqual([]);
  });

  test('mends an object that was edited by hand, and rotates a secret', async () => {
    await rig.kubectl('annotate', 'ingress', 'typed', '--namespace=shop', 'example.com/note-');
    const rotation = printed(await project.apply({ variables: { password: 'r0tated' } }));

    expect(rotation).toContain('0 added, 2 changed, 0 destroyed');
    expect(rotation).not.toMatch(/p@ss|r0tated/);
    expect((await rig.get('ingress', 'typed', 'shop')).metadata).toMatchObject(TYPED_METADATA);
    expect((await rig.get('secret', 'login', 'shop')).data?.plain).toBe(btoa('r0tated'));
  });
});

describe('a value that would not arrive', () => {
  let project: TerraformProject;

  beforeAll(async () => {
    const build = (app: App): void => {
      const stack = teamStack(app, 'checked');
      const variable = (name: string) => new TerraformVariable(stack, name, { type: 'string' }).stringValue;
      const cluster = new TerraformTarget(stack, 'cluster');
      const source = new DataResource(stack, 'source', { input: Token.asAnyMap(variable('late')) });
      echo(cluster, 'checked', { note: variable('note'), late: source.getStringAttribute('output') });
      configMap(cluster, 'checked-json', { json: JSON.stringify({ host: variable('host') }) });
      const data = { json: JSON.stringify({ password: SecretRef.named('password') }) };
      new ManagedSecret(cluster, 'checked-login', { namespace: 'default', data });
    };
    const variables = { note: 'a\x85b', late: 'a', host: 'a', password: 'a' };
    project = await TerraformProject.create(rig, build, { variables, allowFailure: true });
  });

  test.each([
    [{}, 'to add, 0 to change'],
    [{ note: 'a\x7fb' }, 'checked/cluster/checked: the value made from var.note has a character'],
    [{ note: 'a\x9fb' }, 'the value made from var.note has a character'],
    [{ host: 'a"b' }, 'in var.host breaks the JSON around it'],
    [{ password: 'hunter"2' }, 'in var.password breaks the JSON around it'],
  ])('is told from one that would: the plan for %j says "%s"', async (variables, says) => {
    const output = printed(await project.plan({ variables }));
    expect(output).toContain(says);
    expect(output).not.toContain('hunter');
  });

  test('stops the apply before Helm runs, if only the apply knows it', async () => {
    const output = printed(await project.apply({ variables: { late: 'a\x7fb' } }));
    expect(output).toContain('the value made from terraform_data.source.output has a character');
    expect((await rig.run('helm', ['list', '--all', '--short', '--filter=^checked$'])).stdout).toBe('');
  });
});

describe('a value from another stack', () => {
  const twoStacks = (names: readonly string[]) => (app: App) => {
    const source = new ConfigMapV1(teamStack(app, 'source'), 'source', { metadata: { name: 'source' } });
    const cluster = new TerraformTarget(teamStack(app, 'reader'), 'cluster');
    for (const name of names) {
      echo(cluster, name, { uid: source.metadata.uid });
      configMap(cluster, `${name}-object`, { uid: `uid: ${source.metadata.uid}` });
    }
  };
  let project: TerraformProject;

  beforeAll(async () => {
    project = await TerraformProject.create(rig, twoStacks(['kept', 'dropped']), { stack: 'reader' });
    await project.apply({ stack: 'source' });
    await project.apply();
  });

  test('reaches values and objects', async () => {
    const { uid } = (await rig.get('configmap', 'source')).metadata;
    expect(await echoed('kept')).toEqual({ uid });
    expect((await rig.get('configmap', 'kept-object')).data).toEqual({ uid: `uid: ${uid}` });
  });

  test('goes with the constructs that are removed, and with a destroy', async () => {
    const left = async () => (await rig.kubectl('get', 'configmaps', '--output=name')).match(/(kept|dropped).*/g);
    await project.synth(twoStacks(['kept']));
    expect(await project.objectChanges()).toEqual([
      'delete helm_release.dropped',
      'delete kubernetes_config_map_v1.default_dropped-object',
    ]);
    await project.apply();
    expect(await left()).toEqual(['kept', 'kept-object']);

    await project.destroy();
    expect(await left()).toBeNull();
  });
});
