// What constructs leave on the tree for synthesis. Notes sit on their construct, so they go when it is removed.
import type { IConstruct } from 'constructs';
import type { Draft } from './draft';
import type { Problem, Report } from '../validation/findings';
import type { Lifecycle } from './units';

const NOTES = Symbol.for('keelson.notes');

export interface Notes {
  problems?: Problem[];
  dependencies?: IConstruct[];
  contributions?: ((draft: Draft) => void)[];
  /** Set on a ValueLayer outside any target, which some target's addon then has to use. */
  portable?: boolean;
  /** Set on a plain object or a ManagedSecret. */
  lifecycle?: Lifecycle;
  /** Set on a plain object that stays where Argo CD runs. */
  hub?: boolean;
}

type Noted = IConstruct & { [NOTES]?: Notes };

export function peekNotes(construct: IConstruct): Notes | undefined {
  return (construct as Noted)[NOTES];
}

export function notesOf(construct: IConstruct): Notes {
  return ((construct as Noted)[NOTES] ??= {});
}

/** Records problems for the next synthesis to report with all the others. */
export function reporter(construct: IConstruct): Report {
  return (problem) => (notesOf(construct).problems ??= []).push(problem);
}

/** Runs at each synthesis, with the draft of the construct's target, so that later calls on the construct count. */
export function atSynthesis(construct: IConstruct, contribute: (draft: Draft) => void): void {
  (notesOf(construct).contributions ??= []).push(contribute);
}
