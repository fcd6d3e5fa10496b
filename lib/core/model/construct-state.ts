// What a construct has recorded for synthesis. It is stored on the construct, so removing the construct removes it too.
import type { IConstruct } from 'constructs';
import { resolve } from 'node:path';
import type { Reference } from '../../kubernetes/references/types';
import type { CheckName } from '../validation/checks';
import { SynthesisError, toFinding, type Problem, type Report } from '../validation/findings';
import type { Draft } from './draft';
import { LIBRARY_FOLDER } from './library-folder';
import type { Rule, SynthesisHook } from './rules';
import type { Lifecycle } from './units';

// Every version of keelson uses this key, which is how one copy notices another.
const STATE = Symbol.for('keelson.notes');

/** Identifies this copy of keelson. */
export const THIS_COPY = { folder: resolve(LIBRARY_FOLDER, '../..') };

export interface ConstructState {
  readonly copy?: typeof THIS_COPY;
  /** What is wrong with the props and arguments that it was given. */
  inputProblems?: Problem[];
  /** The problems that the construct's own checks found in props that have the right shape. */
  problems?: Problem[];
  /** Set if a required prop is missing or wrong. Synthesis then reports `inputProblems`, and ignores all else in it. */
  incomplete?: boolean;
  skippedChecks?: readonly string[];
  /** Set by `adopt`. It holds for everything below the construct too. */
  adopted?: boolean;
  dependencies?: IConstruct[];
  /** Set on a Component. Each adds units to the draft of its target. */
  contributions?: ((draft: Draft) => void)[];
  hooks?: SynthesisHook[];
  rules?: { readonly rule: Rule; readonly name?: CheckName }[];
  references?: Reference[];
  /** Set on a ValueLayer outside any target, which some target's addon then has to use. */
  portable?: boolean;
  /** Set on a plain object or a ManagedSecret. */
  lifecycle?: Lifecycle;
  /** Set on a plain object that stays where Argo CD runs. */
  hub?: boolean;
}

type Stateful = IConstruct & { [STATE]?: ConstructState };

export function peekState(construct: IConstruct): ConstructState | undefined {
  const state = (construct as Stateful)[STATE];
  if (state) refuseOtherCopy(construct, state.copy);
  return state;
}

export function ensureState(construct: IConstruct): ConstructState {
  return peekState(construct) ?? ((construct as Stateful)[STATE] = { copy: THIS_COPY });
}

/** Throws if another copy of keelson made the state. That copy's objects would be written out as plain values. */
export function refuseOtherCopy(construct: IConstruct, copy: ConstructState['copy']): void {
  if (copy === THIS_COPY) return;
  const message = `the app uses two copies of keelson: ${THIS_COPY.folder} and ${copy?.folder ?? 'an older one'}.`;
  const fix = 'A library has to list keelson in `peerDependencies`, and be installed from its tarball, not linked.';
  throw new SynthesisError([toFinding(construct, { message, fix })]);
}

/** Returns a function that records a construct's problems. The next synthesis reports them with all others. */
export function reporter(construct: IConstruct): Report {
  return (problem) => (ensureState(construct).problems ??= []).push(problem);
}

/** Like `reporter`, for problems with props and arguments. These are reported even for an incomplete construct. */
export function inputReporter(construct: IConstruct): Report {
  return (problem) => (ensureState(construct).inputProblems ??= []).push(problem);
}

/** False if the construct, or one around it, lacks a required prop. Synthesis then fails, and checks it no further. */
export function isComplete(construct: IConstruct): boolean {
  return !construct.node.scopes.some((scope) => peekState(scope)?.incomplete);
}

export function skippedChecksOf(construct: IConstruct): string[] {
  return construct.node.scopes.flatMap((scope) => peekState(scope)?.skippedChecks ?? []);
}

export function isAdopted(construct: IConstruct): boolean {
  return construct.node.scopes.some((scope) => peekState(scope)?.adopted);
}

export function isSkipped(construct: IConstruct, check: CheckName | undefined): boolean {
  return check !== undefined && skippedChecksOf(construct).includes(check);
}

/** Registers a function that adds to the target's draft. It runs at each synthesis, so it sees later changes. */
export function contribute(construct: IConstruct, contribution: (draft: Draft) => void): void {
  (ensureState(construct).contributions ??= []).push(contribution);
}
