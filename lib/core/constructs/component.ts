import { Construct, type IConstruct } from 'constructs';
import type { Report } from '../validation/findings';
import { atSynthesis, notesOf, reporter } from '../model/construct-state';
import { listOf, matching, read, type Shape } from '../validation/shapes';
import { watch } from '../synthesis/compile';

export const construct = matching('a construct', (value) => Construct.isConstruct(value));
export const constructs = listOf(construct);

/** The scope, once it is known to be one. Without a tree there is no synthesis to report to, so this throws. */
export function checkScope(scope: Construct, id: string, kind: string): Construct {
  if (Construct.isConstruct(scope) && typeof id === 'string' && id !== '') return scope;
  throw new Error(`${kind} takes a scope and an id before its props: new ${kind}(scope, 'name', { ... }).`);
}

/** A construct that belongs under a target. */
export abstract class Member extends Construct {
  constructor(scope: Construct, id: string) {
    super(checkScope(scope, id, new.target.name), id);
    watch(this);
    notesOf(this).contributions = [];
  }

  /** @internal */
  get _report(): Report {
    return reporter(this);
  }

  /** A checked copy of props or of an argument. @internal */
  _read<T>(shape: Shape, value: T, at = ''): T {
    return read(shape, value === undefined && at === '' ? ({} as T) : value, at, this._report);
  }

  /** @internal */
  _atSynthesis(contribute: Parameters<typeof atSynthesis>[1]): void {
    atSynthesis(this, contribute);
  }
}

/**
 * Deploys all of `dependent` after all of each of the others. Unlike `node.addDependency`, which is honoured too, it
 * costs cdk8s nothing.
 */
export function dependsOn(dependent: IConstruct, ...others: IConstruct[]): void {
  if (!Construct.isConstruct(dependent)) throw new Error('dependsOn takes constructs: dependsOn(later, ...earlier).');
  if (others.length === 0) return;
  watch(dependent);
  (notesOf(dependent).dependencies ??= []).push(...read(constructs, others, 'dependsOn', reporter(dependent)));
}
