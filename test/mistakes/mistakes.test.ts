import { App as TerraformApp } from 'cdktf';
import type { Construct } from 'constructs';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { ClusterStack } from '../../lib/terraform';
import { Addon, MetalLb, Traefik } from '../../lib';
import { CHART, synth, tempDir } from '../support';
import { mistakes as addons } from './addons';
import { mistakes as core } from './core';
import { CRASH, failure, type Mistake, type TargetKind } from './mistake';
import { mistakes as platform } from './platform';
import { mistakes as rbac } from './rbac';
import { CALLS, variants } from './sweep';
import { mistakes as yandex } from './yandex';

const KINDS: readonly TargetKind[] = ['argocd', 'operator', 'terraform'];

const NODE_PORT = { service: { spec: { type: 'NodePort' } } };
const outdir = tempDir();

function synthesize(kind: TargetKind, make: Mistake['make']): void {
  if (kind === 'terraform') {
    const app = new TerraformApp({ outdir });
    make(new ClusterStack(app, 'prod', { kubeconfigPath: '/kubeconfig' }).target, app);
    return app.synth();
  }
  const app = new GitOpsApp({ outdir });
  make(new (kind === 'argocd' ? ArgoCdTarget : AddonOperatorTarget)(app, 'prod'), app);
  app.synth();
}

describe.each(Object.entries({ core, platform, addons, yandex, rbac }))('%s', (_, table) => {
  for (const { name, make, says, under = KINDS } of table) {
    test.each(under)(`${name} fails synthesis under %s`, (kind) => {
      const message = failure(() => synthesize(kind, make));
      expect(message).toMatch(says);
      expect(message).not.toMatch(CRASH);
    });
  }
});

test.each<[string, (cluster: Construct) => unknown, string]>([
  ['an empty target', () => undefined, 'nothing in the target'],
  ['a dotted key for an unknown chart', (c) => new Addon(c, 'a', { ...CHART, values: { 'a.b': 1 } }), 'as one key'],
  ['a pool of a network address', (c) => new MetalLb(c, 'lb', { addresses: ['192.0.2.0/32'] }), 'is one address'],
  [
    'a reserved address for a NodePort',
    (c) => new Traefik(c, 't', { address: MetalLb.existing(c, 'lb').reserve('192.0.2.5'), values: NODE_PORT }),
    'makes the Service a NodePort',
  ],
])('%s may be meant, and gets a warning', (_, make, says) => {
  expect(synth(make).warnings).toEqual([expect.stringContaining(says)]);
});

test.each(['1.x', 'v1', '*', '~> 1.2', '>= 1.0.0, < 2 || ^3.0.0-0', '1.2 - 1.4', '1.0.0-rc.1+b'])(
  'the version %s is no mistake',
  (version) => expect(synth((cluster) => new Addon(cluster, 'a', { ...CHART, version })).warnings).toEqual([]),
);

test.each(CALLS)('$name never crashes, whatever is wrong with its arguments', ({ args, call, under = 'argocd' }) => {
  const attempt = (given: unknown[]): string =>
    failure(() =>
      synthesize(under, (cluster, app) => {
        call(cluster, given as never[], app);
        // This error keeps thousands of attempts from writing files.
        if (given !== args) new Addon(app, 'stray', CHART);
      }),
    );
  expect(attempt(args)).toBe('');
  const crashes = [...variants(args)].map(([what, given]) => `${what}: ${attempt(given as unknown[])}`);
  expect(crashes.filter((message) => CRASH.test(message))).toEqual([]);
});
