import type { Construct } from 'constructs';
import { checkDelivery } from '../../core/constructs/delivery-rules';
import { Target } from '../../core/constructs/target';
import type { Plan } from '../../core/fleet/plan';
import { contribute, reporter } from '../../core/model/construct-state';
import type { Draft } from '../../core/model/draft';
import type { TargetProfile } from '../../core/model/profile';
import { LOCAL, type Unit } from '../../core/model/units';
import { fluxGroupOf } from '../../kubernetes/flux';
import type { KubeObject } from '../../kubernetes/kinds';
import type { Placement } from '../../kubernetes/readiness/install';
import type { Member } from '../../kubernetes/references/types';
import { checkCrossTargetConflicts, forgetDefinitions } from '../cross-target-conflicts';
import { hubObjectsOf, registerOutputFolder, warnIfEmpty } from '../output/app-synthesis';
import type { GitOpsOutput } from '../output/files';
import { ignoredDifferenceProblems } from './helm-release';
import { layOut } from './layout';
import { outlinesOf, placeUnits } from './outlines';
import { addSecrets, followVariables } from './secrets';
import { FLUX_PROPS, fluxNamespaceOf, type FluxTargetProps } from './target-props';

const PROFILE: TargetProfile = {
  installer: 'helm',
  takesTokens: false,
  takesSecretValues: true,
  evaluatesConditions: false,
  writesManifests: true,
  canLookUp: true,
  rendersAtEachSync: false,
  upgradesCrds: true,
  installsReleases: true,
  takesOver: true,
  createsNamespaces: false,
  decryptsSops: true,
  takesSyncOptions: false,
  waitsForSuspended: false,
  // A release that takes long is tried again, and never replaced.
  helmDefaults: { wait: true },
  servedGroups: [
    ...(['HelmRelease', 'Kustomization', 'GitRepository'] as const).map(fluxGroupOf),
    'notification.toolkit.fluxcd.io',
  ],
  overridesKey: 'flux',
  ignoredProps: {
    ...Object.fromEntries(
      ['project', 'syncPolicy', 'finalizer', 'syncsWith'].map((prop) => [prop, 'Flux has no Argo CD Application']),
    ),
    phaseMetadata: 'only the addon operator has an AddonPhase',
  },
};

/**
 * Writes a HelmRelease for each addon, and Kustomizations that apply those and the plain objects in order. Its folder is
 * the path for `flux bootstrap`.
 */
export class FluxTarget extends Target<FluxTargetProps> {
  /** @internal */
  readonly _profile = PROFILE;

  constructor(scope: Construct, id: string, props: FluxTargetProps) {
    super(scope, id, props, FLUX_PROPS);
    const report = reporter(this);
    checkDelivery({ ignoreDifferences: this._settings.ignoreDifferences }, report);
    ignoredDifferenceProblems(this._settings.ignoreDifferences).forEach(report);
    registerOutputFolder(this, report);
    forgetDefinitions(this);
    // As the first hook, it adds its Secrets before another one gives every Secret its store.
    contribute(this, (draft) => draft.hooks.add(() => this.complete(draft)));
  }

  /** The objects for the cluster where Flux runs. */
  override toJson(): KubeObject[] {
    return hubObjectsOf(this);
  }

  private complete(draft: Draft): void {
    const request = { construct: this, destination: LOCAL };
    const own = fluxNamespaceOf(this._settings);
    draft.namespaces.push({ ...request, name: own, labels: 'existing' });
    for (const unit of draft.units) {
      const name = unit.type === 'release' ? unit.release.fluxNamespace : undefined;
      if (name !== undefined) draft.namespaces.push({ ...request, name, labels: {} });
    }
    addSecrets(draft, this._settings);
    followVariables(draft, this._settings);
  }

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
    warnIfEmpty(this, plan.units, (problem) => plan.report(this, problem));
    const output = layOut(plan, this, this._settings);
    checkCrossTargetConflicts(this, plan, output.files);
    return output;
  }
}
