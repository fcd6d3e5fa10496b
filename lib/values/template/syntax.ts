import type { Func, Value } from './model';

export type Operand =
  | { readonly kind: 'constant'; readonly value: Value }
  | { readonly kind: 'dot' }
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'function'; readonly name: string; readonly func: Func }
  | { readonly kind: 'group'; readonly pipeline: Pipeline }
  | Chain;

export interface Chain {
  readonly kind: 'chain';
  readonly base: Operand;
  readonly fields: readonly string[];
}

export interface Command {
  readonly head: Operand;
  readonly args: readonly Operand[];
  readonly line: number;
}

export interface Pipeline {
  readonly variables: readonly string[];
  /** Whether the variables are assigned with `=`, and not declared with `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

export interface Control {
  readonly kind: 'if' | 'with' | 'range';
  readonly pipeline: Pipeline;
  readonly body: readonly Statement[];
  readonly otherwise: readonly Statement[];
}

export type Statement = { readonly line: number } & (
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'action'; readonly pipeline: Pipeline }
  | { readonly kind: 'template'; readonly name: string; readonly pipeline: Pipeline | undefined }
  | { readonly kind: 'break' | 'continue' }
  | Control
);

export interface Program {
  readonly body: readonly Statement[];
  readonly definitions: ReadonlyMap<string, readonly Statement[]>;
}
