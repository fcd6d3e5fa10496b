// Names, labels, annotations and selectors.
import { isMap, textAt, type Json } from '../../../../values/json';
import { UNKNOWN } from '../../../../values/unknown';
import { isClusterScoped, nameFormatOf } from '../../../kinds';
import { ANNOTATION_KEY, DNS_LABEL, fits, LABEL_KEY, LABEL_VALUE } from '../../../names';
import type { Field } from '../field';
import { all, each, fields, forbidden, is, keys, must, oneOf, required, since, toRule, when } from './makers';
import { type Rules } from './makers';

const MAX_ANNOTATIONS = 256 * 1024;

/** The size of the texts in a map, as far as they are known. */
export function bytesIn({ raw }: Field, encoding: 'utf8' | 'base64' = 'utf8'): number {
  let size = 0;
  for (const text of isMap(raw) ? Object.values(raw) : [])
    if (typeof text === 'string') size += Buffer.byteLength(text.replaceAll(UNKNOWN, ''), encoding);
  return size;
}

export const LABELS = all(keys(LABEL_KEY), each(LABEL_VALUE));

const ANNOTATIONS = all(keys(ANNOTATION_KEY), (map) => {
  const size = bytesIn(map) + Buffer.byteLength(map.items.map(({ key }) => key).join(''));
  if (size > MAX_ANNOTATIONS)
    map.refuse(`holds ${size} bytes, and the limit is 256 KiB`, 'Move the text to a ConfigMap.');
});

/** All that is validated in the metadata of a template. */
export const LABELS_AND_ANNOTATIONS = fields({ labels: LABELS, annotations: ANNOTATIONS });

const FINALIZERS = all(
  each(LABEL_KEY),
  must(
    ({ texts }) => !texts.includes('orphan') || !texts.includes('foregroundDeletion'),
    'cannot have both orphan and foregroundDeletion',
  ),
);

const OWNERS = all(each(required('apiVersion', 'kind', 'name', 'uid')), (owners) => {
  const controllers = owners.items.filter((owner) => owner.at('controller').isTrue);
  if (new Set(controllers.map((owner) => owner.at('uid').text)).size > 1)
    owners.refuse('has two controllers', 'Set `controller: true` on only one.');
});

export const STANDARD_FINALIZER = must(
  ({ text }) => text.includes('/') || ['kubernetes', 'orphan', 'foregroundDeletion'].includes(text),
  'must have a domain, as example.com/cleanup has',
);

/** The types whose finalizers need a domain. Those of the core group have no prefix. */
const WITH_STANDARD_FINALIZERS =
  /^(?!Event$)\w+$|^(apps|autoscaling|batch|discovery|flowcontrol|networking|rbac|scheduling|storage)\./;

function typeOf({ root: { raw } }: Field): { apiVersion: string; kind: string } {
  return { apiVersion: textAt(raw as Json, 'apiVersion'), kind: textAt(raw as Json, 'kind') };
}

/** Takes a whole object. */
export const ownMetadata = fields({
  metadata: all(
    fields({
      name: (name) => toRule(nameFormatOf(typeOf(name)))(name),
      // The API server ignores the namespace of an object that has none.
      namespace: when((field) => !fits(field.text, DNS_LABEL) && !isClusterScoped(typeOf(field)), all(DNS_LABEL)),
      finalizers: all(
        FINALIZERS,
        when(({ root }) => WITH_STANDARD_FINALIZERS.test(root.type ?? ''), each(STANDARD_FINALIZER)),
      ),
      ownerReferences: OWNERS,
    }),
    LABELS_AND_ANNOTATIONS,
  ),
});

export const VALUES_FIT_OPERATOR = all(
  when(is('operator', 'In', 'NotIn'), required('values')),
  when(is('operator', 'Exists', 'DoesNotExist'), forbidden('with this operator', 'values')),
);

export const METADATA_RULES: Rules = {
  ObjectMeta: [],
  OwnerReference: [],
  LabelSelector: [fields({ matchLabels: LABELS })],
  LabelSelectorRequirement: [
    required('key', 'operator'),
    fields({
      key: LABEL_KEY,
      operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'),
      values: since(27, each(LABEL_VALUE)),
    }),
    VALUES_FIT_OPERATOR,
  ],
};
