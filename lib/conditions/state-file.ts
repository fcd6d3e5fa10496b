// The record of a cluster that `keelson snapshot` writes. It holds the fields that the model reads, not whole objects.
import { compareText, getKey, isMap, type Json } from '../values/json';
import { refKey } from './objects';
import type { ObjectRef, Reading } from './types';

export const STATE_VERSION = 1;

type Labels = Readonly<Record<string, string>>;

export interface RecordedObject extends ObjectRef {
  readonly exists: boolean;
  /** The value of each path that was read. Empty if the object does not exist. */
  readonly readings: Readonly<Record<string, Reading>>;
}

export interface RecordedValue {
  readonly name: string;
  readonly labels: Labels;
  readonly values: string;
}

/** The AddonValues that one set of labels selects. */
export interface RecordedSelection {
  readonly matchLabels: Labels;
  readonly found: readonly RecordedValue[];
}

export interface StateFile {
  readonly version: typeof STATE_VERSION;
  readonly objects: readonly RecordedObject[];
  readonly selections: readonly RecordedSelection[];
  /** The names of the latched rules, by addon. */
  readonly latched: Record<string, string[]>;
  /** The addons whose dependencies have been met once. */
  readonly created: string[];
}

export const EMPTY_STATE: StateFile = { version: STATE_VERSION, objects: [], selections: [], latched: {}, created: [] };

const SECRET_METADATA = /^\.(type|metadata\.(name|namespace|labels(\.([\w/-]|\\\.)+|\[('[\w./-]+'|"[\w./-]+")\])?))$/;

/** Whether the value at a path may be stored. If not, the file records the field as found, with the value `null`. */
export function isRecordable(ref: ObjectRef, path: string): boolean {
  if (ref.kind.toLowerCase() !== 'secret') return true;
  const dotted = path.replace(/^\$|^\{(.*)\}$/, '$1').replace(/\[(['"])(\w+)\1\]/g, '.$2');
  return SECRET_METADATA.test(dotted);
}

function selectionKey(labels: Labels): string {
  return JSON.stringify(sortKeys(labels));
}

const indexes = new WeakMap<StateFile, Map<string, RecordedObject>>();

/** Returns `undefined` if the file has no record of this path in this object. */
export function recordedReading(file: StateFile, ref: ObjectRef, path: string): Reading | undefined {
  const index = indexes.get(file) ?? new Map(file.objects.map((object) => [refKey(object), object]));
  indexes.set(file, index);
  const object = index.get(refKey(ref));
  if (!object?.exists) return object && { is: 'no object' };
  // Conditions read this path to test whether an object exists, so every recorded object can answer it.
  return path === '$.metadata.name' ? { is: 'found', value: ref.name } : getKey(object.readings, path);
}

/** Returns `undefined` if the snapshot did not search for these labels. */
export function recordedValues(file: StateFile, labels: Labels): RecordedValue[] | undefined {
  const key = selectionKey(labels);
  return file.selections.find(({ matchLabels }) => selectionKey(matchLabels) === key)?.found.slice();
}

function sortKeys<T>(
  map: Readonly<Record<string, T>>,
  change: (value: T, key: string) => T = (value) => value,
): Record<string, T> {
  const entries = sortBy(Object.entries(map), ([key]) => key);
  return Object.fromEntries(entries.map(([key, value]) => [key, change(value, key)]));
}

function sortBy<T>(items: readonly T[], key: (item: T) => string): T[] {
  return items.toSorted((a, b) => compareText(key(a), key(b)));
}

function sortDeep(value: Json): Json {
  return Array.isArray(value) ? value.map(sortDeep) : isMap(value) ? sortKeys(value, sortDeep) : value;
}

/** The same state always gives the same text. A Secret's data is left out here, whatever the caller passes. */
export function formatStateFile(file: StateFile): string {
  const objects = sortBy(file.objects, refKey).map((object) => {
    const { apiVersion, kind, namespace, name, exists } = object;
    const readings = sortKeys(object.readings, (reading, path): Reading => {
      if (reading.is !== 'found') return reading;
      return { is: 'found', value: isRecordable(object, path) ? sortDeep(reading.value) : null };
    });
    return { apiVersion, kind, namespace: namespace || undefined, name, exists, readings };
  });
  const selections = sortBy(file.selections, ({ matchLabels }) => selectionKey(matchLabels)).map((selection) => ({
    matchLabels: sortKeys(selection.matchLabels),
    found: sortBy(selection.found, ({ name }) => name).map(({ name, labels, values }) => ({
      name,
      labels: sortKeys(labels),
      values,
    })),
  }));
  const latched = sortKeys(file.latched, (rules) => rules.toSorted());
  const sorted = { version: STATE_VERSION, objects, selections, latched, created: file.created.toSorted() };
  return `${JSON.stringify(sorted, null, 2)}\n`;
}
