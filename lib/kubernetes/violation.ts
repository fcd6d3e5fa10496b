import { formatPath, type KeyPath } from '../values/json';

/** Something in one object that the API server would refuse, or would not read as it was meant. */
export interface ObjectViolation {
  readonly check:
    'unknown-kind' | 'unknown-field' | 'object-schema' | 'crd-schema' | 'no-crd' | 'crd-scope' | 'pod-security';
  /** Without it, the violation is an error. */
  readonly severity?: 'warning';
  /** The field that causes it. */
  readonly path: KeyPath;
  /** Continues a sentence that starts with the path, and has no full stop. It never quotes what may be a secret. */
  readonly problem: string;
  readonly fix: string;
}

/** How a message names each type of JSON Schema. */
export const TYPE_NOUNS: Readonly<Record<string, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
};

/** The violation as one sentence. */
export function describeViolation({ path, problem }: Pick<ObjectViolation, 'path' | 'problem'>): string {
  return `${path.length > 0 ? `\`${formatPath(path)}\`` : 'It'} ${problem}.`;
}

/** Whether the value is wrong by itself, so that no other field can mend it. */
export function isOfOneValue({ problem }: ObjectViolation): boolean {
  return /^(must be (an? |text|true or|from |one of )|must match |is not one of )/.test(problem);
}
