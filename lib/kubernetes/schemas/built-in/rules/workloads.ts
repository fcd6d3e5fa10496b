// The controllers that keep pods running, and the objects that scale and protect them.
import { DNS_LABEL, FREE_NAME, LABEL_KEY } from '../../../names';
import type { Field, Rule } from '../field';
import { COUNT_OR_PERCENT, COUNT_OR_SHARE, countOf, POSITIVE_AMOUNT } from './formats';
import { all, atLeast, atLeastOne, atMostOne, between, each, early, enforcedSince, exactlyOne, fields } from './makers';
import { forbidden, is, must, nonEmpty, notBlank, notNegative, oneOf, required, since, when } from './makers';
import { type Rules } from './makers';
import { LABELS, LABELS_AND_ANNOTATIONS } from './metadata';
import { CONTAINER_RESOURCE } from './resources';

const MEND_SELECTOR = "Make the template's `metadata.labels` agree with the selector.";

function meets(labels: Field, expression: Field): boolean {
  const label = labels.find(expression.at('key').text);
  const operator = expression.at('operator').text;
  if (operator.includes('Exist')) return (label !== undefined) === (operator === 'Exists');
  return (label !== undefined && expression.at('values').texts.includes(label.text)) === (operator === 'In');
}

/** Refuses the first of a selector's labels and expressions that the template does not meet. */
function matchTemplate(spec: Field, wanted: Field, expressions: readonly Field[] = []): void {
  const labels = spec.at('template', 'metadata', 'labels');
  // A label that has been refused may be the one that was meant.
  if (!spec.at('template').exists || labels.items.some(({ open, raw }) => open && typeof raw === 'string')) return;
  const label = wanted.items.find((entry) => !entry.open && labels.find(String(entry.key))?.text !== entry.text);
  if (label)
    return label.refuse(`selects ${label.key}=${label.text}, and the pods do not have that label`, MEND_SELECTOR);
  expressions
    .find((expression) => !meets(labels, expression))
    ?.refuse('does not select the pods of the template', MEND_SELECTOR);
}

export const selectsOwnPods: Rule = (spec) =>
  matchTemplate(spec, spec.at('selector', 'matchLabels'), spec.at('selector', 'matchExpressions').items);

const RUNS_FOR_EVER = fields({
  template: fields({
    spec: all(
      fields({ restartPolicy: oneOf('Always') }),
      forbidden('in pods that are meant to keep running', 'activeDeadlineSeconds'),
    ),
  }),
});

const CONTROLLER = [
  required('selector', 'template'),
  notNegative('replicas', 'minReadySeconds'),
  fields({
    selector: must(
      (selector) => selector.at('matchLabels').items.length > 0 || selector.at('matchExpressions').isSet,
      'is empty, and would select every pod',
      'Give it `matchLabels`.',
    ),
  }),
  selectsOwnPods,
  RUNS_FOR_EVER,
];

const isZero = (field: Field): boolean => field.exists && countOf(field) === 0;

const deadlineAfterReady: Rule = (spec) => {
  const deadline = spec.at('progressDeadlineSeconds');
  if ((deadline.exists ? deadline.number : 600) > spec.at('minReadySeconds').number) return;
  deadline.refuse('must be more than `minReadySeconds`', 'Raise it. Its default is 600.');
};

const RETENTION = oneOf('Retain', 'Delete');
const SCALED = [required('kind', 'name'), fields({ kind: FREE_NAME, name: FREE_NAME })];

const AUTOSCALER = [
  required('scaleTargetRef', 'maxReplicas'),
  fields({ minReplicas: atLeast(0), maxReplicas: atLeast(1), targetCPUUtilizationPercentage: atLeast(1) }),
  (spec: Field) => {
    const max = spec.at('maxReplicas');
    if (max.number < spec.at('minReplicas').number) max.refuse('is less than `minReplicas`', 'Raise it.');
  },
  since(34, (spec) => {
    const target = spec.at('scaleTargetRef');
    if (!target.exists || target.at('kind').text === 'ReplicationController') return;
    must(
      ({ text }) => /^[^/]+\/[^/]*$/.test(text),
      'must have a group and a version',
      'Write it as apps/v1.',
    )(target.at('apiVersion'));
  }),
  // A feature gate lets only these metrics scale to zero.
  when((spec) => !spec.at('metrics').items.some(is('type', 'Object', 'External')), fields({ minReplicas: atLeast(1) })),
];

const METRIC_SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
};

const RESOURCE_TARGET = fields({ target: exactlyOne('averageUtilization', 'averageValue') });

export const WORKLOAD_RULES: Rules = {
  'apps.Deployment': [required('spec')],
  'apps.DeploymentSpec': [...CONTROLLER, notNegative('revisionHistoryLimit'), deadlineAfterReady],
  'apps.DeploymentStrategy': [when(is('type', 'Recreate'), forbidden('with the type Recreate', 'rollingUpdate'))],
  'apps.RollingUpdateDeployment': [
    notBlank('maxSurge', 'maxUnavailable'),
    fields({ maxSurge: COUNT_OR_PERCENT, maxUnavailable: COUNT_OR_SHARE }),
    must(
      (update) => !isZero(update.at('maxSurge')) || !isZero(update.at('maxUnavailable')),
      'has 0 for both `maxSurge` and `maxUnavailable`',
      'Raise one of them.',
    ),
  ],
  'apps.ReplicaSet': [required('spec')],
  'apps.ReplicaSetSpec': CONTROLLER,
  'apps.DaemonSet': [required('spec')],
  'apps.DaemonSetSpec': [...CONTROLLER, notNegative('revisionHistoryLimit')],
  'apps.DaemonSetUpdateStrategy': [
    when(
      is('type', '', 'RollingUpdate'),
      fields({
        rollingUpdate: all(
          notBlank('maxSurge', 'maxUnavailable'),
          fields({ maxSurge: COUNT_OR_SHARE, maxUnavailable: COUNT_OR_SHARE }),
          must(
            (update) => (countOf(update.at('maxSurge')) === 0) !== isZero(update.at('maxUnavailable')),
            'must have 0 for exactly one of `maxSurge` and `maxUnavailable`',
            'Their defaults are 0 and 1.',
          ),
        ),
      }),
    ),
  ],
  'apps.StatefulSet': [required('spec'), fields({ metadata: fields({ name: since(27, DNS_LABEL) }) })],
  'apps.StatefulSetSpec': [
    // Older servers check only these parts of the template. They accept the rest, and no pod is ever created.
    early(all(RUNS_FOR_EVER, fields({ template: fields({ metadata: LABELS_AND_ANNOTATIONS }) }))),
    enforcedSince(34, 'template'),
    enforcedSince(34, 'volumeClaimTemplates'),
    ...CONTROLLER,
    since(33, fields({ serviceName: DNS_LABEL })),
    since(
      34,
      fields({
        volumeClaimTemplates: each((claim) => all(required('name'), fields({ name: DNS_LABEL }))(claim.at('metadata'))),
      }),
    ),
  ],
  'apps.StatefulSetUpdateStrategy': [
    when(is('type', 'OnDelete'), forbidden('with the type OnDelete', 'rollingUpdate')),
  ],
  'apps.RollingUpdateStatefulSetStrategy': [notNegative('partition')],
  'apps.StatefulSetOrdinals': [notNegative('start')],
  'apps.StatefulSetPersistentVolumeClaimRetentionPolicy': [fields({ whenDeleted: RETENTION, whenScaled: RETENTION })],
  ReplicationController: [required('spec')],
  ReplicationControllerSpec: [
    required('template'),
    notNegative('replicas', 'minReadySeconds'),
    fields({ selector: LABELS }),
    (spec) => matchTemplate(spec, spec.at('selector')),
    RUNS_FOR_EVER,
  ],

  'policy.PodDisruptionBudgetSpec': [
    notBlank('maxUnavailable', 'minAvailable', 'unhealthyPodEvictionPolicy'),
    fields({ minAvailable: COUNT_OR_SHARE, maxUnavailable: COUNT_OR_SHARE }),
    atMostOne('minAvailable', 'maxUnavailable'),
  ],

  'autoscaling.HorizontalPodAutoscaler': [required('spec')],
  'autoscaling.HorizontalPodAutoscalerSpec': AUTOSCALER,
  'autoscaling.CrossVersionObjectReference': SCALED,
  'autoscaling.v2.HorizontalPodAutoscaler': [required('spec')],
  'autoscaling.v2.HorizontalPodAutoscalerSpec': AUTOSCALER,
  'autoscaling.v2.CrossVersionObjectReference': SCALED,
  'autoscaling.v2.MetricSpec': [
    required('type'),
    fields({ type: oneOf(...Object.keys(METRIC_SOURCES)) }),
    ...Object.entries(METRIC_SOURCES).map(([type, source]) => when(is('type', type), required(source))),
    atMostOne(...Object.values(METRIC_SOURCES)),
  ],
  'autoscaling.v2.ResourceMetricSource': [required('name', 'target'), RESOURCE_TARGET],
  'autoscaling.v2.ContainerResourceMetricSource': [
    required('name', 'container', 'target'),
    fields({ name: all(LABEL_KEY, CONTAINER_RESOURCE), container: DNS_LABEL }),
    RESOURCE_TARGET,
  ],
  'autoscaling.v2.PodsMetricSource': [required('metric', 'target'), fields({ target: required('averageValue') })],
  'autoscaling.v2.ObjectMetricSource': [
    required('describedObject', 'metric', 'target'),
    fields({ target: atLeastOne('value', 'averageValue') }),
  ],
  'autoscaling.v2.ExternalMetricSource': [
    required('metric', 'target'),
    fields({ target: exactlyOne('value', 'averageValue') }),
  ],
  'autoscaling.v2.MetricIdentifier': [
    enforcedSince(Infinity, 'selector'),
    required('name'),
    fields({ name: FREE_NAME }),
  ],
  'autoscaling.v2.MetricTarget': [
    required('type'),
    fields({
      type: oneOf('Utilization', 'Value', 'AverageValue'),
      value: POSITIVE_AMOUNT,
      averageValue: POSITIVE_AMOUNT,
      averageUtilization: atLeast(1),
    }),
  ],
  'autoscaling.v2.HPAScalingRules': [
    fields({ policies: nonEmpty }),
    notBlank('selectPolicy'),
    fields({ stabilizationWindowSeconds: between(0, 3600), selectPolicy: oneOf('Max', 'Min', 'Disabled') }),
  ],
  'autoscaling.v2.HPAScalingPolicy': [
    required('type', 'value', 'periodSeconds'),
    fields({ type: oneOf('Pods', 'Percent'), value: atLeast(1), periodSeconds: between(1, 1800) }),
  ],
};
