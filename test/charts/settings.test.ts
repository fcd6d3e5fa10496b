import { renderSettings } from '../../lib/charts/settings';
import { settingsIn } from '../../lib/charts/settings/overrides';
import { setsValueAt } from '../../lib/charts/settings/values';
import { causeIn } from '../../lib/charts/helm-output';
import { readStack } from '../../lib/inspect/diff/terraform';
import type { JsonMap } from '../../lib/values/json';
import { UNKNOWN_NAME } from '../../lib/values/unknown';

const rendered = (overrides: JsonMap) => renderSettings(settingsIn(overrides), { apiVersions: [] });
const source = (settings: JsonMap) => ({ spec: { source: settings } });

test.each([
  ['$ARGOCD_APP_NAME-web', `${UNKNOWN_NAME}-web`],
  ['${ARGOCD_APP_REVISION}', UNKNOWN_NAME],
  ['pa$$word', 'pa$word'],
  ['pa$word', 'pa'],
  ['$12', '2'],
  ['5 $ and 6$', '5 $ and 6$'],
])('Argo CD expands the parameter %s, and Terraform does not', (value, expanded) => {
  expect(rendered(source({ helm: { parameters: [{ name: 'a', value }] } })).flags).toEqual([`--set=a=${expanded}`]);
  expect(rendered({ set: [{ name: 'a', value }] }).flags).toEqual([`--set=a=${value}`]);
});

test.each<[string, JsonMap]>([
  ['helm.valuesObject', source({ helm: { valuesObject: { a: 1 } } })],
  ['targetRevision', source({ targetRevision: '2.0.0' })],
  ['kustomize.components', source({ kustomize: { components: ['a'] } })],
  ['sources', { spec: { sources: ['self', { path: 'more' }] } }],
  ['values', { spec: { values: { a: 1 } } }],
  ['valuesFiles', { spec: { chart: { spec: { valuesFiles: ['a.yaml'] } } } }],
  ['postrender', { postrender: { binary_path: 'a' } }],
])('a rendering says that it does not follow %s', (name, overrides) => {
  expect(rendered(overrides).ignored).toEqual([name]);
});

test('settings that change no object leave the rendering as it is', () => {
  const overrides = { spec: { revisionHistoryLimit: 2, sources: [{ ref: 'values' }] }, max_history: 3 };
  expect(rendered(overrides)).toEqual({ apiVersions: [], flags: [] });
});

test("Flux's `disableHooks` and `commonMetadata` are followed", () => {
  const { flags, kustomization } = rendered({
    spec: { install: { disableHooks: true }, commonMetadata: { labels: { team: 'a' } } },
  });
  expect(flags).toEqual(['--no-hooks']);
  expect(kustomization?.patches).toEqual([{ target: { name: '.*' }, patch: expect.stringContaining('{"team":"a"}') }]);
});

test('a setting replaces its own key and what is below it, and no other', () => {
  const settings = settingsIn({ spec: { valuesFrom: [{ name: 'a', targetPath: 'auth.user' }, { name: 'b' }] } });
  const paths = ['auth.user', 'auth.user.name', 'auth.user[0]', 'auth.username', 'auth', 'b', ''];
  expect(paths.filter((path) => setsValueAt(settings, path))).toEqual(paths.slice(0, 3));
});

test("Terraform's escape is undone in the `set` of an output", () => {
  const stack = { resource: { helm_release: { web: { chart: 'web', set: [{ name: 'a', value: '$${HOME}' }] } } } };
  const { flags } = renderSettings(readStack(stack, '.').addons[0]!.delivery.real, { apiVersions: [] });
  expect(flags).toEqual(['--set=a=${HOME}']);
});

test('what follows a comma in a value of `set` is not quoted', () => {
  const cause = causeIn('Error: failed parsing --set data: key "tail99" has no value\n', {});
  expect(cause).toBe('failed parsing --set data: a value has a comma, which needs a backslash before it');
});
