import { ApiObject } from 'cdk8s';
import { App as TerraformApp, TerraformVariable } from 'cdktf';
import { Construct } from 'constructs';
import { Addon, Condition, ManagedSecret, SecretRef, skipChecks, Traefik, ValueRef, type Target } from 'keelson';
import {
  addRule,
  ChartComponent,
  chartValues,
  formatted,
  listOf,
  object,
  required,
  text,
  type Rule,
} from 'keelson/extend';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from 'keelson/gitops';
import { ClusterStack } from 'keelson/terraform';
import { CHART, errors, messages, synth, tempDir, terraform, type Loose } from '../support';

const TARGETS: Record<string, () => Target> = {
  'Argo CD': () => new ArgoCdTarget(new GitOpsApp(), 'prod'),
  'the operator': () => new AddonOperatorTarget(new GitOpsApp(), 'prod'),
  Terraform: () => new ClusterStack(new TerraformApp({ outdir: tempDir() }), 'prod', { kubeconfigPath: '/k' }).target,
};

const twoReplicas: Rule = ({ addons, report }) => {
  for (const addon of addons) if (addon.values.replicas === 1) report(addon, { message: 'one.', fix: 'Use two.' });
};
const PROBLEM = { message: 'a.', fix: 'b.' };
const single = (scope: Construct, id: string) => new Addon(scope, id, { ...CHART, values: { replicas: 1 } });

describe.each(Object.entries(TARGETS))('under %s', (_, create) => {
  test('a rule sees final values, with conditional layers and references, and objects without secret data', () => {
    const target = create();
    const base = new Addon(target, 'base', CHART);
    const web = new Addon(target, 'web', { ...CHART, variables: { stage: 'live' }, values: { a: 1, b: 1 } });
    web.addLayer('late', { when: [Condition.addonReady(base)], values: { b: ValueRef.variable('stage') } });
    new ManagedSecret(target, 'key', { namespace: 'default', data: { key: SecretRef.named('key') } });
    const seen: Loose[] = [];
    addRule(target.node.root, 'acme/look', (context) => seen.push(context));

    expect(messages(target, 'error')).toEqual([]);
    expect(seen).toHaveLength(1);
    expect(seen[0].addons[1]).toMatchObject({
      ...{ path: web.node.path, name: 'web', chart: 'echo', version: '1.0.0', namespace: 'apps' },
      values: { a: 1, b: 'live' },
    });
    expect(seen[0].objects.map(({ manifest }: Loose) => manifest)).toEqual([
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'key', namespace: 'default' }, type: 'Opaque' },
    ]);
  });

  test("its finding is an error under the rule's name, except below a construct that skips it", () => {
    const target = create();
    addRule(target.node.root, 'acme/two-replicas', twoReplicas);
    const sandbox = new Construct(target, 'sandbox');
    single(sandbox, 'toy');
    skipChecks(sandbox, 'acme/two-replicas');
    const { path } = single(target, 'web').node;
    expect(target.findings()).toEqual([
      { path, severity: 'error', check: 'acme/two-replicas', message: 'one.', fix: 'Use two.' },
    ]);
  });

  test('`findings()` has what a validation returns, also one that asks for the findings itself', () => {
    const target = create();
    const web = new Addon(target, 'web', CHART);
    web.node.addValidation({ validate: () => [`it has no owner, and ${target.findings().length} other faults`] });
    expect(target.findings()).toMatchObject([
      { path: web.node.path, severity: 'error', message: 'it has no owner, and 0 other faults' },
    ]);
  });
});

test('a rule runs once for each target below its scope, and for no other', () => {
  const app = new GitOpsApp();
  const group = new Construct(app, 'group');
  const targets = [new ArgoCdTarget(group, 'a'), new ArgoCdTarget(group, 'b'), new ArgoCdTarget(app, 'c')];
  for (const target of targets) single(target, 'web');
  const rule = jest.fn(twoReplicas);
  addRule(group, 'acme/two-replicas', rule);
  addRule(targets[0]!, 'acme/two-replicas', rule);
  expect(targets[0]!.findings().map(({ path }) => path)).toEqual(['group/a/web', 'group/b/web']);
  expect(rule).toHaveBeenCalledTimes(2);
});

test('a rule cannot change the output', () => {
  const { values, find } = synth((cluster) => {
    new Addon(cluster, 'web', { ...CHART, values: { list: [2, 1] } });
    new ApiObject(cluster, 'map', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'map' }, data: { a: 'b' } });
    addRule(cluster, 'acme/careless', ({ addons, objects }: Loose) => {
      addons[0].values.list.sort();
      delete objects[0].manifest.data.a;
    });
  });
  expect([values('web'), find('ConfigMap', 'map').data]).toEqual([{ list: [2, 1] }, { a: 'b' }]);
});

test('a requirement on a variable becomes its validation', () => {
  const json = terraform((cluster, stack) => {
    const owner = new TerraformVariable(stack, 'owner', { type: 'string' }).stringValue;
    const format = { pattern: /^team-/, expected: 'a team' };
    addRule(cluster, 'acme/owner', ({ require }) => require(cluster, formatted('the owner', owner, format)));
  });
  expect(json.variable.owner.validation[0].condition).toContain('regex("^team-", var.owner)');
});

test.each<[string, (cluster: Construct) => void, RegExp]>([
  ['a name without a vendor', (cluster) => addRule(cluster, 'two' as Loose, twoReplicas), /acme\/two-replicas/],
  ['a misspelt check', (cluster) => skipChecks(cluster, 'doted-key' as Loose), /Did you mean "dotted-key"/],
  [
    'a rule that throws',
    (cluster) => addRule(cluster, 'acme/x', () => JSON.parse('{')),
    /^prod: the rule acme\/x failed at \S+rules\.test\.ts:\d+: /,
  ],
  [
    'a finding without a fix',
    (cluster) => addRule(cluster, 'acme/x', ({ report }) => report(cluster, 'bad' as Loose)),
    /`report` takes .* \{ message, fix/,
  ],
  [
    'a misspelt severity',
    (cluster) => addRule(cluster, 'acme/x', ({ report }) => report(cluster, { ...PROBLEM, severity: 'warn' as Loose })),
    /severity\?: 'error' \| 'warning'/,
  ],
  ['a problem that is only returned', (cluster) => addRule(cluster, 'acme/x', () => [PROBLEM]), /pass to `report`/],
  ['an async rule', (cluster) => addRule(cluster, 'acme/x', async () => undefined), /it is async/],
  [
    'a rule that no target would run',
    (cluster) => addRule(new Construct(cluster.node.root, 'empty'), 'acme/x', twoReplicas),
    /^empty: it has a rule, and no target/,
  ],
])('%s is an error', (_, build, message) => {
  expect(errors(build)).toEqual([expect.stringMatching(message)]);
});

test('a built-in check can be switched off for one construct', () => {
  const { warnings } = synth((cluster) => {
    const dotted = (id: string) => new Addon(cluster, id, { ...CHART, values: { 'a.b': 1 } });
    skipChecks(dotted('quiet'), 'dotted-key');
    dotted('loud');
  });
  expect(warnings).toEqual([expect.stringMatching(/^prod\/loud: /)]);
});

describe('a construct that lacks a required prop', () => {
  test('is reported once, whatever refers to it, and hides no mistake of another', () => {
    const found = errors((cluster) => {
      const broken = new Addon(cluster, 'broken', { ...CHART, version: 1 as Loose });
      const web = new Addon(cluster, 'web', { ...CHART, dependsOn: [broken], version: 'latest' });
      web.addLayer('late', { when: [Condition.addonReady(broken)], values: {} });
    });
    expect(found).toEqual([
      expect.stringMatching(/^prod\/broken: `version` is 1\./),
      expect.stringMatching(/^prod\/web: `version` is "latest"/),
    ]);
  });

  test('is not confused with a prop whose value is the word "invalid"', () => {
    const found = errors((cluster) => {
      new Addon(cluster, 'web', { ...CHART, version: 'invalid' });
      const traefik = new Traefik(cluster, 'traefik');
      const service = { name: 'web', namespace: 'apps', port: 80 };
      for (const id of ['one', 'two']) traefik.expose(id, { service, host: 'invalid' });
    });
    expect(found).toEqual([
      expect.stringContaining('neither a version nor a range'),
      expect.stringContaining('host invalid is served by'),
    ]);
  });
});

class Service extends ChartComponent {
  constructor(scope: Construct, definition: Loose) {
    super(scope, 'service', {}, { ...CHART, ...definition });
  }
}

test.each<[string, (cluster: Construct) => unknown, RegExp]>([
  ['a misspelt key of the definition', (cluster) => new Service(cluster, { configur: {} }), /Did you mean "configure"/],
  ['fields without `object`', (cluster) => new Service(cluster, { props: { a: text() } }), /Expected a shape/],
  ['a shape that is not called', () => object({ a: text as Loose }), /Expected a shape .* got a function/],
  ['the same, where it is required', () => required(text as Loose), /Expected a shape/],
  ['the same, in a list', () => listOf(text as Loose), /Expected a shape/],
  ['a service in place of its addon', (cluster) => chartValues(new Service(cluster, {}) as Loose), /service\.addon/],
])("a mistake in a service's own code is named: %s", (_, build, message) => {
  expect(() => errors(build)).toThrow(message);
});
