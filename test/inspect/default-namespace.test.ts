import { check } from '../../lib/inspect/check';
import { diff } from '../../lib/inspect/diff';
import { indexManifests } from '../../lib/inspect/operator-objects';
import type { JsonMap } from '../../lib/values/json';

const objectsIn = (namespace?: string): JsonMap[] => {
  const metadata = { name: 'data', ...(namespace && { namespace }) };
  const roleRef = { kind: 'ClusterRole', name: 'edit' };
  return [
    { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata },
    { apiVersion: 'example.com/v1', kind: 'Widget', metadata },
    {
      ...{ apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'RoleBinding', metadata },
      ...{ roleRef, subjects: [{ kind: 'ServiceAccount', name: 'web' }] },
    },
  ];
};
const output = (objects: JsonMap[]) => ({
  manifests: objects.map((object) => ({ object, path: 'a.yaml' })),
  stacks: [],
});

test('diff takes a missing namespace for `default`, and for no other', () => {
  expect(diff(output(objectsIn()), output(objectsIn('default')))).toMatchObject({ different: false, destructive: [] });
  expect(diff(output(objectsIn()), output(objectsIn('shop'))).destructive).toContainEqual(
    expect.objectContaining({ subject: 'PersistentVolumeClaim data', kind: 'removed-data' }),
  );
});

test('check finds an object that is given with `default` and without', () => {
  const duplicates = check({ objects: [...objectsIn(), ...objectsIn('default')] });
  expect(duplicates.filter((finding) => finding.check === 'duplicate')).toHaveLength(3);
});

test('a source or a criterion finds an object without a namespace in `default`', () => {
  const { state } = indexManifests(objectsIn(), { read: () => ({ is: 'no object' }) });
  const read = (namespace: string) =>
    state.read({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', name: 'data', namespace }, '.metadata.name');
  expect([read('default'), read('shop')]).toEqual([{ is: 'found', value: 'data' }, { is: 'no object' }]);
});
