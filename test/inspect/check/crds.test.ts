import { checkCustomResources } from '../../../lib/inspect/check/crds';
import { formatPath, type JsonMap } from '../../../lib/values/json';
import { widget, widgetCrd, WIDGET_CASES } from './widgets';

const check = (...objects: JsonMap[]) => checkCustomResources(objects, [widgetCrd()]);

test.each(WIDGET_CASES)('%s', (...[, object, blamed]) => {
  expect(check(object).map(({ severity, path = [] }) => `${severity} ${formatPath(path)}`)).toEqual(
    blamed ? [`error ${blamed}`] : [],
  );
});

test.each([
  [widget({ colur: 'red' }), 'colour'],
  [widget({ colour: 'rde' }), 'red'],
  [widget({}, { colour: 'red' }), 'spec.colour'],
  [widget({}, { kind: 'Widgit' }), 'Widget'],
  [widget({}, { apiVersion: 'example.com/v2' }), 'example.com/v1'],
])('suggests what was meant (%#)', (object, meant) => {
  expect(check(object)).toMatchObject([{ object, fix: `Did you mean "${meant}"?` }]);
});

test('warns once of a kind with no CRD, and not of built-in kinds', () => {
  const gateway = { apiVersion: 'gateway.networking.k8s.io/v1', kind: 'Gateway' };
  const builtIn = ['v1', 'apps/v1', 'networking.k8s.io/v1'].map((apiVersion) => ({ apiVersion, kind: 'Any' }));
  expect(check(gateway, { ...gateway }, ...builtIn)).toMatchObject([{ severity: 'warning', check: 'no-crd' }]);
});

test('uses a CRD among the objects, and changes neither', () => {
  const objects = [widget({ colur: 'red', size: null }), widgetCrd()];
  const before = structuredClone(objects);
  expect(checkCustomResources(objects, [])).toMatchObject([{ check: 'unknown-field' }]);
  expect(objects).toEqual(before);
});

test('passes what only Terraform knows', () => {
  const unknown = '(known to Terraform)';
  expect(check(widget({ size: unknown, colour: `x${unknown}`, tags: [unknown, unknown], ports: unknown }))).toEqual([]);
});

test('keeps values out of its messages', () => {
  const findings = check(widget({ size: 'hunter2', colour: 'hunter2', code: 'hunter2' }));
  expect(findings).toHaveLength(3);
  expect(findings.map(({ message, fix }) => message + fix).join()).not.toContain('hunter2');
});

test('reports a broken schema once, and only if it is used', () => {
  const crds = [widgetCrd({ size: { type: 'numeral' } })];
  expect(checkCustomResources([], crds)).toEqual([]);
  expect(checkCustomResources([widget({}), widget({})], crds)).toMatchObject([{ severity: 'warning' }]);
});
