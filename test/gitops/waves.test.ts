// The annotations that tell Argo CD when and how to sync an object.
import { Construct } from 'constructs';
import { Addon, ClusterAccess, dependsOn, Principal } from 'keelson';
import { RootApplication } from 'keelson/gitops';
import { CHART, synth, type Loose } from '../support';
import { addObject } from '../support/objects';

const WAVE = 'argocd.argoproj.io/sync-wave';
const OPTIONS = 'argocd.argoproj.io/sync-options';
const COMPARE = 'argocd.argoproj.io/compare-options';
const NO_DEPENDENTS = 'keelson/no-dependents';
const OWN_FOLDER = { repository: { url: 'https://git.example.com/fleet.git', path: 'prod' } };

const inWave = (wave: number) => ({ metadata: { annotations: { [WAVE]: String(wave) } } });

function annotationsOf(apiVersion: string, kind: string, content?: Loose): Record<string, string> {
  const name = kind === 'CustomResourceDefinition' ? 'widgets.example.com' : 'a';
  return synth((cluster) => addObject(cluster, apiVersion, kind, name, content)).find(kind, name).metadata.annotations;
}

describe('sync options', () => {
  const text = (length: number) => ({ data: { page: 'x'.repeat(length) } });

  test.each([
    ['a ConfigMap', 'v1', 'ConfigMap', text(190_000), undefined],
    ['a ConfigMap too large for a client-side apply', 'v1', 'ConfigMap', text(210_000), 'ServerSideApply=true'],
    ['a CRD', 'apiextensions.k8s.io/v1', 'CustomResourceDefinition', {}, 'ServerSideApply=true'],
    ['a custom resource', 'example.com/v1', 'Widget', {}, 'SkipDryRunOnMissingResource=true'],
    ["one of Argo CD's own kinds", 'argoproj.io/v1alpha1', 'AppProject', { spec: {} }, undefined],
  ])('suit %s', (_, apiVersion, kind, content, options) =>
    expect(annotationsOf(apiVersion, kind, content)).toEqual({ [WAVE]: '0', [OPTIONS]: options }),
  );

  test('keep a namespace, which does not hold its Application out of sync once it has left Git', () => {
    expect(annotationsOf('v1', 'Namespace')).toEqual({
      [WAVE]: '-1',
      [OPTIONS]: 'Prune=false,Delete=false',
      [COMPARE]: 'IgnoreExtraneous',
    });
  });

  test("that the user set win over keelson's, and the rest are added", () => {
    const annotations = { [OPTIONS]: 'Validate=false, Prune=confirm' };
    expect(annotationsOf('v1', 'Namespace', { metadata: { annotations } })[OPTIONS]).toBe(
      'Validate=false,Prune=confirm,Delete=false',
    );
  });
});

describe('a wave that is set by hand', () => {
  test('is the least that an object or an addon gets', () => {
    const { wave } = synth((cluster) => {
      const base = new Addon(cluster, 'base', { ...CHART, ...inWave(12) });
      addObject(cluster, 'v1', 'ConfigMap', 'early', inWave(-15));
      dependsOn(addObject(cluster, 'v1', 'ConfigMap', 'pushed', inWave(3)), base);
    });
    expect([wave('ConfigMap', 'early'), wave('Application', 'base'), wave('ConfigMap', 'pushed')]).toEqual([
      -15, 12, 13,
    ]);
  });

  test('may be negative where many depend on many', () => {
    const { wave } = synth((cluster) => {
      const [early, late] = [new Construct(cluster, 'early'), new Construct(cluster, 'late')];
      for (const name of ['a', 'b']) addObject(early, 'v1', 'ConfigMap', name, inWave(-5));
      for (const name of ['c', 'd']) addObject(late, 'v1', 'ConfigMap', name, inWave(-5));
      dependsOn(late, early);
    });
    expect(wave('ConfigMap', 'c')).toBe(-4);
  });

  test("stays before the root's own", () => {
    const { wave } = synth((cluster) => [
      new Addon(cluster, 'late', { ...CHART, ...inWave(2000) }),
      new RootApplication(cluster, 'root', OWN_FOLDER),
    ]);
    expect(wave('Application', 'root')).toBe(2001);
  });

  test('is waited for, though an addon beside it that nothing depends on is not', () => {
    const { objects } = synth((cluster) => {
      new Addon(cluster, 'by-hand', { ...CHART, ...inWave(0) });
      new Addon(cluster, 'alone', CHART);
      addObject(cluster, 'v1', 'ConfigMap', 'settings');
      new Addon(cluster, 'top', { ...CHART, dependsOn: [new Addon(cluster, 'base', CHART)] });
    });
    expect(
      objects.filter(({ metadata }) => metadata.annotations[NO_DEPENDENTS]).map(({ metadata }) => metadata.name),
    ).toEqual(['alone']);
  });

  test('holds for a grant too', () => {
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' };
    expect(annotationsOf('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', { ...inWave(4), roleRef })[WAVE]).toBe(
      '4',
    );
  });
});

test("an addon that only the target's own root depends on does not hold the others back", () => {
  const { find } = synth((cluster) => {
    new RootApplication(cluster, 'root', { ...OWN_FOLDER, dependsOn: [new Addon(cluster, 'alone', CHART)] });
    new Addon(cluster, 'top', { ...CHART, dependsOn: [new Addon(cluster, 'base', CHART)] });
  });
  expect(find('Application', 'alone').metadata.annotations[NO_DEPENDENTS]).toBe('true');
});

test('moving grants to wave 0 takes along all that they follow, and nothing else', () => {
  const { wave } = synth((cluster) => {
    const [first, second, third, fourth] = ['first', 'second', 'third', 'fourth'].map((name) =>
      addObject(cluster, 'v1', 'ConfigMap', name),
    );
    const access = new ClusterAccess(cluster, 'access');
    access.grant('staff', { role: 'view', to: [Principal.group('staff')] });
    dependsOn(second!, first!);
    dependsOn(access, second!);
    dependsOn(fourth!, third!);
  });
  expect(wave('ClusterRoleBinding', 'staff-view')).toBe(0);
  expect(['first', 'second', 'third', 'fourth'].map((name) => wave('ConfigMap', name))).toEqual([-2, -1, 0, 1]);
});

test('a grant that follows a workload is not moved', () => {
  const { wave } = synth((cluster) => {
    const access = new ClusterAccess(cluster, 'access');
    access.grant('staff', { role: 'view', to: [Principal.group('staff')] });
    dependsOn(access, addObject(cluster, 'apps/v1', 'Deployment', 'web'));
  });
  expect([wave('Deployment', 'web'), wave('ClusterRoleBinding', 'staff-view')]).toEqual([0, 1]);
});

test("only an Application is taken for the target's own root", () => {
  expect(annotationsOf('example.com/v1', 'Widget', { spec: { source: { path: 'prod' } } })[WAVE]).toBe('0');
});
