// Helm never upgrades a chart's CRDs, so each addon waits for a second release that does.
import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { DataResource, TerraformVariable, type TerraformStack } from 'cdktf';
import { Addon, type AddonProps } from 'keelson';
import { TerraformTarget } from 'keelson/terraform';
import { CHART, terraform, type Loose } from '../support';

/** A stack's JSON, without the prefix and the hash in the names of its helper blocks. */
function readable(stack: Loose): Loose {
  return JSON.parse(JSON.stringify(stack).replace(/keelson__(\w+?)_[0-9a-f]{12}/g, '$1'));
}

function withAddon(props: (stack: TerraformStack) => Partial<AddonProps> = () => ({})): Loose {
  return readable(terraform((cluster, stack) => new Addon(cluster, 'web', { ...CHART, ...props(stack) })));
}

const CRDS = 'flatten(data.helm_template.crds[*].crds)';

test("the release takes over the CRDs of the addon's own chart, version and values, if it has any", () => {
  const { resource, data } = withAddon(() => ({ values: { replicas: 2 } }));
  expect(data.helm_template.crds).toEqual({
    count: '${local.crds_due.crds ? 1 : 0}',
    name: 'web',
    namespace: 'apps',
    repository: CHART.repoUrl,
    chart: 'echo',
    version: '1.0.0',
    values: ['replicas: 2\n'],
    kube_version: '${data.kubernetes_server_version.version.git_version}',
    api_versions: '${local.apis}',
  });
  expect(resource.helm_release.crds).toMatchObject({
    count: `\${local.crds_due.crds ? min(1, length(${CRDS})) : 0}`,
    namespace: 'apps',
    create_namespace: true,
    chart: './keelson-object',
    take_ownership: true,
    replace: true,
    values: [expect.stringContaining(`\${sensitive(replace(jsonencode({ crds = ${CRDS} })`)],
  });
  expect(resource.helm_release.web.depends_on).toEqual(['helm_release.crds']);
});

test('the release waits for all that the addon waits for', () => {
  const { resource } = withAddon((stack) => ({
    namespaceLabels: { team: 'shop' },
    dependsOn: [new DataResource(stack, 'own')],
  }));
  expect(resource.helm_release.crds.depends_on).toEqual(['kubernetes_namespace.apps', 'terraform_data.own']);
});

test("the release's name is short enough for Helm, and differs for long names that begin alike", () => {
  const [first, second] = ['x', 'y'].map(
    (end) => withAddon(() => ({ releaseName: `${'a'.repeat(37)}-${end.repeat(15)}` })).resource.helm_release.crds.name,
  );
  expect(first).toMatch(/^crds-a{37}-[0-9a-f]{8}$/);
  expect(second).not.toBe(first);
});

test('by default nothing is rendered, and no API is listed, until the version differs from the first', () => {
  const { resource, data, locals } = withAddon();
  expect(resource.terraform_data.first_version).toEqual({
    input: '${"1.0.0"}',
    lifecycle: { ignore_changes: ['input'] },
  });
  expect(locals.crds_due.crds).toBe('${!can(length([{ ("1.0.0") = true }[terraform_data.first_version.input]]))}');
  expect(data.kubernetes_resources.apis).toEqual({
    count: '${anytrue(values(local.crds_due)) ? 1 : 0}',
    api_version: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
  });
});

test("a first install upgrades the CRDs if the cluster already serves one of the addon's API groups", () => {
  const { resource, data } = withAddon(() => ({ apiGroups: ['a.example.com', 'b.example.com'] }));
  expect(data.kubernetes_resources.apis.count).toBe(1);
  expect(resource.terraform_data.first_version.input).toBe(
    '${anytrue([for api in local.apis : contains(["a.example.com", "b.example.com"], split("/", api)[0])]) ? "unknown" : ("1.0.0")}',
  );
});

test('`upgradeCrds: true` upgrades them from the first install, and `false` never', () => {
  const always = withAddon(() => ({ upgradeCrds: true }));
  expect([always.locals.crds_due.crds, always.data.kubernetes_resources.apis.count]).toEqual([true, 1]);
  const never = withAddon(() => ({ upgradeCrds: false }));
  expect([Object.keys(never.resource.helm_release), never.data]).toEqual([['web'], undefined]);
});

test('no `count` depends on a value that only the apply knows', () => {
  const UNCOUNTED = '${local.crds_due.crds ? 1 : 0}';
  const variable = (stack: TerraformStack) => new TerraformVariable(stack, 'given', {}).stringValue;
  const computed = (stack: TerraformStack) => new DataResource(stack, 'own').id;

  expect(withAddon((stack) => ({ version: computed(stack) })).locals.crds_due.crds).toBe(true);
  const mixed = withAddon((stack) => ({ values: { a: variable(stack), b: computed(stack) } }));
  expect(mixed.resource.helm_release.crds.count).toBe(UNCOUNTED);
  const late = withAddon((stack) => ({ apiGroups: ['example.com'], dependsOn: [new DataResource(stack, 'own')] }));
  expect([late.resource.helm_release.crds.count, late.resource.terraform_data.first_version.input]).toEqual([
    UNCOUNTED,
    '${"1.0.0"}',
  ]);

  const known = withAddon((stack) => ({ version: variable(stack) }));
  expect(known.locals.crds_due.crds).toContain('(var.given) = true');
  expect(known.resource.helm_release.crds.count).toContain(CRDS);
});

test("the rendering and the release use the target's own Helm provider", () => {
  const { resource, data } = readable(
    terraform((_, stack) => {
      const helmProvider = new HelmProvider(stack, 'own', { alias: 'own', kubernetes: { configPath: '/kubeconfig' } });
      const kubernetesProvider = new KubernetesProvider(stack, 'own-kubernetes', {
        alias: 'own',
        configPath: '/kubeconfig',
      });
      new Addon(new TerraformTarget(stack, 'second', { helmProvider, kubernetesProvider }), 'web', CHART);
    }),
  );
  expect([data.helm_template.crds.provider, resource.helm_release.crds.provider]).toEqual(['helm.own', 'helm.own']);
});

test('the APIs are listed at once if any one addon needs them, and are given to Helm as group/version', () => {
  const { data, locals } = readable(
    terraform((cluster) => [
      new Addon(cluster, 'plain', CHART),
      new Addon(cluster, 'operator', { ...CHART, apiGroups: ['example.com'] }),
    ]),
  );
  expect(data.kubernetes_resources.apis.count).toBe(1);
  expect(locals.apis).toBe(
    '${[for api in flatten(data.kubernetes_resources.apis[*].objects)[*].spec : api.group == null ? api.version : "${api.group}/${api.version}"]}',
  );
});
