// Removes from an Application what Argo CD reads as not set, so that `import` and `diff` see one form of it.
import { isFilled } from '../../../kubernetes/secret-fields';
import { mapValues } from '../../../values/collections';
import { isMap, mapAt, same, without, type Json, type JsonMap } from '../../../values/json';

/** Even when they are empty, these say which tool renders a source. */
const MAY_BE_EMPTY = ['helm', 'plugin'];

export function tidy(application: JsonMap, keepsNulls: boolean): JsonMap {
  const spec = mapValues(filled(mapAt(withoutNulls(application.spec ?? {}, keepsNulls))), (value, key): Json => {
    if (key === 'sources' && Array.isArray(value)) return value.map(tidySource);
    return key === 'source' ? tidySource(value) : key === 'destination' && isMap(value) ? filled(value) : value;
  });
  return { ...application, spec };
}

function tidySource(source: Json): Json {
  if (!isMap(source)) return source;
  const { helm, directory } = source;
  return filled({
    ...source,
    // With `valuesObject`, Argo CD ignores `values`.
    ...(isMap(helm) && { helm: filled(helm.valuesObject ? without(helm, 'values') : helm) }),
    ...(isMap(directory) && { directory: filled(directory) }),
  });
}

function filled(map: JsonMap): JsonMap {
  const isSet = ([key, item]: [string, Json]): boolean =>
    (isFilled(item) && item !== false) || MAY_BE_EMPTY.includes(key);
  return Object.fromEntries(Object.entries(map).filter(isSet));
}

/** @param sparesValues Whether the nulls of a `valuesObject` stay. */
function withoutNulls(value: Json, sparesValues: boolean): Json {
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, sparesValues));
  if (!isMap(value)) return value;
  const set = Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null));
  return mapValues(set, (item, key) =>
    sparesValues && key === 'valuesObject' ? item : withoutNulls(item, sparesValues),
  );
}

export function hasNullValues(application: JsonMap): boolean {
  return !same(tidy(application, true), tidy(application, false));
}
