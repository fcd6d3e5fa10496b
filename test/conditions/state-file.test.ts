import {
  EMPTY_STATE,
  formatStateFile,
  isRecordable,
  recordedReading,
  recordedValues,
} from '../../lib/conditions/state-file';
import type { StateFile } from '../../lib/conditions/state-file';
import { parseStateFile } from '../../lib/core/fleet/parse-state-file';

const flags = { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'default', name: 'flags' };
const gone = { ...flags, name: 'gone' };
const secret = { ...flags, kind: 'Secret' };
const value = { name: 'team', labels: { a: '1', b: '2' }, values: 'x: 1' };

const STATE: StateFile = {
  ...EMPTY_STATE,
  objects: [
    { ...gone, exists: false, readings: {} },
    { ...flags, exists: true, readings: { '$.data.mode': { is: 'found', value: 'on' } } },
    { ...secret, exists: true, readings: { '$.data.key': { is: 'found', value: 'aHVudGVyMg==' } } },
  ],
  selections: [{ matchLabels: { b: '2', a: '1' }, found: [value] }],
  latched: { web: ['b', 'a'], db: ['c'] },
  created: ['web', 'db'],
};

test('a file answers what was recorded, and nothing else', () => {
  const file = parseStateFile(formatStateFile(STATE));
  expect(recordedReading(file, flags, '$.data.mode')).toEqual({ is: 'found', value: 'on' });
  expect(recordedReading(file, gone, '$.anything')).toEqual({ is: 'no object' });
  expect(recordedReading(file, flags, 'constructor')).toBeUndefined();
  expect(recordedReading(file, { ...flags, namespace: 'other' }, '$.data.mode')).toBeUndefined();
  expect(recordedValues(file, { a: '1', b: '2' })).toEqual([value]);
  expect(recordedValues(file, { a: '1' })).toBeUndefined();
});

test('the text does not depend on the order of recording', () => {
  const latched = { db: ['c'], web: ['a', 'b'] };
  const other = { ...STATE, objects: STATE.objects.toReversed(), latched, created: ['db', 'web'] };
  expect(formatStateFile(other)).toBe(formatStateFile(STATE));
});

test("a Secret's data is written only as found", () => {
  const file = parseStateFile(formatStateFile(STATE));
  expect(recordedReading(file, secret, '$.data.key')).toEqual({ is: 'found', value: null });
});

test.each(['$.type', '.type', '$.metadata.name', "$['metadata']['labels']['a.io/b']", '.metadata.labels.a\\.io/b'])(
  '%s of a Secret is recordable',
  (path) => expect(isRecordable(secret, path)).toBe(true),
);

test.each(['$', '', '$.data', '$..type', '$.metadata', '$.metadata.annotations', "$['type','data']", '{.type}{.data}'])(
  '%j of a Secret is not recordable',
  (path) => expect(isRecordable(secret, path)).toBe(false),
);

test.each([
  ['{"version": 1', 'it is not JSON'],
  ['{\n<<<<<<< HEAD\n}', 'line 2 has an unresolved merge conflict'],
  ['', 'it is empty'],
  ['```json\n{}\n```', 'line 1 has a Markdown code fence'],
  ['{\n// note\n}', 'line 2 has a comment'],
  ['{"a": "// ,]",\n"created": ["web",\n]}', 'line 2 has a comma after the last item'],
  ['{\n"version": 1\n"created": []}', 'from line 3 on'],
  ['{"version": 1, "latches": {}}', 'the unknown key "latches"'],
  ['[]', 'no `version`'],
  ['{"version": 2}', 'Upgrade keelson'],
  ['{"version": 1, "latched": {"web": "a"}}', '`latched["web"]`'],
  ['{"version": 1, "objects": [{"apiVersion": "v1"}]}', '`objects[0].kind`'],
])('%j is refused', (text, cause) => {
  expect(() => parseStateFile(text)).toThrow(cause);
});
