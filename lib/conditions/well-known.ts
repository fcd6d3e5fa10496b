// The criteria that have a name, however they were written.
import type { Criterion } from './types';

const READY = /^\$\.status\.conditions\[\?(\()?@\.type ?== ?(['"])Ready\2\)?\]\.status$/;
const SELECTOR = /^\$\.status\.phaseValuesSelector\[\?\(@\.name ?== ?(['"])([^'"]+)\1\)\]$/;

export function isReady({ jsonPath, operator, value }: Criterion): boolean {
  return operator === 'Equal' && value === 'True' && READY.test(jsonPath);
}

export function isDeployed({ jsonPath, operator, value }: Criterion): boolean {
  return operator === 'Equal' && value === true && jsonPath === '$.status.deployed';
}

export function isExistence({ jsonPath, operator }: Criterion): boolean {
  return operator === 'Exists' && jsonPath === '$.metadata.name';
}

/** The layer that the criterion asks to be on. */
export function awaitedLayer({ jsonPath, operator }: Criterion): string | undefined {
  return operator === 'Exists' ? SELECTOR.exec(jsonPath)?.[2] : undefined;
}
