// Objects as they are compared: without what a server adds, and with Secrets' data hidden.
import { asStored, isSecret } from '../../conditions/objects';
import { PRUNE, SUBSTITUTE } from '../../kubernetes/flux';
import { SYNC_WAVE } from '../../kubernetes/kinds';
import { catching } from '../../values/catch-error';
import { isMap, mapAt, textAt, without, type JsonMap } from '../../values/json';
import { checkTemplate, TemplateError } from '../../values/template';
import { parseValues, YamlError } from '../../values/yaml/reader';
import { appliedMetadata } from '../applied-metadata';
import { hideAt, hideData } from '../hide-secrets';
import type { Content, ObjectItem } from './types';

const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
const HELM_POLICY = 'helm.sh/resource-policy';
const DELIVERY = [SYNC_OPTIONS, HELM_POLICY, SYNC_WAVE, 'argocd.argoproj.io/compare-options', PRUNE, SUBSTITUTE];

export function isKept(object: JsonMap): boolean {
  const annotations = mapAt(object, 'metadata', 'annotations');
  if (annotations[PRUNE] === 'disabled') return true;
  return /\bPrune=false\b/.test(textAt(annotations, SYNC_OPTIONS)) || annotations[HELM_POLICY] === 'keep';
}

/** With `switched`, it leaves out the annotations that only one installer reads. */
export function metadataOf(object: JsonMap, switched = false): JsonMap {
  const metadata = appliedMetadata(object);
  return {
    ...metadata,
    labels: mapAt(metadata, 'labels'),
    annotations: without(mapAt(metadata, 'annotations'), ...(switched ? DELIVERY : [])),
  };
}

/** @param other The same object on the other side. */
export function contentOf({ object, foreign }: ObjectItem, switched: boolean, other: JsonMap): Content {
  // Both sides are in one namespace, though one may leave it to the default.
  const metadata = without(metadataOf(object, switched), 'namespace');
  const applied: JsonMap = { ...without(object, 'status'), metadata };
  if (foreign) return { real: applied, shown: hideAt(applied, ['attributes']) };
  const real = comparable(applied);
  const shown = hideData(real, other);
  const text = object.kind === 'AddonValue' ? textAt(real, 'spec', 'values') : '';
  if (!parses(text)) return { real, shown: hideAt(shown, ['spec', 'values']) };
  return {
    real,
    shown: object.kind === 'ExternalSecret' ? hideAt(shown, ['spec', 'target', 'template', 'data']) : shown,
  };
}

/** Normalizes the objects that can be written in several equivalent ways. */
function comparable(object: JsonMap): JsonMap {
  if (object.kind === 'AddonValue') {
    // A template, or text that is not valid YAML, is compared as text.
    const text = textAt(object, 'spec', 'values');
    const values = text.includes('{{') ? undefined : tryValues(text);
    return { ...object, spec: { ...mapAt(object, 'spec'), values: isMap(values) ? values : text } };
  }
  if (!isSecret(object) || ![object.data, object.stringData].every((data) => isMap(data ?? {}))) return object;
  const stored = asStored(object);
  return { type: 'Opaque', ...without(stored, 'stringData'), data: mapAt(stored, 'data') };
}

/** Values that do not parse must be hidden, because the broken line is often a password without quotes. */
function parses(values: string): boolean {
  if (!values.includes('{{')) return isMap(tryValues(values));
  return !(catching(TemplateError)(() => checkTemplate(values)) instanceof TemplateError);
}

/** Returns the parsed values, or a sentence that says why they do not parse. */
export function tryValues(text: string): JsonMap | string {
  const values = catching(YamlError)(() => parseValues(text));
  return values instanceof YamlError ? `Line ${values.line} of its values is not valid YAML.` : values;
}
