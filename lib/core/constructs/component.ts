import { Construct, type IConstruct } from 'constructs';
import { inputReporter, ensureState, type ConstructState } from '../model/construct-state';
import type { Rule, SynthesisHook } from '../model/rules';
import type { Lifecycle } from '../model/units';
import { joinSynthesis } from '../synthesis/session';
import { CHECKS, type CheckName } from '../validation/checks';
import { either, listOf, matching, oneOf, read, text, type Shape } from '../validation/shapes';

export const construct = matching('a construct', (value) => Construct.isConstruct(value));
/** The shape of a list of constructs, such as a `dependsOn` prop. */
export const constructs = listOf(construct);

/** Returns the scope if it is a construct. Otherwise it throws, because without a tree nothing could be reported. */
export function checkScope(scope: Construct, id: string, kind: string): Construct {
  if (Construct.isConstruct(scope) && typeof id === 'string' && id !== '') return scope;
  throw new Error(`${kind} takes a scope and an id before its props: new ${kind}(scope, 'name', { ... }).`);
}

/** A construct that belongs under a target. Synthesis fails if it is anywhere else. */
export abstract class Component extends Construct {
  constructor(scope: Construct, id: string) {
    super(checkScope(scope, id, new.target.name), id);
    joinSynthesis(this);
    ensureState(this).contributions = [];
  }
}

/**
 * Returns a checked copy of a component's props, or of another argument that `at` names. Synthesis reports any
 * problems. If a required value is wrong, the copy has an empty value there, and synthesis checks nothing else in the
 * component.
 */
export function readProps<T>(component: IConstruct, shape: Shape, value: T, at = ''): T {
  const state = ensureState(component);
  const result = shape.read(value === undefined && at === '' ? {} : value, at, (problem) => {
    (state.inputProblems ??= []).push(problem);
    if (problem.required) state.incomplete = true;
  });
  if (result === undefined) state.incomplete = true;
  return (result ?? shape.empty) as T;
}

/** Returns the state of a construct that a user passed as an argument. Throws `usage` if it is not a construct. */
export function stateOfArgument(construct: IConstruct, usage: string): ConstructState {
  if (!Construct.isConstruct(construct)) throw new Error(usage);
  joinSynthesis(construct);
  return ensureState(construct);
}

/**
 * Deploys everything in `dependent` after everything in the other constructs. `node.addDependency` works too, but cdk8s
 * is slow to resolve the dependencies that it adds.
 */
export function dependsOn(dependent: IConstruct, ...others: IConstruct[]): void {
  const state = stateOfArgument(dependent, 'dependsOn takes constructs: dependsOn(later, ...earlier).');
  (state.dependencies ??= []).push(...read(constructs, others, 'dependsOn', inputReporter(dependent)));
}

/**
 * Lets Terraform take over the releases and objects of these constructs, and of everything in them, if they are in the
 * cluster already. Without it, the apply fails and leaves them alone. Argo CD always takes over what it finds.
 */
export function adopt(...existing: IConstruct[]): void {
  for (const each of existing) stateOfArgument(each, 'adopt takes constructs: adopt(addon, object).').adopted = true;
}

const TEAM_CHECK = text({ pattern: /^[\w.@-]+\/[\w.-]+$/, expected: 'a name such as acme/two-replicas' });

export const CHECK_NAMES = listOf(
  either((name) => String(name).includes('/'), TEAM_CHECK, oneOf(...Object.keys(CHECKS))),
);

/** Switches checks off for a construct and for everything below it. */
export function skipChecks(construct: IConstruct, ...names: CheckName[]): void {
  const state = stateOfArgument(construct, "skipChecks takes a construct and names: skipChecks(addon, 'dotted-key').");
  const checked = read(CHECK_NAMES, names, 'skipChecks', inputReporter(construct));
  state.skippedChecks = [...(state.skippedChecks ?? []), ...checked];
}

/**
 * Runs a rule once for each target below the scope, or for the target that the scope is in. What it reports is an error
 * unless it says otherwise, and goes by the rule's name, which has the form `vendor/name`.
 */
export function addRule(scope: IConstruct, name: CheckName, rule: Rule): void;
/** Adds a rule without a name. Only those of its problems that have a `check` can be switched off. */
export function addRule(scope: IConstruct, rule: Rule): void;
export function addRule(scope: IConstruct, ...args: [CheckName, Rule] | [Rule]): void {
  const usage = "addRule takes a scope, a name and a function: addRule(app, 'acme/name', (context) => { ... }).";
  const [rule, name] = args.length === 1 ? args : [args[1], args[0]];
  if (typeof rule !== 'function') throw new Error(usage);
  const state = stateOfArgument(scope, usage);
  if (args.length === 1 || TEAM_CHECK.read(name, 'rule name', inputReporter(scope)))
    (state.rules ??= []).push({ rule, name });
}

/** Calls a function at each synthesis, before the target is put in order. Given twice, it still runs once. */
export function onSynthesis(construct: IConstruct, hook: SynthesisHook): void {
  (ensureState(construct).hooks ??= []).push(hook);
}

/** Says what happens to a plain object or a `ManagedSecret` when it leaves the model, or exists already. */
export function setLifecycle(object: IConstruct, lifecycle: Lifecycle): void {
  ensureState(object).lifecycle = lifecycle;
}
