// Jobs and CronJobs.
import { dnsLabel, LABEL_KEY } from '../../../names';
import type { Field, Rule } from '../field';
import { DOMAIN_PATH, maxLength } from './formats';
import { all, atLeastOne, each, enforcedSince, exactlyOne, fields, forbidden, has, is, isNot } from './makers';
import { maxItems, must, notBlank, notNegative, oneOf, required, since, when, type Rules } from './makers';
import { SCHEDULE, TIME_ZONE } from './schedules';
import { selectsOwnPods } from './workloads';

const endsSomeTime: Rule = (spec) => {
  const pod = spec.at('template', 'spec');
  const policy = pod.at('restartPolicy');
  if (!pod.exists) return;
  if (!policy.isSet) return policy.refuse('is required in a Job', 'Set it to Never or OnFailure.');
  if (policy.text === 'Always') return policy.refuse('cannot be Always in a Job', 'Set it to Never or OnFailure.');
  if (policy.text !== 'Never' && spec.at('podFailurePolicy').exists)
    policy.refuse('must be Never in a Job with a `podFailurePolicy`', 'Set it to Never.');
};

const isManual = (spec: Field): boolean => spec.at('manualSelector').isTrue;

const selectorIsGenerated: Rule = (spec) => {
  const selector = spec.at('selector');
  const isOwn = ({ key }: Field): boolean => !/(job-name|controller-uid)$/.test(String(key));
  if (isManual(spec) || !selector.at('matchLabels').items.some(isOwn)) return;
  selector.refuse('is generated for a Job', 'Remove it, or set `manualSelector: true`.');
};

const withinCompletions: Rule = (count) => {
  const completions = count.inside('batch.JobSpec')?.at('completions');
  if (completions?.exists && count.number > completions.number) count.refuse('is more than `completions`', 'Lower it.');
};

const namesContainer: Rule = (name) => {
  const pod = name.inside('batch.JobSpec')?.at('template', 'spec');
  if (!pod?.exists) return;
  const containers = [...pod.at('containers').items, ...pod.at('initContainers').items];
  oneOf(...containers.map((container) => container.at('name').text))(name);
};

export const JOB_RULES: Rules = {
  'batch.Job': [
    required('spec'),
    fields({ spec: all(when(isManual, required('selector'), selectsOwnPods), selectorIsGenerated) }),
    // The name becomes the value of a label, and a part of the host names of indexed pods.
    when((job) => !isManual(job.at('spec')), fields({ metadata: fields({ name: maxLength(63) }) })),
    when(
      (job) => is('completionMode', 'Indexed')(job.at('spec')) && job.at('spec', 'completions').number > 0,
      fields({ metadata: fields({ name: dnsLabel(61) }) }),
    ),
  ],
  'batch.JobSpec': [
    notBlank('completionMode'),
    enforcedSince(31, 'successPolicy'),
    required('template'),
    notNegative('parallelism', 'completions', 'activeDeadlineSeconds', 'backoffLimit', 'ttlSecondsAfterFinished'),
    notNegative('backoffLimitPerIndex', 'maxFailedIndexes'),
    fields({ maxFailedIndexes: since(29, withinCompletions) }),
    since(32, fields({ managedBy: all(DOMAIN_PATH, maxLength(63)) })),
    // In a Job without either field, both default to 1.
    when(
      is('completionMode', 'Indexed'),
      when((spec) => has('parallelism')(spec) || spec.parent?.type !== 'batch.Job', required('completions')),
    ),
    when(
      isNot('completionMode', 'Indexed'),
      since(31, forbidden('unless `completionMode` is Indexed', 'successPolicy')),
      since(29, forbidden('unless `completionMode` is Indexed', 'backoffLimitPerIndex', 'maxFailedIndexes')),
    ),
    when(has('maxFailedIndexes'), since(29, required('backoffLimitPerIndex'))),
    when(has('podFailurePolicy'), since(29, fields({ podReplacementPolicy: oneOf('Failed') }))),
    endsSomeTime,
  ],
  'batch.SuccessPolicy': [required('rules')],
  'batch.SuccessPolicyRule': [atLeastOne('succeededCount', 'succeededIndexes'), notNegative('succeededCount')],
  'batch.PodFailurePolicy': [fields({ rules: maxItems(20) })],
  'batch.PodFailurePolicyRule': [required('action'), exactlyOne('onExitCodes', 'onPodConditions')],
  'batch.PodFailurePolicyOnExitCodesRequirement': [
    notBlank('containerName'),
    required('operator', 'values'),
    when(
      is('operator', 'In'),
      fields({ values: each(must(({ number }) => number !== 0, 'cannot be 0 with the operator In')) }),
    ),
    fields({
      containerName: namesContainer,
      values: must(
        ({ items }) => items.every(({ number }, at) => number > (items[at - 1]?.number ?? -Infinity)),
        'must be in rising order',
      ),
    }),
  ],
  'batch.PodFailurePolicyOnPodConditionsPattern': [
    required('type'),
    fields({ type: LABEL_KEY, status: oneOf('True', 'False', 'Unknown') }),
  ],
  // The controller adds 11 characters to the name of each Job.
  'batch.CronJob': [required('spec'), fields({ metadata: fields({ name: maxLength(52) }) })],
  'batch.CronJobSpec': [
    notBlank('timeZone'),
    required('schedule', 'jobTemplate'),
    notNegative('startingDeadlineSeconds', 'successfulJobsHistoryLimit', 'failedJobsHistoryLimit'),
    fields({ schedule: SCHEDULE, timeZone: TIME_ZONE }),
  ],
  'batch.JobTemplateSpec': [
    required('spec'),
    fields({
      spec: all(
        forbidden('in a CronJob', 'selector'),
        fields({ manualSelector: must(({ isTrue }) => !isTrue, 'cannot be true in a CronJob') }),
      ),
    }),
  ],
};
