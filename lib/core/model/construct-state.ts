// What a construct has recorded for synthesis. It is kept on the construct, so it goes when that is removed.
import type { IConstruct } from 'constructs';
import { resolve } from 'node:path';
import type { CheckName } from '../validation/checks';
import { SynthesisError, toFinding, type Problem, type Report } from '../validation/findings';
import type { Draft } from './draft';
import type { Rule, SynthesisHook } from './rules';
import type { Lifecycle } from './units';

// Every version of keelson uses this key, which is how one copy notices another.
const STATE = Symbol.for('keelson.notes');

/** Identifies this copy of keelson. */
export const THIS_COPY = { folder: resolve(__dirname, '../../../..') };

export interface ConstructState {
  readonly copy?: typeof THIS_COPY;
  /** What is wrong with the props and arguments that it was given. */
  inputProblems?: Problem[];
  /** What it has concluded from them. */
  problems?: Problem[];
  /** Set if a required prop is missing or wrong. Synthesis then reports `inputProblems`, and ignores all else in it. */
  incomplete?: boolean;
  skippedChecks?: readonly string[];
  dependencies?: IConstruct[];
  /** Set on a Component. Each adds units to the draft of its target. */
  contributions?: ((draft: Draft) => void)[];
  hooks?: SynthesisHook[];
  rules?: { readonly rule: Rule; readonly name?: CheckName }[];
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

/** One copy does not know the classes of another, and would write their inner fields as values. So this throws. */
export function refuseOtherCopy(construct: IConstruct, copy: ConstructState['copy']): void {
  if (copy === THIS_COPY) return;
  const message = `the app uses two copies of keelson: ${THIS_COPY.folder} and ${copy?.folder ?? 'an older one'}.`;
  const fix = 'A library has to list keelson in `peerDependencies`, and be installed from its tarball, not linked.';
  throw new SynthesisError([toFinding(construct, { message, fix })]);
}

/** Records problems, which the next synthesis reports together with all others. */
export function reporter(construct: IConstruct): Report {
  return (problem) => (ensureState(construct).problems ??= []).push(problem);
}

/** The same, for problems with what the user gave. These are reported even if the construct is incomplete. */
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

export function isSkipped(construct: IConstruct, check: CheckName | undefined): boolean {
  return check !== undefined && skippedChecksOf(construct).includes(check);
}

/** Runs at each synthesis, with the draft of the construct's target, so that later calls on the construct count. */
export function contribute(construct: IConstruct, contribution: (draft: Draft) => void): void {
  (ensureState(construct).contributions ??= []).push(contribution);
}
