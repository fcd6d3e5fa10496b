// Names, labels, annotations and selectors.
import { isMap } from '../../../../values/json';
import { UNKNOWN } from '../../../../values/unknown';
import { isClusterScoped, nameFormatOf } from '../../../kinds';
import { ANNOTATION_KEY, DNS_LABEL, LABEL_KEY, LABEL_VALUE } from '../../../names';
import type { Field, Rule } from '../field';
import { all, each, fields, forbidden, is, keys, must, oneOf, required, when, type Rules } from './makers';

const MAX_ANNOTATIONS = 256 * 1024;

/** The size of the texts in a map, as far as they are known. */
export function bytesIn({ raw }: Field, encoding: 'utf8' | 'base64' = 'utf8'): number {
  const texts = isMap(raw) ? Object.values(raw).filter((value) => typeof value === 'string') : [];
  return texts.reduce((sum, text) => sum + Buffer.byteLength(text.replaceAll(UNKNOWN, ''), encoding), 0);
}

export const LABELS = all(keys(LABEL_KEY), each(LABEL_VALUE));

const ANNOTATIONS = all(keys(ANNOTATION_KEY), (map) => {
  const size = bytesIn(map) + Buffer.byteLength(map.items.map(({ key }) => key).join(''));
  if (size > MAX_ANNOTATIONS)
    map.refuse(`holds ${size} bytes, and the limit is 256 KiB`, 'Move the text to a ConfigMap.');
});

/** All that is validated in the metadata of a template. */
export const LABELS_AND_ANNOTATIONS = fields({ labels: LABELS, annotations: ANNOTATIONS });

const OWN_METADATA = all(
  LABELS_AND_ANNOTATIONS,
  fields({
    finalizers: all(
      each(LABEL_KEY),
      must(
        ({ texts }) => !texts.includes('orphan') || !texts.includes('foregroundDeletion'),
        'cannot have both orphan and foregroundDeletion',
      ),
    ),
    ownerReferences: all(
      each(required('apiVersion', 'kind', 'name', 'uid')),
      must(
        ({ items }) =>
          new Set(items.filter((owner) => owner.at('controller').isTrue).map((owner) => owner.at('uid').text)).size < 2,
        'has two controllers',
      ),
    ),
  }),
);

export const STANDARD_FINALIZER = must(
  ({ text }) => text.includes('/') || ['kubernetes', 'orphan', 'foregroundDeletion'].includes(text),
  'must have a domain, as example.com/cleanup has',
);

/** The types whose finalizers need a domain. Those of the core group have no prefix. */
const WITH_STANDARD_FINALIZERS =
  /^(?!Event$)\w+$|^(apps|autoscaling|batch|discovery|flowcontrol|networking|rbac|scheduling|storage)\./;

/** Takes a whole object. */
export const ownMetadata: Rule = (object) => {
  const { apiVersion, kind } = isMap(object.raw) ? object.raw : { apiVersion: '', kind: '' };
  const type = { apiVersion: String(apiVersion), kind: String(kind) };
  // The API server ignores the namespace of an object that has none.
  const identity = fields({ name: nameFormatOf(type), ...(!isClusterScoped(type) && { namespace: DNS_LABEL }) });
  const metadata = object.at('metadata');
  all(identity, OWN_METADATA)(metadata);
  if (WITH_STANDARD_FINALIZERS.test(object.type ?? '')) fields({ finalizers: each(STANDARD_FINALIZER) })(metadata);
};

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
    fields({ key: LABEL_KEY, operator: oneOf('In', 'NotIn', 'Exists', 'DoesNotExist'), values: each(LABEL_VALUE) }),
    VALUES_FIT_OPERATOR,
  ],
};
