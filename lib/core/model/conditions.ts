import type { IConstruct } from 'constructs';
import type { Criterion, ObjectRef } from '../../conditions/types';

/** An `Addon`, or what `Addon.existing` returns. */
export interface AddonRef extends IConstruct {
  readonly name: string;
}

/** A `Condition` after its arguments have been checked. */
export interface Test extends Omit<Criterion, 'source'> {
  readonly on:
    { readonly addon: AddonRef; readonly layer?: string } | { readonly object: ObjectRef } | { readonly self: true };
}

export const READY = {
  jsonPath: "$.status.conditions[?(@.type=='Ready')].status",
  operator: 'Equal',
  value: 'True',
} as const;

/** Whether the criterion is spelt exactly as `Condition.addonReady` writes it. */
export function isAddonReadyTest({ jsonPath, operator, value }: Criterion): boolean {
  return jsonPath === READY.jsonPath && operator === READY.operator && value === READY.value;
}
