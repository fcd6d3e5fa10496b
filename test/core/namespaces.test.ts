import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { Addon } from '../../lib';
import { CHART, errors, synth } from '../support';

const labelled = (cluster: Construct, id: string, namespaceLabels: Record<string, string>, namespace = 'apps') =>
  new Addon(cluster, id, { ...CHART, namespace, namespaceLabels });

test("emits a namespace once, first and protected, with everyone's labels", () => {
  const { objects } = synth((cluster) => {
    labelled(cluster, 'a', { a: '1' });
    labelled(cluster, 'b', { b: '2' });
    new ApiObject(cluster, 'own', {
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { name: 'apps', labels: { c: '3' } },
    });
  });
  expect(objects.map(({ kind }) => kind)).toEqual(['Namespace', 'Application', 'Application']);
  expect(objects[0].metadata.labels).toEqual({ a: '1', b: '2', c: '3' });
  expect(objects[0].metadata.annotations['argocd.argoproj.io/sync-options']).toBe('Prune=false,Delete=false');
  expect(objects[1].spec.syncPolicy.syncOptions).not.toContain('CreateNamespace=true');
});

test('an addon that needs no labels leaves its namespace to the installer', () => {
  const { objects } = synth((cluster) => new Addon(cluster, 'app', CHART));
  expect(objects).toHaveLength(1);
  expect(objects[0].spec.syncPolicy.syncOptions).toContain('CreateNamespace=true');
});

test('never emits a built-in or existing namespace, and says which labels it then lacks', () => {
  const { objects, warnings } = synth(
    (cluster) => [labelled(cluster, 'a', { a: '1' }), labelled(cluster, 'b', {}, 'kube-system')],
    { existingNamespaces: ['apps'] },
  );
  expect(objects.map(({ kind }) => kind)).toEqual(['Application', 'Application']);
  expect(warnings).toEqual([expect.stringContaining('does not get the labels {"a":"1"}')]);
});

test('refuses two values for one label', () => {
  expect(errors((cluster) => [labelled(cluster, 'a', { level: 'x' }), labelled(cluster, 'b', { level: 'y' })])).toEqual(
    [expect.stringContaining('needs the label level to be "y" here, and "x" for prod/a')],
  );
});

test("a label under Pod Security's prefix that resembles none of its own is kept", () => {
  const labels = { 'pod-security.kubernetes.io/exempt': 'true' };
  expect(synth((cluster) => labelled(cluster, 'a', labels)).find('Namespace', 'apps').metadata.labels).toEqual(labels);
});
