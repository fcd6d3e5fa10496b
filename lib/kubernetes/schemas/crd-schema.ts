// Converts a CRD's OpenAPI schema to JSON Schema.
import { mapValues } from '../../values/collections';
import { isMap, listAt, mapAt, type Json, type JsonMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { compileSchema, type Validator } from './json-schema';

const ipaddr = lazy(() => require('ipaddr.js') as typeof import('ipaddr.js'));
const DATE = '\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])';
const FORMATS = {
  byte: /^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{4})$/,
  date: new RegExp(`^${DATE}$`),
  'date-time': new RegExp(`^${DATE}t([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d+)?(z|[-+]\\d\\d:\\d\\d)$`, 'i'),
  uuid: /^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i,
  ipv4: (text: string): boolean => ipaddr().IPv4.isValidFourPartDecimal(text),
  ipv6: (text: string): boolean => ipaddr().IPv6.isValid(text),
  cidr: (text: string): boolean => ipaddr().isValidCIDR(text),
};

const TEXT = { type: 'string' };
const TEXTS = { type: 'object', additionalProperties: TEXT };
const ANY = { 'x-kubernetes-preserve-unknown-fields': true };
const SET_BY_SERVER =
  'uid resourceVersion selfLink generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds managedFields';

const METADATA: JsonMap = {
  type: 'object',
  properties: {
    ...Object.fromEntries(SET_BY_SERVER.split(' ').map((key) => [key, ANY])),
    name: TEXT,
    generateName: TEXT,
    namespace: TEXT,
    labels: TEXTS,
    annotations: TEXTS,
    finalizers: { type: 'array', items: TEXT },
    ownerReferences: {
      type: 'array',
      items: { type: 'object', required: ['apiVersion', 'kind', 'name', 'uid'], ...ANY },
    },
  },
};

/** Adds the fields that every Kubernetes object has, and that its schema need not list. */
export function asResource(schema: JsonMap): JsonMap {
  return {
    ...schema,
    properties: { apiVersion: TEXT, kind: TEXT, ...mapAt(schema, 'properties'), metadata: METADATA },
    required: [...new Set([...listAt(schema, 'required'), 'apiVersion', 'kind'])],
    // The CRD may restrict the name.
    allOf: [...listAt(schema, 'allOf'), { properties: { metadata: mapAt(schema, 'properties', 'metadata') } }],
  };
}

export function expanded(schema: JsonMap): JsonMap {
  return schema['x-kubernetes-embedded-resource'] === true ? asResource(schema) : schema;
}

export function compileCrdSchema(schema: JsonMap): Validator {
  return compileSchema(convert(schema), '7', FORMATS);
}

function convert(original: JsonMap): JsonMap {
  const { nullable, exclusiveMinimum, exclusiveMaximum, ...schema } = expanded(original);
  const inner = (value: Json): Json =>
    isMap(value) ? convert(value) : Array.isArray(value) ? value.map(inner) : value;
  for (const key of ['items', 'additionalProperties', 'not', 'allOf', 'anyOf', 'oneOf']) {
    if (schema[key] !== undefined) schema[key] = inner(schema[key]);
  }
  // Unknown fields are found while pruning.
  if (schema.additionalProperties === false) delete schema.additionalProperties;
  if (isMap(schema.properties)) schema.properties = mapValues(schema.properties, inner);
  if (schema['x-kubernetes-int-or-string'] === true) schema.type = ['integer', 'string'];
  if (nullable === true && schema.type !== undefined) schema.type = [schema.type, 'null'].flat();
  if (exclusiveMinimum === true && schema.minimum !== undefined) schema.exclusiveMinimum = schema.minimum;
  if (exclusiveMaximum === true && schema.maximum !== undefined) schema.exclusiveMaximum = schema.maximum;
  return schema;
}
