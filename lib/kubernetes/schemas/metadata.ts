// What the API server asks of any custom resource's name, labels and annotations.
import { mapAt, type JsonMap } from '../../values/json';
import { isUnknown } from '../../values/unknown';
import type { KeyPath } from '../../values/yaml/reader';
import { DNS_SUBDOMAIN, fits, LABEL_KEY, LABEL_VALUE, type Format } from '../names';
import type { Violation } from './json-schema';

/** What is missing or is not text is left to the schema. */
export function metadataViolations(object: JsonMap): Violation[] {
  const metadata = mapAt(object, 'metadata');
  const found: Violation[] = [];
  const expect = (text: unknown, format: Format, path: KeyPath, subject = 'must be'): void => {
    if (typeof text !== 'string' || isUnknown(text) || fits(text, format)) return;
    const problem = `${subject} ${format.expected}`;
    found.push({ keyword: 'metadata', path: ['metadata', ...path], problem, fix: 'Change it to fit.' });
  };
  if (metadata.name) expect(metadata.name, DNS_SUBDOMAIN, ['name']);
  for (const [key, value] of Object.entries(mapAt(metadata, 'labels'))) {
    expect(key, LABEL_KEY, ['labels', key], 'must have a key of');
    expect(value, LABEL_VALUE, ['labels', key]);
  }
  for (const key of Object.keys(mapAt(metadata, 'annotations'))) {
    if (!isUnknown(key)) expect(key.toLowerCase(), LABEL_KEY, ['annotations', key], 'must have a key of');
  }
  return found;
}
