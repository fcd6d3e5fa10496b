// The objects through which Flux installs one addon or one folder, with the user's overrides.
import type { Plan } from '../../core/fleet/plan';
import type { ReleaseUnit } from '../../core/model/units';
import type { Report } from '../../core/validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';
import { sizeViolations } from '../../kubernetes/sizes';
import { compact, unlessEmpty } from '../../values/collections';
import { getPath, type TreeMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import type { ChartFolder } from '../output/files';
import { folderKustomization } from './folder';
import { helmRelease, ignoredDifferenceProblems } from './helm-release';
import { sourceOf } from './sources';
import type { FluxTargetProps } from './target-props';

const overrides = lazy(() => require('./overrides') as typeof import('./overrides'));

export function install(
  unit: ReleaseUnit,
  earlier: readonly ReleaseUnit[],
  plan: Plan,
  hubFolder: string,
  settings: FluxTargetProps,
): { objects: KubeObject[]; copy?: ChartFolder } {
  const { release, construct } = unit;
  const report: Report = (problem) => plan.report(construct, problem);
  if (release.plugin)
    report({
      message: 'only Argo CD can install a chart through a `plugin`.',
      fix: 'Remove it, or use an ArgoCdTarget.',
    });
  ignoredDifferenceProblems(release.ignoreDifferences).forEach(report);

  const source = sourceOf(unit, plan, hubFolder, settings);
  const made = release.folder
    ? folderKustomization(unit, source, settings)
    : helmRelease(unit, plan.valuesOf(unit), source, earlier, settings);
  // The target's patches are written for charts.
  const patchesOf = (key: 'flux' | 'fluxSource'): TreeMap[] | undefined =>
    unlessEmpty(
      compact([release.folder ? undefined : settings.overrides, release.overrides]).flatMap((each) =>
        each[key] ? [each[key] as TreeMap] : [],
      ),
    );
  const [patches, sourcePatches] = [patchesOf('flux'), patchesOf('fluxSource')];
  const main = patches ? overrides().patchRelease(made, patches, report) : made;
  if (!patches && getPath(main.spec, 'values')) {
    for (const { check, problem, fix } of sizeViolations(main))
      report({ check, message: `its ${main.kind} ${problem}.`, fix });
  }
  if (!source.object && release.overrides?.fluxSource) {
    const message = "`overrides.fluxSource` has no effect here, because it comes through Flux's own source.";
    report({ check: 'ignored-prop', message, fix: 'Remove it.' });
  }
  const from =
    source.object && sourcePatches ? overrides().patchSource(source.object, sourcePatches, report) : source.object;
  return { objects: compact([from, main]), copy: source.copy };
}
