import type { Construct } from 'constructs';
import type { Plan } from '../../core/fleet/plan';
import type { ReleaseUnit } from '../../core/model/units';
import type { Problem } from '../../core/validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';
import { addonApplication } from '../../operator/application';
import type { AddonSpec } from '../../operator/types';
import { lazy } from '../../values/lazy';
import { mergeAll } from '../../values/merge';
import { EmbeddedYaml } from '../../values/yaml/writer';
import { isKustomized, type ChartInGit } from './chart-folder';
import { folderApplication } from './folder-source';
import { ARGO_CD_PROFILE, GitOpsTarget } from './gitops-target';
import type { GitOpsTargetProps } from './target-props';

const overrides = lazy(() => require('./overrides') as typeof import('./overrides'));

const SKIP_CRDS = { spec: { source: { helm: { skipCrds: true } } } };

const PLUGIN_DECIDES: Problem = {
  check: 'ignored-prop',
  message: '`skipCrds` has no effect here, because a plugin renders the chart.',
  fix: 'Remove it, and let the plugin leave the CRDs out.',
};

const ENDLESS_RETRY: Problem = {
  check: 'sync-retry',
  message: "`syncPolicy.retry.limit` is -1, so a chart's failed sync would keep its old values even after a repair.",
  fix: 'Give a limit such as 5. Argo CD takes new values only once the sync has given up.',
};

/** Writes an Argo CD Application for each addon, with the plain objects beside them and the order as sync waves. */
export class ArgoCdTarget extends GitOpsTarget {
  /** @internal */
  readonly _profile = ARGO_CD_PROFILE;

  constructor(scope: Construct, id: string, props?: GitOpsTargetProps) {
    super(scope, id, props);
  }

  /** @internal */
  _install(unit: ReleaseUnit, plan: Plan, chart?: ChartInGit): KubeObject[] {
    const { release } = unit;
    const spec = chart ? { ...plan.fleet.baseSpec(unit), ...chart.source } : plan.fleet.baseSpec(unit);
    if (spec.backend.syncPolicy?.retry?.limit === -1)
      plan.report(release.syncPolicy ? unit.construct : this, ENDLESS_RETRY);
    return [applicationOf(unit, spec, plan)];
  }
}

function applicationOf(unit: ReleaseUnit, spec: AddonSpec, plan: Plan): KubeObject {
  const folder = isKustomized(unit.release) ? {} : unit.release.folder;
  const application = folder
    ? folderApplication(plan.fleet.nameOf(unit), spec, folder)
    : chartApplication(unit, spec, plan);
  return customize(application, unit, !folder, plan.report);
}

function chartApplication(unit: ReleaseUnit, spec: AddonSpec, { fleet, layersOf }: Plan): KubeObject {
  const layers = layersOf(unit);
  return addonApplication(fleet.nameOf(unit), withBareRegistry(spec), new EmbeddedYaml(() => mergeAll(layers)));
}

/** Adds the addon's `metadata`, `skipCrds` and `overrides`. */
function customize(application: KubeObject, unit: ReleaseUnit, isChart: boolean, report: Plan['report']): KubeObject {
  const { metadata, skipCrds, patches = [], plugin } = unit.release;
  const named = metadata ? { ...application, metadata: { ...application.metadata, ...metadata } } : application;
  if (skipCrds && plugin) report(unit.construct, PLUGIN_DECIDES);
  const all = skipCrds && !plugin && isChart ? [SKIP_CRDS, ...patches] : patches;
  return all.length > 0
    ? overrides().withOverrides(named, all, isKustomized(unit.release), (problem) => report(unit.construct, problem))
    : named;
}

/** Every Argo CD version reads a chart from an OCI registry that is written without its scheme. */
function withBareRegistry(spec: AddonSpec): AddonSpec {
  const { chart, repoURL } = spec;
  return chart && repoURL.startsWith('oci://') ? { ...spec, repoURL: repoURL.slice('oci://'.length) } : spec;
}
