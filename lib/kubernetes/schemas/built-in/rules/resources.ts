// Requests and limits, and the quotas and ranges that bound them.
import { LABEL_KEY, type Format } from '../../../names';
import type { Field, Rule } from '../field';
import { amountOf } from '../scalars';
import { NOT_NEGATIVE_AMOUNT } from './formats';
import { all, each, fields, forbidden, is, isNot, keys, must, oneOf, required, unique, when } from './makers';
import { type Rules } from './makers';
import { VALUES_FIT_OPERATOR } from './metadata';

const COMPUTE = 'cpu|memory|ephemeral-storage|hugepages-.*';
const COUNTED =
  'pods|services(\\.nodeports|\\.loadbalancers)?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims';
const IS_COUNTED = new RegExp(`^(${COUNTED})$`);

/** A resource such as a GPU, which comes in whole numbers and cannot be overcommitted. */
function isExtended({ key }: Field): boolean {
  return /^(?!requests\.)(?!.*kubernetes\.io\/).*\//.test(String(key));
}

function isHugePages({ key }: Field): boolean {
  return String(key).startsWith('hugepages-');
}

function amounts(names: Format): Rule {
  return all(
    keys(names, LABEL_KEY),
    each(
      NOT_NEGATIVE_AMOUNT,
      when(
        (amount) => isExtended(amount) || IS_COUNTED.test(String(amount.key)),
        must(({ value }) => Number.isInteger(amountOf(value)), 'must be a whole number'),
      ),
    ),
  );
}

export const CONTAINER_RESOURCE: Format = {
  pattern: new RegExp(`^(${COMPUTE})$|/`),
  expected: 'a resource such as cpu, memory, ephemeral-storage or example.com/gpu',
};

const QUOTA_RESOURCE: Format = {
  pattern: new RegExp(
    `^((requests\\.)?(${COMPUTE})|limits\\.(cpu|memory|ephemeral-storage)|requests\\.storage|${COUNTED})$|/`,
  ),
  expected: 'a resource such as requests.cpu, limits.memory, pods or count/jobs.batch',
};

export const CONTAINER_AMOUNTS = amounts(CONTAINER_RESOURCE);

function notAbove(lower: string, upper: string): Rule {
  return fields({
    [lower]: each((amount) => {
      const bound = amount.parent?.parent?.at(upper).find(String(amount.key));
      if (!bound || amountOf(amount.value) <= amountOf(bound.value)) return;
      amount.refuse(`is more than \`${upper}.${amount.key}\``, 'Lower the one, or raise the other.');
    }),
  });
}

const requestEqualsLimit: Rule = (request) => {
  if (!isExtended(request) && !isHugePages(request)) return;
  const limit = request.inside('ResourceRequirements')?.at('limits').find(String(request.key));
  if (limit && amountOf(limit.value) === amountOf(request.value)) return;
  request.refuse('must equal its limit, since this resource cannot be overcommitted', 'Give it only in `limits`.');
};

const notMillibytes: Rule = (memory) => {
  if (!/^[1-9]\d{0,4}m$/.test(memory.text)) return;
  memory.warn('is in thousandths of a byte', `Write ${memory.text.slice(0, -1)}Mi for mebibytes.`);
};

const hugePagesHaveCompany: Rule = (resources) => {
  const lists = [resources.at('limits'), resources.at('requests')];
  if (!lists.some(({ items }) => items.some(isHugePages))) return;
  // A resource that has been refused may be a misspelt cpu or memory.
  if (lists.some(({ items }) => items.some(({ key, open }) => open || key === 'cpu' || key === 'memory'))) return;
  resources.refuse('has huge pages without cpu or memory', 'Add one of them.');
};

const LIMIT_LISTS = ['min', 'defaultRequest', 'default', 'max'];
const CONTAINER_LIST = all(CONTAINER_AMOUNTS, fields({ memory: notMillibytes }));

export const RESOURCE_RULES: Rules = {
  ResourceRequirements: [
    fields({ limits: CONTAINER_LIST, requests: all(CONTAINER_LIST, each(requestEqualsLimit)) }),
    notAbove('requests', 'limits'),
    hugePagesHaveCompany,
  ],
  ResourceQuotaSpec: [fields({ hard: amounts(QUOTA_RESOURCE) })],
  ScopedResourceSelectorRequirement: [
    required('scopeName', 'operator'),
    when(isNot('scopeName', 'PriorityClass', 'VolumeAttributesClass'), fields({ operator: oneOf('Exists') })),
    VALUES_FIT_OPERATOR,
  ],
  LimitRangeSpec: [fields({ limits: unique('type') })],
  LimitRangeItem: [
    required('type'),
    fields({
      type: all(
        LABEL_KEY,
        when(({ text }) => !text.includes('/'), oneOf('Container', 'Pod', 'PersistentVolumeClaim')),
      ),
    }),
    when(is('type', 'Container', 'Pod'), (item) => {
      for (const list of [...LIMIT_LISTS, 'maxLimitRequestRatio']) keys(CONTAINER_RESOURCE, LABEL_KEY)(item.at(list));
    }),
    when(is('type', 'Pod'), forbidden('for the type Pod', 'default', 'defaultRequest')),
    when(
      is('type', 'PersistentVolumeClaim'),
      must(
        (item) => item.at('min', 'storage').exists || item.at('max', 'storage').exists,
        'needs `min.storage` or `max.storage`',
      ),
    ),
    ...LIMIT_LISTS.flatMap((lower, index) => LIMIT_LISTS.slice(index + 1).map((upper) => notAbove(lower, upper))),
    fields({ maxLimitRequestRatio: each(must(({ value }) => amountOf(value) >= 1, 'must be 1 or more')) }),
  ],
};
