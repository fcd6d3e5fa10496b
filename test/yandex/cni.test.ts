import { TerraformVariable } from 'cdktf';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { Condition, ValueRef } from '../../lib';
import { renderTemplate } from '../../lib/values/template';
import { Cni, type CniLayerProps, type CniProps } from '../../lib/yandex/addons/cni';
import { errors, synth, tempDir, terraform, type Loose } from '../support';
import { FACTS } from './facts';

function install(props?: CniProps, layers: Record<string, CniLayerProps> = {}) {
  const proxy = synth((c) => {
    const cni = new Cni(c, 'cni', FACTS, props);
    for (const [name, layer] of Object.entries(layers)) cni.addLayer(name, layer);
  }).find('HelmChartProxy', 'shop-cni');
  return { ...proxy, values: parse(renderTemplate(proxy.spec.valuesTemplate, {})) as Loose };
}

test("Cilium is the default, with the cluster's pod range, and is not pruned", () => {
  const { spec, values, metadata } = install();
  expect(spec).toMatchObject({
    chartName: 'cilium',
    releaseName: 'cilium',
    namespace: 'kube-system',
    clusterSelector: { matchLabels: FACTS.selector },
  });
  expect(values.ipam.operator.clusterPoolIPv4PodCIDRList).toEqual([FACTS.podCidr]);
  expect(values.operator.tolerations).toContainEqual({
    key: 'node.cloudprovider.kubernetes.io/uninitialized',
    operator: 'Exists',
  });
  expect(JSON.stringify(metadata.annotations)).toContain('Prune=false');
});

test('Calico uses VXLAN within a subnet too, and no BGP', () => {
  const { spec, values } = install({ type: 'calico', version: 'v3.29.1', repoUrl: 'oci://example.com/charts' });
  expect(spec).toMatchObject({ chartName: 'tigera-operator', version: 'v3.29.1', repoURL: 'oci://example.com/charts' });
  expect(values.installation.calicoNetwork).toMatchObject({
    bgp: 'Disabled',
    ipPools: [{ cidr: FACTS.podCidr, encapsulation: 'VXLAN' }],
  });
});

test('a Calico chart that lacks its CRDs is refused', () => {
  expect(errors((c) => new Cni(c, 'cni', FACTS, { type: 'calico', version: 'v3.32.0' }))).toEqual([
    expect.stringContaining('does not hold its CRDs'),
  ]);
});

test('layers merge by priority, and braces and nulls survive the Go template', () => {
  const file = join(tempDir(), 'values.yaml');
  writeFileSync(file, 'a: file\nb: "{{ .Cluster }}"\nc: null\n');
  const { values } = install(
    { values: { b: 'prop', ipam: { mode: 'kubernetes' } } },
    { high: { priority: 60, values: { a: 'high' } }, low: { priority: 10, file } },
  );
  expect(values).toMatchObject({ a: 'high', b: '{{ .Cluster }}', c: null, ipam: { mode: 'kubernetes', operator: {} } });
});

test.each<[string, unknown, string]>([
  ['x', { values: {}, when: [Condition.addonReady('other')] }, 'cannot evaluate them'],
  ['x', { values: { a: ValueRef.variable('v') } }, 'a is a ValueRef'],
  ['x', {}, 'exactly one of `values`, `file`'],
  ['x', undefined, 'is undefined'],
  ['default', { values: {} }, 'already has a layer "default"'],
])('the layer %s %# is refused with a reason', (name, layer, reason) => {
  expect(errors((c) => new Cni(c, 'cni', FACTS).addLayer(name, layer as CniLayerProps))).toEqual([
    expect.stringContaining(reason),
  ]);
});

test('a Terraform token in values is refused', () => {
  expect(() =>
    terraform(
      (c, stack) => new Cni(c, 'cni', FACTS, { values: { a: new TerraformVariable(stack, 'v', {}).stringValue } }),
    ),
  ).toThrow('a is a Terraform token');
});
