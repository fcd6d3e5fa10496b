// Runs the hooks and the rules that constructs have added to a target, keelson's own and the team's alike.
import { Construct, type IConstruct } from 'constructs';
import { titleOf } from '../../kubernetes/kinds';
import { append } from '../../values/collections';
import { messageOf } from '../../values/describe';
import { isMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import type { Plan } from '../fleet/plan';
import type { Draft } from '../model/draft';
import { originIn } from '../model/origin';
import type {
  Planned,
  PlannedAddon,
  PlannedObject,
  Rule,
  RuleContext,
  SynthesisContext,
  TargetView,
} from '../model/rules';
import { asOneStep } from '../model/soft-edges';
import type { Inference, Unit } from '../model/units';
import { copyTree } from '../validation/capture';
import type { CheckName } from '../validation/checks';
import type { Problem, Requirement } from '../validation/findings';

export function runHooks(draft: Draft): void {
  if (draft.hooks.size === 0) return;
  const byConstruct = new Map(draft.units.map((unit) => [unit.construct, unit]));
  const unitsFor = (constructs: readonly IConstruct[]): Unit[] => constructs.flatMap((of) => byConstruct.get(of) ?? []);
  const ordering =
    (reference?: Inference['reference']): SynthesisContext['deployAfter'] =>
    (later, earlier) => {
      const inference = { why: () => 'one of their constructs asks for that order', reference };
      const steps = asOneStep(unitsFor(earlier));
      for (const from of unitsFor(later)) for (const to of steps) draft.softEdges.push({ from, to, inference });
    };
  const context: SynthesisContext = {
    ...viewOf(draft),
    deployAfter: ordering(),
    deployNotBefore: ordering('not before'),
    addChartObjects: (addon, objects) => objects.forEach((object) => append(draft.chartObjects, addon, object)),
    useSecretStore(name) {
      for (const unit of draft.units)
        if (unit.type === 'secret' && unit.destination === draft.target._destination) unit.store ??= { name };
    },
    addTalosFile: (name, content) => draft.talosFiles.set(name, content),
    addCliData: (name, data) => append(draft.cliData, name, data),
  };
  for (const hook of draft.hooks) hook(context);
}

/** @param fleetIsValid Whether the addons' final values could be worked out. */
export function runRules(draft: Draft, { fleet, valuesOf }: Plan, fleetIsValid: boolean): void {
  if (draft.rules.size === 0) return;
  const view = viewOf(draft);
  const addons = (fleetIsValid ? fleet.releases : []).map((unit): PlannedAddon => {
    const { construct, destination, release } = unit;
    const { name, chart, version, namespace } = release;
    // A copy, since addons share parts of their values with each other and with the output.
    const values = lazy(() => copyTree(valuesOf(unit)));
    const addon = { construct, path: construct.node.path, name, chart, version, namespace, destination };
    return Object.defineProperty(addon as PlannedAddon, 'values', { get: values, enumerable: true });
  });
  for (const [rule, names] of draft.rules) {
    for (const check of names) {
      const each =
        <T extends Problem>(use: (construct: IConstruct, problem: T) => void) =>
        (subject: Planned | IConstruct, problems: T | readonly T[]): void => {
          const construct = 'construct' in subject ? subject.construct : subject;
          for (const problem of [problems].flat() as T[]) use(construct, { check, ...problem });
        };
      const require = each<Requirement>((construct, requirement) => draft.require(construct, requirement));
      const context: RuleContext = { ...view, addons, report: each(draft.report), require };
      if (check === undefined) rule(context);
      else if (!draft.skips(draft.target, check)) runTeamRule(draft, check, rule, context);
    }
  }
}

function isProblem(value: unknown): boolean {
  const { message, fix, severity = 'error' } = isMap(value) ? value : ({} as Partial<Problem>);
  return typeof message === 'string' && typeof fix === 'string' && (severity === 'error' || severity === 'warning');
}

function runTeamRule(draft: Draft, check: CheckName, rule: Rule, context: RuleContext): void {
  const objects: PlannedObject[] = context.objects.map((object) => ({
    ...object,
    manifest: copyTree(object.manifest),
  }));
  const titles = new Map<unknown, string>();
  for (const [{ construct }, chart] of draft.renderedCharts) {
    for (const { object, source: template } of chart.objects) {
      // The CRDs of one chart can have megabytes.
      const manifest = lazy(() => copyTree(object));
      const rendered = {
        construct,
        path: construct.node.path,
        template,
        get manifest() {
          return manifest();
        },
      };
      objects.push(rendered);
      titles.set(rendered, `${titleOf(object)} (${template})`);
    }
  }
  const report: RuleContext['report'] = (subject, problems) => {
    if (!Construct.isConstruct((subject as Planned)?.construct ?? subject) || ![problems].flat().every(isProblem))
      throw new Error("`report` takes what has the problem, and then { message, fix, severity?: 'error' | 'warning' }");
    // The finding is on the addon, so it has to say which of the chart's objects it means.
    const title = titles.get(subject);
    context.report(
      subject,
      [problems].flat().map((each) => (title ? { ...each, message: `${title}: ${each.message}` } : each)),
    );
  };
  try {
    const result: unknown = rule({ ...context, objects, report });
    if (result instanceof Promise) throw new Error('it is async, and synthesis does not wait');
    if ([result].flat().some(isProblem)) throw new Error('it returns a problem, which it has to pass to `report`');
  } catch (error) {
    const origin = originIn((error as Error | undefined)?.stack ?? '');
    const message = `the rule ${check} failed${origin ? ` at ${origin.file}:${origin.line}` : ''}: ${messageOf(error).replace(/\.$/, '')}.`;
    draft.report(draft.target, { check, message, fix: 'Mend the function that was given to `addRule`.' });
  }
}

function viewOf({ target, units, components }: Draft): TargetView {
  const objects = units.flatMap((unit): PlannedObject | [] => {
    if (unit.type === 'release') return [];
    const planned = { construct: unit.construct, path: unit.construct.node.path, manifest: unit.object };
    return unit.type === 'secret' ? { ...planned, keys: Object.keys(unit.data) } : planned;
  });
  return { profile: target._profile, objects, components };
}
