// A CRD with every keyword, and cases for it. The end-to-end test puts the same cases to a real API server.
import type { JsonMap } from '../../../../lib/values/json';

export type Case = [name: string, object: JsonMap, blamed?: string];

const TEXT = { type: 'string' };
const FREE = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const FIELDS: JsonMap = {
  size: { type: 'integer', default: 1, minimum: 0, exclusiveMinimum: true },
  small: { type: 'integer', format: 'int32' },
  colour: { type: 'string', enum: ['red', 'blue'] },
  code: { type: 'string', pattern: '(?i)^[[:alpha:]]+\\z' },
  note: { type: 'string', nullable: true },
  since: { type: 'string', format: 'date-time' },
  target: { 'x-kubernetes-int-or-string': true, anyOf: [{ type: 'integer' }, TEXT] },
  free: { ...FREE, properties: { inner: { type: 'object', properties: { a: TEXT } } } },
  names: { type: 'object', additionalProperties: TEXT },
  object: { ...FREE, 'x-kubernetes-embedded-resource': true },
  ratio: { type: 'number', minimum: 0.5, multipleOf: 0.1 },
  share: { type: 'number', minimum: 0.5 },
  shade: { type: 'string', nullable: true, enum: ['dark'] },
  step: { type: 'integer', multipleOf: 5 },
  short: { type: 'string', maxLength: 2 },
  every: { type: 'string', format: 'duration' },
  address: { type: 'string', format: 'ipv4' },
  source: {
    type: 'object',
    properties: { url: TEXT, path: TEXT },
    oneOf: [{ required: ['url'] }, { required: ['path'] }],
  },
  tags: { type: 'array', items: TEXT, 'x-kubernetes-list-type': 'set' },
  ports: {
    type: 'array',
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['port', 'protocol'],
    items: {
      type: 'object',
      required: ['port'],
      properties: { port: { type: 'integer' }, protocol: { type: 'string', default: 'TCP' } },
    },
  },
};

export function widgetCrd(properties = FIELDS, more: JsonMap = {}): JsonMap {
  const spec = { type: 'object', required: ['size'], properties, ...more };
  const status = { type: 'object', properties: { phase: TEXT } };
  const schema = { openAPIV3Schema: { type: 'object', properties: { spec, status } } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [
        { name: 'v1', served: true, storage: true, schema, subresources: { status: {} } },
        { name: 'v0', served: false, storage: false, schema },
      ],
    },
  };
}

export function widget(spec: JsonMap, rest: JsonMap = {}): JsonMap {
  return { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: 'a', namespace: 'default' }, spec, ...rest };
}

const withMetadata = (metadata: JsonMap) => widget({}, { metadata: { name: 'a', namespace: 'default', ...metadata } });
const POD = { apiVersion: 'v1', kind: 'Pod' };

export const WIDGET_CASES: Case[] = [
  ['a default fills a required field', widget({})],
  ['a null is dropped, defaulted or kept', widget({ size: null, colour: null, note: null, names: { a: null } })],
  ['a null in a list is refused', widget({ tags: [null] }), 'spec.tags[0]'],
  ['a bound can be exclusive', widget({ size: 0 }), 'spec.size'],
  ['an int32 may be at its limit', widget({ small: 2 ** 31 - 1 })],
  ['an int32 beyond its limit passes too', widget({ small: 2 ** 31 })],
  ['an unknown field is refused', widget({ colur: 'red' }), 'spec.colur'],
  ['an inherited name is unknown', widget({ constructor: 1 }), 'spec.constructor'],
  ['a pattern is RE2', widget({ code: 'Ab' })],
  ['a pattern must match', widget({ code: 'a1' }), 'spec.code'],
  ['a time may have an offset', widget({ since: '2024-01-02T03:04:05+01:00' })],
  ['a date is not a time', widget({ since: '2024-01-02' }), 'spec.since'],
  ['a day must exist', widget({ since: '2023-02-29T00:00:00Z' }), 'spec.since'],
  ['a duration may be in words', widget({ every: '3 days' })],
  ['a duration needs a unit', widget({ every: '30' }), 'spec.every'],
  ['an address may have leading zeros', widget({ address: '192.0.2.001' })],
  ['an address has four parts', widget({ address: '192.0.2' }), 'spec.address'],
  ['a length counts code points', widget({ short: '😀😀' })],
  ['a number can have to be a multiple', widget({ step: 12 }), 'spec.step'],
  ['a multiple may be inexact', widget({ ratio: 0.7 })],
  ['a fraction meets a bound as it is', widget({ share: 0.4 }), 'spec.share'],
  ['a whole number meets a bound without its fraction', widget({ share: 0 })],
  ['a null must be in an enum too', widget({ shade: null }), 'spec.shade'],
  ['one of two forms is enough', widget({ source: { url: 'a' } })],
  ['both of two forms are too many', widget({ source: { url: 'a', path: 'b' } }), 'spec.source'],
  ['int-or-string takes text', widget({ target: 'http' })],
  ['int-or-string takes no fraction', widget({ target: 1.5 }), 'spec.target'],
  ['unknown fields can be preserved', widget({ free: { any: { thing: null } } })],
  ['a described field is strict again', widget({ free: { inner: { b: 1 } } }), 'spec.free.inner.b'],
  ['a map has typed values', widget({ names: { a: 1 } }), 'spec.names.a'],
  ['an embedded resource is free', widget({ object: { ...POD, spec: { a: 1 } } })],
  ['an embedded resource needs a kind', widget({ object: { apiVersion: 'v1' } }), 'spec.object.kind'],
  ['embedded metadata is strict', widget({ object: { ...POD, metadata: { nam: 'a' } } }), 'spec.object.metadata.nam'],
  ['a set has no repeats', widget({ tags: ['a', 'a'] }), 'spec.tags[1]'],
  ['a list map goes by all its keys', widget({ ports: [{ port: 1 }, { port: 1, protocol: 'UDP' }] })],
  ['a list map counts defaults', widget({ ports: [{ port: 1 }, { port: 1, protocol: 'TCP' }] }), 'spec.ports[1]'],
  ['a required field must be there', widget({ ports: [{}] }), 'spec.ports[0].port'],
  ['a status is not validated', widget({}, { status: { phase: 1 } })],
  ['a status has no unknown fields', widget({}, { status: { phaze: 'a' } }), 'status.phaze'],
  ['metadata may have nulls', withMetadata({ creationTimestamp: null, labels: null })],
  ['an embedded name is any part of a URL', widget({ object: { ...POD, metadata: { name: 'A:b' } } })],
  ['metadata is strict', withMetadata({ label: {} }), 'metadata.label'],
  ['a name is a DNS name', withMetadata({ name: 'A_b' }), 'metadata.name'],
  ['a label has a form', withMetadata({ labels: { a: 'b c' } }), 'metadata.labels.a'],
  ['an annotation is text', withMetadata({ annotations: { a: true } }), 'metadata.annotations.a'],
  ['a version must be served', widget({}, { apiVersion: 'example.com/v0' }), 'apiVersion'],
  ['a kind must exist', widget({}, { kind: 'Widgit' }), 'kind'],
];
