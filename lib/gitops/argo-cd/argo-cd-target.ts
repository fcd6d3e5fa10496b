import type { Construct } from 'constructs';
import type { Plan } from '../../core/fleet/plan';
import type { ReleaseUnit } from '../../core/model/units';
import type { Problem } from '../../core/validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';
import { addonApplication } from '../../operator/application';
import type { AddonSpec } from '../../operator/types';
import { mergeAll } from '../../values/merge';
import { EmbeddedYaml } from '../../values/yaml/writer';
import { ARGO_CD_PROFILE, GitOpsTarget } from './gitops-target';
import type { GitOpsTargetProps } from './target-props';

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
  _install(unit: ReleaseUnit, { fleet, layersOf, report }: Plan): KubeObject[] {
    const spec = fleet.baseSpec(unit);
    if (spec.backend.syncPolicy?.retry?.limit === -1)
      report(unit.release.syncPolicy ? unit.construct : this, ENDLESS_RETRY);
    const layers = layersOf(unit);
    const values = new EmbeddedYaml(() => mergeAll(layers));
    const application = addonApplication(fleet.nameOf(unit), withBareRegistry(spec), values);
    const { metadata } = unit.release;
    return [metadata ? { ...application, metadata: { ...application.metadata, ...metadata } } : application];
  }
}

/** Every Argo CD version reads a chart from an OCI registry that is written without its scheme. */
function withBareRegistry(spec: AddonSpec): AddonSpec {
  const { chart, repoURL } = spec;
  return chart && repoURL.startsWith('oci://') ? { ...spec, repoURL: repoURL.slice('oci://'.length) } : spec;
}
