import type { Construct } from 'constructs';
import { checkDelivery, ignoredProps } from '../../core/constructs/delivery-rules';
import { Target } from '../../core/constructs/target';
import type { Plan } from '../../core/fleet/plan';
import { reporter } from '../../core/model/construct-state';
import type { TargetProfile } from '../../core/model/profile';
import type { ObjectUnit, ReleaseUnit, Unit } from '../../core/model/units';
import type { KubeObject } from '../../kubernetes/kinds';
import type { Placement } from '../../kubernetes/readiness/install';
import type { Member } from '../../kubernetes/references/types';
import { hubObjectsOf, registerOutputFolder, warnIfEmpty } from '../output/app-synthesis';
import type { GitOpsOutput } from '../output/files';
import { chartInGit, needsChartFolder, type ChartInGit } from './chart-folder';
import { checkCrossTargetConflicts, forgetDefinitions } from '../cross-target-conflicts';
import { layOut } from './layout';
import { outlinesOf, placeUnits } from './outlines';
import { sharingApplications } from './shared-applications';
import { GITOPS_PROPS, type GitOpsTargetProps } from './target-props';

/** @internal */
export const ARGO_CD_PROFILE: TargetProfile = {
  installer: 'argocd',
  takesTokens: false,
  takesSecretValues: false,
  evaluatesConditions: false,
  writesManifests: true,
  canLookUp: false,
  rendersAtEachSync: true,
  upgradesCrds: true,
  installsReleases: false,
  takesOver: true,
  createsNamespaces: true,
  fieldManager: 'argocd-controller',
  takesSyncOptions: true,
  waitsForSuspended: true,
  servedGroups: ['argoproj.io'],
  overridesKey: 'argoCd',
  ignoredProps: {
    helm: 'Argo CD applies what Helm renders, and makes no Helm release',
    fluxNamespace: 'only Flux has a HelmRelease',
    phaseMetadata: 'only the addon operator has an AddonPhase',
  },
};

/** A target whose output is a folder of manifests for Argo CD. */
export abstract class GitOpsTarget<Props extends GitOpsTargetProps = GitOpsTargetProps> extends Target<Props> {
  /** @internal */
  constructor(scope: Construct, id: string, props: Props | undefined) {
    super(scope, id, props, GITOPS_PROPS);
    checkDelivery(this._settings, reporter(this));
    registerOutputFolder(this, reporter(this));
    forgetDefinitions(this);
  }

  /** The objects for the cluster where Argo CD runs, namespaces first. */
  override toJson(): KubeObject[] {
    return hubObjectsOf(this);
  }

  /** The objects on the hub that install an addon. @internal */
  abstract _install(unit: ReleaseUnit, plan: Plan, chart: ChartInGit | undefined): KubeObject[];

  /** The objects on the hub that belong to no one addon. @internal */
  _shared?(plan: Plan): ObjectUnit[];

  /** @internal */
  _outlines(units: readonly Unit[]): Member<Unit>[] {
    return outlinesOf(units, this._settings);
  }

  /** @internal */
  _place(units: readonly Unit[]): (unit: Unit) => Placement | undefined {
    return placeUnits(units, this.node.id, this._settings);
  }

  /** @internal */
  _lower(plan: Plan): GitOpsOutput {
    const { overrides, repository } = this._settings;
    for (const problem of overrides ? ignoredProps({ overrides }, this._profile) : []) plan.report(this, problem);
    const units = [...(this._shared?.(plan) ?? []), ...plan.units];
    warnIfEmpty(this, units, (problem) => plan.report(this, problem));
    const chartFolders: ChartInGit[] = [];
    const install = sharingApplications(plan, (unit) => {
      const chart = needsChartFolder(unit.release) ? chartInGit(unit, plan, this.node.id, repository) : undefined;
      if (chart) chartFolders.push(chart);
      return this._install(unit, plan, chart);
    });
    const files = layOut({ ...plan, units }, this.node.id, this._settings, install);
    checkCrossTargetConflicts(this, plan, files);
    return { files, chartFolders, talosFiles: plan.talosFiles };
  }
}
