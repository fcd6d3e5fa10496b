// The annotations in which tools keep a copy of an object.
import { deflateRawSync, gzipSync } from 'node:zlib';
import { stringify } from 'yaml';

/** One entry, without the directory at the end. */
function zip(text: string): Buffer {
  const header = Buffer.alloc(30);
  header.write('504b0304', 'hex');
  header.writeUInt16LE(8, 8);
  header.writeUInt16LE('original'.length, 26);
  return Buffer.concat([header, Buffer.from('original'), deflateRawSync(text)]);
}

export function copiesOf(object: object): [annotation: string, text: string][] {
  const json = JSON.stringify(object);
  return [
    ['kubectl.kubernetes.io/last-applied-configuration', json],
    ['kapp.k14s.io/original', json],
    ['objectset.rio.cattle.io/applied', gzipSync(json).toString('base64')],
    ['banzaicloud.com/last-applied', zip(json).toString('base64')],
    ['example.com/base64', Buffer.from(json).toString('base64')],
    ['example.com/yaml', stringify(object)],
  ];
}
