import type { Json } from '../values/json';

export const OPERATORS = [
  'Equal',
  'NotEqual',
  'In',
  'NotIn',
  'Exists',
  'NotExists',
  'GreaterThan',
  'GreaterOrEqual',
  'LessThan',
  'LessOrEqual',
  'Matches',
] as const;

/** Equal, NotEqual, In, NotIn, Exists, NotExists, GreaterThan, GreaterOrEqual, LessThan, LessOrEqual or Matches. */
export type Operator = (typeof OPERATORS)[number];

/** One object in a cluster. */
export interface ObjectRef {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly namespace?: string;
}

export interface Criterion {
  /** The object to read. The default is the addon that the rule or the dependency is about. */
  readonly source?: Partial<ObjectRef> & Pick<ObjectRef, 'apiVersion' | 'kind'> & { readonly labelSelector?: Json };
  readonly jsonPath: string;
  readonly operator: Operator;
  readonly value?: Json;
  /** @default true */
  readonly keep?: boolean;
}

/** What a path finds in an object. */
export type Reading =
  { readonly is: 'no object' } | { readonly is: 'no field' } | { readonly is: 'found'; readonly value: Json };

/** The cluster, as far as conditions and sources can see it. */
export interface ClusterState {
  /** A criterion's path starts with `$` (RFC 9535), and a source's with a dot. */
  read(ref: ObjectRef, path: string): Reading;
}
