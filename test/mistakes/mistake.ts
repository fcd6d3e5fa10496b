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

/** Gets past the compiler, as plain JavaScript does. */
export function untyped(value: unknown): never {
  return value as never;
}
