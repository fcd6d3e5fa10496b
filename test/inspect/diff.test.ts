import { diff } from '../../lib/inspect/diff';
import type { Output } from '../../lib/inspect/diff/read-output';
import type { JsonMap } from '../../lib/values/json';
import { addon, selector, value } from '../operator/support';

function output(...objects: JsonMap[]): Output {
  return { manifests: objects.map((object) => ({ object, path: '' })), stacks: [] };
}

test('a namespace on an object that cannot have one is no difference', () => {
  const volume = (metadata: JsonMap): JsonMap => ({ apiVersion: 'v1', kind: 'PersistentVolume', metadata });
  expect(diff(output(volume({ name: 'a', namespace: 'web' })), output(volume({ name: 'a' })))).toMatchObject({
    different: false,
    destructive: [],
  });
});

test('the AddonValues of a new addon whose values cannot be computed are listed as objects', () => {
  const { clusters, warnings } = diff(output(), output(addon('web'), value('web', 'default', 'a: {{ .Variables.x }}')));
  expect(clusters).toMatchObject([{ addons: [{ name: 'web' }], objects: [{ name: 'web-default', status: 'added' }] }]);
  expect(warnings).toEqual([expect.stringContaining('The new values of "web" are not known')]);
});

test('a shared AddonValue is listed as an object if one of its addons cannot show the change', () => {
  const broken = addon('b', [], { valuesSelectors: [selector('a', 'default'), selector('b', 'bad')] });
  const fleet = (text: string): Output =>
    output(addon('a'), broken, value('a', 'default', text), value('b', 'bad', '['));
  expect(diff(fleet('x: 1'), fleet('x: 2')).clusters).toMatchObject([
    { addons: [{ name: 'a', values: [{ path: 'x', after: 2 }] }], objects: [{ name: 'a-default' }] },
  ]);
});

test("an object of Flux's that Argo CD delivers does not make the output count as Flux's", () => {
  const inWave = (wave: string, apiVersion: string, kind: string): JsonMap => ({
    ...{ apiVersion, kind },
    metadata: { name: 'a', namespace: 'a', annotations: { 'argocd.argoproj.io/sync-wave': wave } },
  });
  const flux = inWave('0', 'kustomize.toolkit.fluxcd.io/v1', 'Kustomization');
  const { clusters } = diff(output(inWave('0', 'v1', 'ConfigMap')), output(inWave('1', 'v1', 'ConfigMap'), flux));
  expect(clusters[0]?.objects.map(({ kind, status }) => `${kind} ${status}`).sort()).toEqual([
    'ConfigMap changed',
    'Kustomization added',
  ]);
});
