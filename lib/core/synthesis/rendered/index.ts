// Judges what an app's charts render. Only the CLI has the renderings, so an app that runs by itself loads none of this.
import { describeSelector } from '../../../charts/object-patches';
import type { UnmatchedPatch } from '../../../charts/rendering';
import type { Plan } from '../../fleet/plan';
import type { Draft } from '../../model/draft';
import type { TargetProfile } from '../../model/profile';
import type { RenderedChart } from '../../model/renderings';
import type { ReleaseUnit } from '../../model/units';
import type { Problem } from '../../validation/findings';
import type { References } from '../infer-order';
import { loadRenderings, objectsIn } from './load';
import { checkOrder } from './order';
import { checkSharedObjects } from './shared-objects';
import { timingOf } from './timing';
import { unstableProblem } from './unstable';
import { validateRendered } from './validate';

export { loadRenderings };

/** Takes the place of `checkInstall` for a draft that has rendered charts. */
export function checkRendered(draft: Draft, plan: Plan, references: References | undefined): void {
  const profile = draft.target._profile;
  const doubts = new Map(
    Array.from(draft.renderedCharts, ([addon, chart]) => [addon, doubt(addon, chart, profile, plan)]),
  );
  for (const [addon, chart] of draft.renderedCharts) {
    const ignored = plan.fleet.baseSpec(addon).backend.ignoreDifferences ?? [];
    const problems = [
      failureProblem(chart, doubts.get(addon)),
      ...(chart.unmatched ?? []).map((patch) => unmatchedProblem(patch, doubts.get(addon))),
      profile.rendersAtEachSync && unstableProblem(chart, ignored),
      !profile.canLookUp && lookupProblem(chart),
    ];
    for (const problem of problems) if (problem) draft.report(addon.construct, problem);
  }
  const timing = timingOf(draft, plan);
  for (const cluster of new Set(Array.from(draft.renderedCharts.keys(), ({ destination }) => destination))) {
    const rendered = objectsIn(draft, cluster);
    validateRendered(draft, plan, rendered, (addon) => doubts.get(addon) !== undefined);
    checkSharedObjects(draft, rendered, timing);
  }
  checkOrder(draft, plan, timing, references);
}

/** Why the installer may get something else from the chart than the CLI did, if it may. */
function doubt(addon: ReleaseUnit, chart: RenderedChart, profile: TargetProfile, { fleet }: Plan): string | undefined {
  if (chart.hasStandIns) return 'it is rendered with stand-ins for what is known only at deployment';
  if (chart.ignored) return `it is rendered without its \`${chart.ignored}\``;
  if (chart.lookup && profile.canLookUp) return `it reads ${chart.lookup.title} from the cluster with \`lookup\``;
  const readsCluster = fleet.reads(addon).length > 0 || addon.release.layers.some(({ select }) => select);
  return profile.evaluatesConditions && readsCluster
    ? 'the operator reads some of its values from the cluster'
    : undefined;
}

function failureProblem(
  { failure, unknowable, ignored }: RenderedChart,
  doubt: string | undefined,
): Problem | undefined {
  if (unknowable !== undefined) {
    const message = `the objects of its chart are not checked, because ${unknowable}.`;
    const fix = ignored
      ? "Mend the addon's values, unless that is the only cause."
      : 'Give a value that is known at synthesis.';
    return { check: 'chart-render', severity: 'warning', message, fix };
  }
  if (failure === undefined) return undefined;
  const said = failure.trim().replace(/\n+/g, '\n    ');
  const mend = `Mend the addon's ${failure.startsWith('kustomize') ? 'patches' : 'values'}`;
  if (!doubt) return { check: 'chart-render', message: `its chart fails to render: ${said}`, fix: `${mend}.` };
  return {
    check: 'chart-render',
    severity: 'warning',
    message: `its chart fails to render here, so its objects are not checked: ${said}`,
    fix: `${mend}, unless it fails only because ${doubt}.`,
  };
}

function unmatchedProblem({ target, isBypassed }: UnmatchedPatch, doubt: string | undefined): Problem {
  const found = isBypassed
    ? 'only hooks or files of `crds/`, which Helm does not let anyone patch'
    : 'no object of its chart';
  return {
    check: 'unmatched-patch',
    severity: doubt ? 'warning' : 'error',
    message: `its patch for ${describeSelector(target)} matches ${found}.`,
    fix: isBypassed
      ? "Make that change through the chart's values."
      : 'Run `keelson template` to see the objects. A selector with a `namespace` finds only those that name theirs.',
  };
}

function lookupProblem({ lookup }: RenderedChart): Problem | undefined {
  return (
    lookup && {
      check: 'chart-lookup',
      message: `its chart reads ${lookup.title} with \`lookup\` (${lookup.source}), which finds nothing under Argo CD.`,
      fix: "Give what it looks for in the addon's values.",
    }
  );
}
