// Walks the construct tree once, and adds each construct to the draft of its target.
import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { remember } from '../../values/collections';
import { lazy } from '../../values/lazy';
import { isSkipped, peekState, type ConstructState } from '../model/construct-state';
import { Draft } from '../model/draft';
import type { PlannedTarget } from '../model/target';
import { toFinding, type Finding, type Problem, type Report } from '../validation/findings';
import type { Edge } from './order';

// An app that has only addons does not load this.
const objects = lazy(() => require('./objects') as typeof import('./objects'));

export const TARGET = Symbol.for('keelson.Target');

export const OUTSIDE_TARGET: Problem = {
  message: 'it is outside any target, so nothing would deploy it.',
  fix: "Create it under an ArgoCdTarget, an AddonOperatorTarget or a TerraformTarget (a ClusterStack's `target`).",
};

interface Collected {
  readonly findings: Finding[];
  readonly drafts: Draft[];
  readonly edges: Edge[];
  /** The ValueLayers outside any target. */
  readonly portableLayers: Set<IConstruct>;
}

export function collect(root: IConstruct): Collected {
  const findings: Finding[] = [];
  const drafts: Draft[] = [];
  const edges: Edge[] = [];
  const portableLayers = new Set<IConstruct>();
  const leftOut = new Set<IConstruct>();

  const startDraft = (target: PlannedTarget): Draft => {
    // A target's own `skipChecks` also covers the layers from outside it that its addons use.
    const draft = new Draft(target, (of, check) => isSkipped(of, check) || isSkipped(target, check), findings);
    drafts.push(draft);
    for (const scope of target.node.scopes) addRules(draft, peekState(scope));
    return draft;
  };

  const visit = (construct: IConstruct, inherited: Draft | undefined, parentIsOutside: boolean): void => {
    const draft = TARGET in construct ? startDraft(construct as unknown as PlannedTarget) : inherited;
    const state = peekState(construct);
    const report: Report = (problem) => {
      if (draft) draft.report(construct, problem);
      else if (!isSkipped(construct, problem.check)) findings.push(toFinding(construct, problem));
    };
    // A cdk8s App writes the objects that are outside any target. Under any other root they would be lost.
    const isObject = ApiObject.isApiObject(construct);
    const isOutside = !draft && (state?.contributions !== undefined || (isObject && !('synthYaml' in root)));
    if (isOutside && !parentIsOutside) report(OUTSIDE_TARGET);
    state?.inputProblems?.forEach(report);
    if (state?.incomplete) return construct.node.findAll().forEach((each) => leftOut.add(each));

    state?.problems?.forEach(report);
    if (state?.portable) portableLayers.add(construct);
    state?.dependencies?.forEach((to) => edges.push({ from: construct, to, declared: true }));
    construct.node.dependencies.forEach((to) => edges.push({ from: construct, to, declared: false }));
    if (draft && state) {
      if (state.contributions) draft.components.push(construct);
      state.contributions?.forEach((contribution) => contribution(draft));
      state.hooks?.forEach((hook) => draft.hooks.add(hook));
      addRules(draft, state);
    }
    if (draft && isObject && !objects().addObject(draft, construct)) leftOut.add(construct);
    const earlierTargets = drafts.length;
    construct.node.children.forEach((child) => visit(child, draft, isOutside || parentIsOutside));
    const hasNoTarget = !draft && !isOutside && !parentIsOutside && drafts.length === earlierTargets;
    if (state?.rules && hasNoTarget && construct !== root) {
      report({ message: 'it has a rule, and no target for it to check.', fix: 'Add the rule to the app or a target.' });
    }
  };
  visit(root, undefined, false);
  const kept = edges.filter(({ from, to }) => !leftOut.has(from) && !leftOut.has(to));
  return { findings, drafts, portableLayers, edges: kept };
}

function addRules(draft: Draft, state: ConstructState | undefined): void {
  for (const { rule, name } of state?.rules ?? []) remember(draft.rules, rule, () => new Set()).add(name);
  for (const row of state?.references ?? []) draft.references.add(row);
}
