// Objects as they are compared: without what a server adds, and with Secrets' data hidden.
import { isSecret } from '../../conditions/objects';
import { SYNC_WAVE } from '../../core/kinds';
import { mapValues } from '../../values/collections';
import { isMap, type Json, type JsonMap } from '../../values/json';
import { merge } from '../../values/merge';
import { parseValues, YamlError } from '../../values/yaml-reader';
import { appliedMetadata } from '../applied';
import { mapAt, textAt, without } from '../json';
import { MASK } from '../masking';
import { plain } from './changes';
import type { Content, ObjectItem } from './types';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const HELM_POLICY = 'helm.sh/resource-policy';
const DELIVERY = [SYNC_OPTIONS, HELM_POLICY, SYNC_WAVE, 'argocd.argoproj.io/compare-options'];

export function isKept(object: JsonMap): boolean {
  const annotations = mapAt(object, 'metadata', 'annotations');
  return /\bPrune=false\b/.test(textAt(annotations, SYNC_OPTIONS)) || annotations[HELM_POLICY] === 'keep';
}

/** `switched` leaves out the annotations that speak to one installer only. */
export function metadataOf(object: JsonMap, switched = false): JsonMap {
  const metadata = appliedMetadata(object);
  return {
    ...metadata,
    labels: mapAt(metadata, 'labels'),
    annotations: without(mapAt(metadata, 'annotations'), ...(switched ? DELIVERY : [])),
  };
}

export function contentOf({ object, foreign }: ObjectItem, switched: boolean): Content {
  const real: JsonMap = { ...without(object, 'status'), metadata: metadataOf(object, switched) };
  if (foreign) return hiding(real, 'attributes');
  if (isSecret(object)) {
    const encoded = mapValues(mapAt(object, 'stringData'), (value) =>
      Buffer.from(typeof value === 'string' ? value : JSON.stringify(value)).toString('base64'),
    );
    const data = { ...mapAt(object, 'data'), ...encoded };
    return hiding({ type: 'Opaque', ...without(real, 'stringData'), data }, 'data');
  }
  if (object.kind === 'ExternalSecret') return hiding(real, 'spec', 'target', 'template', 'data');
  if (object.kind !== 'AddonValue') return plain(real);
  return plain({ ...real, spec: { ...mapAt(object, 'spec'), values: valuesIn(textAt(object, 'spec', 'values')) } });
}

/** Keeps the keys of the map at a path, and hides what they hold. */
function hiding(real: JsonMap, ...path: string[]): Content {
  const masks: JsonMap = mapValues(mapAt(real, ...path), () => MASK);
  if (Object.keys(masks).length === 0) return plain(real);
  const overlay = path.reduceRight((inner, key) => ({ [key]: inner }), masks);
  return { real, shown: merge(real, overlay) };
}

/** A template, or anything else that is not values, stays text. */
function valuesIn(text: string): Json {
  const values = text.includes('{{') ? undefined : tryValues(text);
  return isMap(values) ? values : text;
}

/** The values, or else why the text has none. */
export function tryValues(text: string): JsonMap | string {
  try {
    return parseValues(text);
  } catch (error) {
    if (error instanceof YamlError) return `Line ${error.line} of its values is not valid YAML.`;
    throw error;
  }
}
