import { App as TerraformApp } from 'cdktf';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AddonOperatorTarget, ArgoCdTarget, GitOpsApp } from '../../lib/gitops';
import { ClusterStack } from '../../lib/terraform';
import { Addon } from '../../lib';
import { CHART, synth, tempDir } from '../support';
import { failuresOf } from '../support/sweep';
import * as addons from './addons';
import { calls as otherCalls } from './calls';
import * as core from './core';
import { CRASH, failure, type Mistake, type NearMiss, type TargetKind } from './mistake';
import * as platform from './platform';
import * as rbac from './rbac';
import { makeCall, sweepCalls } from './sweep-calls';
import * as terraform from './terraform';
import * as yandex from './yandex';

const KINDS: readonly TargetKind[] = ['argocd', 'operator', 'terraform'];

const CALLS = [...otherCalls, ...addons.calls, ...yandex.calls, ...rbac.calls];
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

const TABLES = { core, platform, addons, yandex, rbac, terraform, calls: { mistakes: sweepCalls(otherCalls) } };

test.each(Object.entries(TABLES))('each mistake in the table "%s" fails synthesis, and says why', (_, { mistakes }) => {
  const cases = mistakes.flatMap(({ under = KINDS, ...mistake }) => under.map((kind) => ({ ...mistake, kind })));
  const failures = failuresOf(
    cases,
    ({ name, kind }) => `${name}, under ${kind}`,
    ({ kind, make, says }) => {
      const message = failure(() => synthesize(kind, make));
      if (message === '') throw new Error('It synthesized.');
      expect(message).toMatch(says);
      expect(message).not.toMatch(CRASH);
    },
  );
  expect(failures).toEqual([]);
});

test.each<NearMiss>([
  { name: 'an empty target', make: () => undefined, warns: 'nothing in the target' },
  {
    name: 'a dotted key for an unknown chart',
    make: (cluster) => new Addon(cluster, 'a', { ...CHART, values: { 'a.b': 1 } }),
    warns: 'as one key',
  },
  ...platform.nearMisses,
  ...rbac.nearMisses,
])('$name may be meant, and synthesizes', ({ make, warns }) => {
  expect(synth(make).warnings).toEqual(warns === undefined ? [] : [expect.stringContaining(warns)]);
});

test.each(['1.x', 'v1', '*', '~> 1.2', '>= 1.0.0, < 2 || ^3.0.0-0', '1.2 - 1.4', '1.0.0-rc.1+b'])(
  'the version %s is no mistake',
  (version) => expect(synth((cluster) => new Addon(cluster, 'a', { ...CHART, version })).warnings).toEqual([]),
);

test('each sweep starts from a call that synthesizes', () => {
  const failures = failuresOf(
    [...otherCalls, ...rbac.calls],
    ({ name }) => name,
    (call) => synthesize(call.under ?? 'argocd', (cluster) => makeCall(call, cluster)),
  );
  expect(failures).toEqual([]);
});

/**
 * Each public constructor, method and function that takes an argument, as `[class, member]`. The parts of
 * keelson/extend are left out: an app does not call them, but the services that are swept here do.
 */
function publicCalls(): [string, string][] {
  let owner = '';
  return readFileSync(join(__dirname, '../api-report.txt'), 'utf8')
    .replace(/^# keelson\/extend$.*?(?=^# )/ms, '')
    .split('\n')
    .flatMap((line): [string, string][] => {
      if (/^\S/.test(line)) owner = /^(?:abstract )?class (\w+)/.exec(line)?.[1] ?? '';
      const member = /^(?: +(?:static )?|function )(\w+)(?:<[^(]*>)?\((?!\))/.exec(line)?.[1];
      return member && (owner || line.startsWith('function')) ? [[owner, member]] : [];
    });
}

test('every public constructor, method and function is swept', () => {
  const members = publicCalls();
  const swept = new Set(CALLS.map(({ name }) => name));
  const isSwept = ([owner, member]: [string, string]): boolean =>
    swept.has(member === 'constructor' ? owner : `${owner}.${member}`) ||
    (swept.has(member) && members.filter(([, other]) => other === member).length === 1);
  // Only synthesis makes this one.
  expect(members.filter((each) => !isSwept(each))).toEqual([['SynthesisError', 'constructor']]);
});
