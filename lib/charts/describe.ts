// Works out what values a chart takes.
import { mapValues } from '../values/collections';
import { isMap, type Json } from '../values/json';
import type { Chart } from './chart';
import type { ValuesFacts, ValueShape, ValueType } from './facts';

export function describeValues({ name, version, defaults, kubeVersion }: Chart): ValuesFacts {
  const shapeOf = (value: Json): ValueShape => {
    if (isMap(value))
      return Object.keys(value).length > 0 ? { types: ['object'], keys: mapValues(value, shapeOf) } : {};
    return value === null ? {} : { types: [Array.isArray(value) ? 'array' : (typeof value as ValueType)] };
  };
  return { name, version, kubeVersion, shape: shapeOf(defaults) };
}
