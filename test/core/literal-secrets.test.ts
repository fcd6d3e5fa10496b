import type { Construct } from 'constructs';
import { errors } from '../support';
import { addObject } from '../support/objects';

const SECRET = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'login' } };

const plain = (content: object) => (cluster: Construct) => addObject(cluster, 'v1', 'Secret', 'login', content);
const embedded = (content: object) => (cluster: Construct) =>
  addObject(cluster, 'example.com/v1', 'Bundle', 'all', { spec: { items: [{ ...SECRET, ...content }] } });

test.each([
  ['one literal key beside a reference', { stringData: { user: '${USER}', password: 'hunter2' } }],
  [
    'one literal field beside a field of references',
    { data: { user: '${USER}' }, stringData: { password: 'hunter2' } },
  ],
  ['a number', { stringData: { pin: 1234 } }],
])('a Secret inside another object is refused with %s', (_, content) =>
  expect(errors(embedded(content))).toEqual([
    expect.stringContaining('holds a Secret with literal data at `spec.items[0]`'),
  ]),
);

test("a Secret inside another object may hold empty text and another tool's variables", () => {
  expect(errors(embedded({ stringData: { user: '${USER}', password: '', unset: null } }))).toEqual([]);
});

test('the field that SOPS adds to a Secret is not taken for data', () => {
  expect(errors(plain({ sops: { version: '3.9.0' } }))).toEqual([]);
  expect(errors(plain({ spec: { version: '3.9.0' } }))).toEqual([
    expect.stringContaining('cannot hold data in `spec`'),
  ]);
});

describe("skipping 'literal-secret'", () => {
  const content = { stringData: { password: 'hunter2' } };
  const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': JSON.stringify({ ...SECRET, ...content }) };

  test.each([
    ['a Secret', plain(content)],
    ['a Secret inside another object', embedded(content)],
    ['a copy in an annotation', plain({ metadata: { annotations } })],
  ])('allows literal data in %s', (_, build) => {
    expect(errors(build)).toEqual([expect.stringContaining('would be written to the output')]);
    expect(errors(build, { skipChecks: ['literal-secret'] })).toEqual([]);
  });
});
