import { secretsIn } from '../../charts/helm-output';
import { holdsLiteral } from '../../core/validation/literal-secrets';
import { isEmbeddedSecret } from '../../kubernetes/secret-fields';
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
  if (isEmbeddedSecret(value) && holdsLiteral([value.data ?? null, value.stringData ?? null]))
    return { secret: 'data' };
  // A JSON Patch operation names its key at the end of its path.
  const { op, path, name = op && typeof path === 'string' ? path.split('/').at(-1) : undefined, value: given } = value;
  return typeof name === 'string' && given
    ? { [name.slice(name.lastIndexOf('.') + 1)]: asKeys(given) }
    : mapValues(value, asKeys);
}
