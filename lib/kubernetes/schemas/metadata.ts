// Checks the name, labels and annotations of a custom resource as the API server does.
import { mapAt, type JsonMap } from '../../values/json';
import { isUnknown } from '../../values/unknown';
import type { KeyPath } from '../../values/yaml/reader';
import { DNS_SUBDOMAIN, fits, LABEL_KEY, LABEL_VALUE, type Format } from '../names';
import type { Violation } from './json-schema';

/** Skips fields that are missing or are not text, because the schema reports those. */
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
