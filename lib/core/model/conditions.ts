import type { IConstruct } from 'constructs';
import type { Criterion, ObjectRef } from '../../conditions/types';

/** An `Addon`, or what `Addon.existing` returns. */
export interface AddonRef extends IConstruct {
  readonly name: string;
}

/** A condition once it is checked. */
export interface Test extends Omit<Criterion, 'source'> {
  readonly on:
    { readonly addon: AddonRef; readonly layer?: string } | { readonly object: ObjectRef } | { readonly self: true };
}

export const READY = {
  jsonPath: "$.status.conditions[?(@.type=='Ready')].status",
  operator: 'Equal',
  value: 'True',
} as const;

export function isAddonReadyTest({ jsonPath, operator, value }: Criterion): boolean {
  return jsonPath === READY.jsonPath && operator === READY.operator && value === READY.value;
}
