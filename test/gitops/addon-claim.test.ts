import type { Construct } from 'constructs';
import { parse } from 'yaml';
import { ValueRef } from '../../lib';
import { AddonClaim, AddonTemplate, type AddonTemplateProps } from '../../lib/gitops';
import { renderTemplate } from '../../lib/values/template';
import { CHART, errors, synth, type Loose } from '../support';

interface Variables {
  version: string;
  note: string;
  'clean-up': boolean;
}

const TEXT = 'yes: "{{ .x }}"\n\\ \u0085 \x7f 🚢';
const VARIABLES = { version: '1.10', note: TEXT, 'clean-up': false };
const SHOP = { kubeconfigSecretName: 'shop-kubeconfig', namespace: 'clusters' };

function echo(cluster: Construct): AddonTemplate<Variables> {
  return new AddonTemplate<Variables>(cluster, 'echo', {
    addon: (v) => ({
      ...CHART,
      version: v.version,
      finalizer: v['clean-up'],
      variables: { note: v.note, fixed: '{{ kept }}' },
    }),
  });
}

function claim(cluster: Construct, props: Loose = {}): void {
  new AddonClaim(cluster, 'shop-echo', { template: echo(cluster), cluster: SHOP, variables: VARIABLES, ...props });
}

/** The Addon that the claim controller would create. */
function claimed(build: (cluster: Construct) => void): Loose {
  const { find } = synth(build);
  const Values = JSON.parse(JSON.stringify(find('AddonClaim', 'shop-echo')));
  const context = { Values, Vars: Values.spec.variables ?? {} };
  return parse(renderTemplate(find('AddonTemplate', 'echo').spec.template, context, { floats: true }));
}

describe('AddonTemplate', () => {
  test('variables keep their type and text, and other braces stay text', () => {
    expect(claimed(claim).spec).toMatchObject({
      chart: 'echo',
      version: '1.10',
      targetCluster: 'in-cluster',
      targetNamespace: 'apps',
      backend: { namespace: 'argocd', finalizer: false },
      variables: { note: TEXT, fixed: '{{ kept }}' },
    });
  });

  test.each([
    [{}, 'echo', 'claim'],
    [{ addonName: '123', valuesLabel: 'tenant' }, '123', 'tenant'],
  ])("selects the claim's values with %j", (props, addon, values) => {
    expect(claimed((cluster) => claim(cluster, props)).spec.valuesSelectors).toEqual([
      {
        name: 'claim',
        priority: 50,
        matchLabels: { 'addons.in-cloud.io/addon': addon, 'addons.in-cloud.io/values': values },
      },
    ]);
  });

  test("puts an OCI chart's name in the URL", () => {
    const { spec } = claimed((cluster) => {
      const addon = () => ({ ...CHART, repoUrl: 'oci://registry.example.com/charts' });
      new AddonClaim(cluster, 'shop-echo', { template: new AddonTemplate(cluster, 'echo', { addon }), cluster: SHOP });
    });
    expect(spec).toMatchObject({ repoURL: 'oci://registry.example.com/charts/echo', path: '.' });
    expect(spec.chart).toBeUndefined();
  });

  test('passes raw text through', () => {
    const raw = 'spec:\n  version: {{ .Vars.version | quote }}\n';
    const { find } = synth((cluster) => new AddonTemplate(cluster, 'echo', { raw }));
    expect(find('AddonTemplate', 'echo').spec.template).toBe(raw);
  });

  test.each<[AddonTemplateProps<Loose>, string]>([
    [{}, 'neither `addon` nor `raw`'],
    [{ addon: () => CHART, raw: 'a: b' }, 'both `addon` and `raw`'],
    [{ raw: 'a: b\nc: {{ .Vars.x | nosuch }}' }, '`raw`, line 2'],
    [{ addon: () => ({ ...CHART, path: 'charts/echo' }) }, 'both `chart` and `path`'],
    [{ addon: () => ({ ...CHART, repoUrl: 'git@example.com:x' }) }, '`addon.repoUrl`'],
    [{ addon: (v: Loose) => ({ ...CHART, namespace: `team-${v.team}` }) }, '"team" is used inside text'],
    [{ addon: (v: Loose) => ({ ...CHART, chart: v.chart, repoUrl: 'oci://r.example.com' }) }, 'from its URL'],
  ])('refuses bad props (%#)', (props, message) => {
    expect(errors((cluster) => new AddonTemplate(cluster, 'echo', props))).toEqual([expect.stringContaining(message)]);
  });
});

describe('AddonClaim', () => {
  test('sits beside the kubeconfig Secret, after its template', () => {
    const { find, wave } = synth((cluster) => claim(cluster, { controlPlane: true, version: 'v1.31.4' }));
    expect(find('AddonClaim', 'shop-echo')).toMatchObject({
      metadata: { namespace: 'clusters', annotations: { 'external-status/type': 'controlplane' } },
      spec: {
        addon: { name: 'echo' },
        templateRef: { name: 'echo' },
        credentialRef: { name: 'shop-kubeconfig' },
        version: 'v1.31.4',
        valuesString: '{}\n',
      },
    });
    expect(wave('AddonClaim', 'shop-echo')).toBeGreaterThan(wave('AddonTemplate', 'echo'));
  });

  test("its values come through the other operator's template pass unchanged", () => {
    const values = { alert: '{{ $labels.pod }} is down', text: 'yes: "{{ .x }}"\n\\ 🚢', gone: null };
    const { spec } = synth((cluster) => claim(cluster, { values })).find('AddonClaim', 'shop-echo');
    expect(parse(renderTemplate(spec.valuesString, {}))).toEqual(values);
  });

  test.each([
    [{ variables: { ...VARIABLES, version: undefined } }, 'lacks the variable "version", which prod/echo uses'],
    [{ variables: { ...VARIABLES, version: 1.1 } }, '`variables.version` is 1.1'],
    [{ variables: { ...VARIABLES, 'clean-up': 'no' } }, 'true or false'],
    [{ cluster: 'shop-kubeconfig' }, '`namespace` is missing'],
    [{ cluster: null, namespace: 'clusters' }, '`cluster` is null'],
    [{ namespace: 'other' }, 'kubeconfig is in "clusters"'],
    [{ addonName: 'a'.repeat(54) }, 'at most 53'],
    [{ template: {} }, 'an AddonTemplate'],
    [{ values: { text: TEXT } }, 'U+0085 at text, which the operator cannot pass on'],
    [{ values: { a: ValueRef.variable('zone') } }, 'does not give to its addon'],
  ])('refuses %j', (props, message) => {
    expect(errors((cluster) => claim(cluster, props))).toEqual([expect.stringContaining(message)]);
  });

  test("its values can read the templated addon's variables", () => {
    const values = { note: ValueRef.variable('note') };
    const { spec } = synth((cluster) => claim(cluster, { values })).find('AddonClaim', 'shop-echo');
    expect(parse(renderTemplate(spec.valuesString, { Variables: { note: 'a: b' } }))).toEqual({ note: 'a: b' });
  });

  test('its variables are copied on the way in', () => {
    const variables = { sizes: [1] };
    const { find } = synth((cluster) => {
      new AddonClaim(cluster, 'shop-echo', { template: 'echo', cluster: SHOP, variables });
      variables.sizes.push(2);
    });
    expect(find('AddonClaim', 'shop-echo').spec.variables).toEqual({ sizes: [1] });
  });

  test('two claims cannot install one addon into one cluster', () => {
    const found = errors((cluster) => {
      for (const id of ['a', 'b']) new AddonClaim(cluster, id, { template: 'echo', cluster: SHOP });
      new AddonClaim(cluster, 'c', { template: 'echo', cluster: 'blog-kubeconfig', namespace: 'clusters' });
    });
    expect(found).toEqual([expect.stringMatching(/^prod\/b.*prod\/a.* claims the addon "echo"/)]);
  });
});
