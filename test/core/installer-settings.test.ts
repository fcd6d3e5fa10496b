import { App, TerraformVariable } from 'cdktf';
import type { Construct } from 'constructs';
import { Addon, adopt, ManagedSecret, RepositoryLogin, SecretRef, Traefik, ValueLayer, type AddonProps } from 'keelson';
import { ClusterStack, type ClusterStackProps } from 'keelson/terraform';
import { CHART, errors, messages, outputOf, synth, tempDir, terraform, underOperator } from '../support';
import { lockCharts } from '../support/locked';

const web = (props: Partial<AddonProps>) => (cluster: Construct) =>
  void new Addon(cluster, 'web', { ...CHART, ...props });

function findings(
  build: (cluster: Construct, stack: ClusterStack) => void,
  props?: Partial<ClusterStackProps>,
): string[] {
  const stack = new ClusterStack(new App({ outdir: tempDir() }), 'prod', { kubeconfigPath: '/config', ...props });
  build(stack.target, stack);
  return (['error', 'warning'] as const).flatMap((severity) =>
    messages(stack.target, severity).map((text) => `${severity} ${text}`),
  );
}

describe('overrides', () => {
  test("patch the Application, the addon's after the target's", () => {
    const target = { overrides: { argoCd: { spec: { revisionHistoryLimit: 3, info: [{ name: 'a', value: 'b' }] } } } };
    const argoCd = { spec: { revisionHistoryLimit: 1, syncPolicy: { retry: null } } };
    const output = synth(
      web({ values: { a: null }, skipCrds: true, overrides: { argoCd, terraform: { lint: true } } }),
      target,
    );
    const { spec } = output.find('Application', 'web');
    expect(spec).toMatchObject({
      revisionHistoryLimit: 1,
      info: [{ name: 'a' }],
      syncPolicy: { automated: { prune: true } },
    });
    expect(spec.source.helm).toEqual({ releaseName: 'web', skipCrds: true, values: 'a: null\n' });
    expect(spec.syncPolicy).not.toHaveProperty('retry');
    expect(output.warnings).toEqual([]);
  });

  test('patch the helm_release of a built-in service', () => {
    const overrides = { terraform: { max_history: 5, atomic: null, description: '${a}' } };
    const stack = terraform((cluster) => new Traefik(cluster, 'traefik', { overrides }), {
      overrides: { terraform: { timeout: 900 } },
    });
    expect(stack.resource.helm_release.traefik).toMatchObject({ max_history: 5, timeout: 900, description: '$${a}' });
    expect(stack.resource.helm_release.traefik).not.toHaveProperty('atomic');
  });

  test.each<[object, RegExp]>([
    [{ spec: { revisonHistoryLimit: 3 } }, /revisonHistoryLimit[^]*"revisionHistoryLimit"/],
    [{ spec: { revisionHistoryLimit: 'three' } }, /spec.revisionHistoryLimit/],
    [{ spec: { project: null } }, /spec.project/],
    [{ kind: 'Other' }, /changes the kind/],
    [{ spec: { info: [{ name: 'a', value: SecretRef.named('a') }] } }, /holds a SecretRef/],
  ])('%j is refused for an Application', (argoCd, message) => {
    expect(errors(web({ overrides: { argoCd: { ...argoCd } } })).join()).toMatch(message);
  });

  test.each<[object, RegExp]>([
    [{ maxHistory: 3 }, /^error .*is no argument of helm_release[^]*"max_history"/],
    [{ timeout: '5m' }, /^error .*timeout` must be/],
    [{ chart: null }, /^error .*removes `chart`/],
    [{ repository_password: 'opensesame' }, /^error (?![^]*opensesame).*would write a secret/],
    [{ namespace: 'other' }, /^warning .*guards do not see[^]*`namespace`/],
  ])('%j is a finding for a helm_release', (patch, message) => {
    expect(findings(web({ overrides: { terraform: { ...patch } } }))[0]).toMatch(message);
  });
});

describe('typed settings', () => {
  const release = (props: Partial<AddonProps>): unknown => terraform(web(props)).resource.helm_release.web;

  test("a long timeout also lifts the provider's own limit", () => {
    expect(release({ helm: { timeout: 1800 } })).toMatchObject({
      atomic: true,
      timeout: 1800,
      timeouts: { create: '7200s' },
    });
  });

  test('without a wait there is no rollback, since that would wait', () => {
    for (const props of [{ helm: { wait: false } }, { overrides: { terraform: { wait: false } } }]) {
      expect(release(props)).toMatchObject({ wait: false });
      expect(release(props)).not.toHaveProperty('atomic');
    }
  });

  test('atomic is refused where it could delete data', () => {
    expect(findings(web({ holdsData: true, helm: { atomic: true } }))).toEqual([
      expect.stringMatching(/^error .*holds data/),
    ]);
  });

  test('automated.enabled reaches Argo CD, and the operator gets a policy that means the same', () => {
    const syncPolicy = { automated: { enabled: false, prune: true } };
    expect(synth(web({ syncPolicy })).find('Application', 'web').spec.syncPolicy).toMatchObject(syncPolicy);
    expect(
      outputOf(underOperator(web({ syncPolicy }))).find('Addon', 'web').spec.backend.syncPolicy,
    ).not.toHaveProperty('automated');
  });

  test("a prop that the target cannot honour is a warning, but not a service's own default", () => {
    const ignored = (texts: string[]): unknown[] => texts.map((text) => /`(\S+)` has no effect/.exec(text)?.[1]);
    const props = { helm: { wait: true }, skipCrds: true, project: 'a', overrides: { argoCd: {} } };
    expect(ignored(synth(web(props)).warnings)).toEqual(['helm']);
    expect(ignored(messages(underOperator(web(props)), 'warning'))).toEqual(['helm', 'skipCrds', 'overrides.argoCd']);
    expect(ignored(findings(web(props)))).toEqual(['project']);
    expect(findings((cluster) => new Traefik(cluster, 'traefik'))).toEqual([]);
  });
});

describe('a SecretRef in values', () => {
  const password = SecretRef.named('password');

  test("under Argo CD is an error that names the chart's key for an existing Secret", () => {
    const defaults = { auth: { password: '', existingSecret: '' }, adminPassword: '', admin: { existingSecret: '' } };
    lockCharts({ name: 'echo', defaults });
    expect(errors(web({ values: { auth: { password }, adminPassword: password } }))).toEqual([
      expect.stringMatching(/auth.password holds a SecretRef[^]*`auth.existingSecret`/),
      expect.stringMatching(/adminPassword holds a SecretRef[^]*`admin.existingSecret`/),
    ]);
  });

  test('is not written by the operator from a layer that no addon uses', () => {
    const target = underOperator((cluster) => new ValueLayer(cluster, 'a', { values: { password } }));
    expect(messages(target, 'error')).toEqual([expect.stringContaining('holds a SecretRef')]);
  });

  test('in a list is refused beside a value that --set cannot give', () => {
    expect(findings(web({ values: { users: [{ password, share: 0.5 }] } }))).toEqual([
      expect.stringMatching(/^error .*users\[0\].share is in a list with a SecretRef/),
    ]);
  });
});

describe('a RepositoryLogin', () => {
  const login = (url: string) => (cluster: Construct) => {
    new RepositoryLogin(cluster, 'login', { url, username: 'robot', password: SecretRef.named('token') });
    new Addon(cluster, 'web', { ...CHART, repoUrl: `${url}/team` });
  };

  test("becomes a Secret for Argo CD, in Argo CD's cluster and before the addon", () => {
    const output = synth(login('oci://registry.example.com'), { secretStore: { name: 'vault' }, destination: 'edge' });
    const [secret, application] = ['ExternalSecret', 'Application'].map((kind) =>
      output.objects.find((each) => each.kind === kind),
    );
    expect(secret.metadata.namespace).toBe('argocd');
    expect(secret.spec.target.template).toMatchObject({
      metadata: { labels: { 'argocd.argoproj.io/secret-type': 'repo-creds' } },
      data: { url: 'registry.example.com', type: 'helm', enableOCI: 'true', username: 'robot' },
    });
    const [first, second] = [secret, application].map(({ metadata }) =>
      Number(metadata.annotations['argocd.argoproj.io/sync-wave']),
    );
    expect(first).toBeLessThan(second!);
  });

  test('for a Helm repository is refused under Terraform, which would keep it in the state', () => {
    expect(findings(login('https://charts.example.com'))).toEqual([
      expect.stringMatching(/^error [^]*secret-in-state/),
    ]);
    expect(findings(login('oci://registry.example.com'))).toEqual([]);
  });
});

test('adopt says so where it cannot import', () => {
  const build = (cluster: Construct, stack: ClusterStack): void => {
    const password = new TerraformVariable(stack, 'password', { type: 'string', sensitive: true }).stringValue;
    adopt(new ManagedSecret(cluster, 'login', { namespace: 'default', data: { password } }));
  };
  expect(findings(build)).toEqual([expect.stringMatching(/^warning .*Secret default\/login is not adopted/)]);
});
