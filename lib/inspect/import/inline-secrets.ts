import { secretsIn } from '../../charts/helm-output';
import { unlessThrows } from '../../values/catch-error';
import { mapValues } from '../../values/collections';
import { isMap, type Json } from '../../values/json';
import { parseDocuments, parseValues } from '../../values/yaml/reader';

/** Whether values, or an Application's parameters, environment or text of values, seem to hold a secret. */
export function mayHoldSecret(value: Json): boolean {
  return secretsIn(asKeys(value), false).length > 0;
}

function asKeys(value: Json, key = ''): Json {
  if (typeof value === 'string') {
    const parse = (): Json =>
      key === 'values' ? parseValues(value) : parseDocuments(value).map((each) => asKeys(each.value));
    return (['values', 'patch'].includes(key) && unlessThrows(parse)) || value;
  }
  if (Array.isArray(value)) return value.map((item) => asKeys(item));
  if (!isMap(value)) return value;
  const { name, value: given } = value;
  return typeof name === 'string' && given
    ? { [name.slice(name.lastIndexOf('.') + 1)]: given }
    : mapValues(value, asKeys);
}
