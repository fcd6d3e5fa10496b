import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';

export type TargetKind = 'argocd' | 'operator' | 'terraform';

/** Something that a hurried user would write, and that must fail synthesis. */
export interface Mistake {
  readonly name: string;
  /** `cluster` is a target named "prod", and `app` is the app that holds it. */
  make(cluster: Construct, app: Construct): void;
  /** What the error must contain. */
  readonly says: string | RegExp;
  /** @default every kind */
  readonly under?: readonly TargetKind[];
}

/** Something that resembles a mistake, and that must synthesize. */
export interface NearMiss {
  readonly name: string;
  make(cluster: Construct): void;
  /** What its only warning must contain. @default it has none */
  readonly warns?: string;
}

/** Gets past the compiler, as plain JavaScript does. */
export function untyped(value: unknown): never {
  return value as never;
}

export function addObject(scope: Construct, object: object): void {
  new ApiObject(scope, 'object', untyped({ metadata: { name: 'own' }, ...object }));
}

export const CRASH =
  /TypeError|RangeError|SyntaxError|Cannot read prop|is not a function|not iterable|\[object Object\]/;

/** What it throws, as text. */
export function failure(run: () => unknown): string {
  try {
    run();
    return '';
  } catch (error) {
    return String(error);
  }
}
