// The settings that decide where a pod runs, and which pod gives way.
import { DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, LABEL_VALUE } from '../../../names';
import { all, atLeast, between, each, fields, forbidden, has, is, isNot, maxItems, must, notBlank } from './makers';
import { oneOf, required, since, when, type Rules } from './makers';
import { LABELS, VALUES_FIT_OPERATOR } from './metadata';
import { CONTAINER_AMOUNTS } from './resources';

const WEIGHT = [required('weight'), fields({ weight: between(1, 100) })];

export const SCHEDULING_RULES: Rules = {
  Taint: [required('key', 'effect'), fields({ key: LABEL_KEY, value: LABEL_VALUE })],
  Toleration: [
    fields({ key: LABEL_KEY }),
    when(
      is('key', ''),
      must(is('operator', 'Exists'), 'needs a `key`, or else `operator: Exists`', 'Set one of them.'),
    ),
    when(is('operator', '', 'Equal'), fields({ value: LABEL_VALUE })),
    when(is('operator', 'Exists'), forbidden('with `operator: Exists`', 'value')),
    when(isNot('effect', 'NoExecute'), forbidden('unless `effect` is NoExecute', 'tolerationSeconds')),
  ],
  NodeSelector: [required('nodeSelectorTerms')],
  NodeSelectorTerm: [
    fields({
      matchFields: each(
        fields({
          key: oneOf('metadata.name'),
          operator: oneOf('In', 'NotIn'),
          values: all(each(DNS_SUBDOMAIN), maxItems(1)),
        }),
      ),
      matchExpressions: when(
        (list) => !list.inside('PreferredSchedulingTerm'),
        since(33, each(fields({ values: each(LABEL_VALUE) }))),
      ),
    }),
  ],
  NodeSelectorRequirement: [
    required('key', 'operator'),
    fields({ key: LABEL_KEY }),
    VALUES_FIT_OPERATOR,
    when(is('operator', 'Gt', 'Lt'), required('values'), fields({ values: maxItems(1) })),
  ],
  PreferredSchedulingTerm: WEIGHT,
  WeightedPodAffinityTerm: [...WEIGHT, required('podAffinityTerm')],
  PodAffinityTerm: [
    required('topologyKey'),
    fields({ topologyKey: LABEL_KEY, namespaces: each(DNS_LABEL) }),
    since(
      31,
      fields({ matchLabelKeys: each(LABEL_KEY), mismatchLabelKeys: each(LABEL_KEY) }),
      when(
        (term) => !has('labelSelector')(term),
        forbidden('without `labelSelector`', 'matchLabelKeys', 'mismatchLabelKeys'),
      ),
    ),
  ],
  TopologySpreadConstraint: [
    notBlank('nodeAffinityPolicy', 'nodeTaintsPolicy'),
    required('maxSkew', 'topologyKey', 'whenUnsatisfiable'),
    fields({ maxSkew: atLeast(1), minDomains: atLeast(1), matchLabelKeys: each(LABEL_KEY) }),
    when(
      isNot('whenUnsatisfiable', 'DoNotSchedule'),
      forbidden('unless `whenUnsatisfiable` is DoNotSchedule', 'minDomains'),
    ),
    when((term) => !has('labelSelector')(term), forbidden('without `labelSelector`', 'matchLabelKeys')),
  ],
  'node.RuntimeClass': [required('handler'), fields({ handler: DNS_LABEL })],
  'node.Overhead': [fields({ podFixed: CONTAINER_AMOUNTS })],
  'node.Scheduling': [fields({ nodeSelector: LABELS })],
  'scheduling.PriorityClass': [
    notBlank('preemptionPolicy'),
    when(
      (object) => !['system-node-critical', 'system-cluster-critical'].includes(object.at('metadata', 'name').text),
      fields({
        metadata: fields({
          name: { pattern: /^(?!system-)/, expected: 'a name without the reserved prefix "system-"' },
        }),
        value: must(({ number }) => number <= 1e9, 'must be at most 1000000000'),
      }),
    ),
  ],
};
