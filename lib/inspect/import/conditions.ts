// Criteria as Conditions, in the shortest form that means the same.
import { whyNeverTrue } from '../../conditions/never-true';
import type { Criterion } from '../../conditions/types';
import { awaitedLayer, isDeployed, isExistence, isReady } from '../../conditions/well-known';
import { DNS_LABEL, fits } from '../../kubernetes/names';
import { addonIn } from './addons';
import type { Code } from './code';
import type { Program } from './program';

export interface Addons {
  refer(name: string): Code;
  /** Whether `Condition.layerActive` accepts the pair. */
  mayHaveRule(name: string, layer: string): boolean;
}

/** `addon` is the one that the criterion is about. Without it and a source, that is the addon itself. */
export function condition(program: Program, addons: Addons, criterion: Criterion, addon: string | undefined): Code {
  const { source, operator, value, keep } = criterion;
  // The operator takes an empty path for the whole object.
  const jsonPath = criterion.jsonPath || '$';
  const use = (name: string, ...args: unknown[]): Code =>
    program.use(`Condition.${name}`, ...args, keep === undefined ? undefined : { keep });
  const object = addon === undefined && source ? { ...source, name: source.name ?? '' } : undefined;
  if (whyNeverTrue({ ...criterion, jsonPath }, object)) program.skipChecks.add('never-true');
  const subject = addon === undefined ? (source ?? 'self') : addons.refer(addon);
  if (addon !== undefined) {
    if (isReady(criterion)) return use('addonReady', subject);
    if (isDeployed(criterion)) return use('addonDeployed', subject);
    const layer = awaitedLayer(criterion);
    if (layer && fits(layer, DNS_LABEL) && addons.mayHaveRule(addon, layer)) return use('layerActive', subject, layer);
  } else if (source && addonIn(source) === undefined && isExistence(criterion)) {
    const isCrd = source.apiVersion === 'apiextensions.k8s.io/v1' && source.kind === 'CustomResourceDefinition';
    return isCrd && /^[a-z\d]+(\.[a-z\d]+(-[a-z\d]+)*){2,}$/.test(source.name ?? '')
      ? use('crdExists', source.name)
      : use('objectExists', source);
  }
  return operator === 'Equal'
    ? use('fieldEquals', subject, jsonPath, value)
    : use('field', subject, jsonPath, operator, value);
}
