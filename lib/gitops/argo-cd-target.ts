import type { Construct } from 'constructs';
import type { KubeObject } from '../core/kinds';
import type { ObjectUnit, Plan, ReleaseUnit } from '../core/plan';
import { object } from '../core/shapes';
import { addonApplication } from '../operator/application';
import { EmbeddedYaml } from '../values/yaml-writer';
import { GITOPS_FIELDS, GitOpsTarget, type GitOpsTargetProps } from './gitops-target';

const PROPS = object<GitOpsTargetProps>(GITOPS_FIELDS);

/** Writes an Argo CD Application for each addon, with the plain objects beside them and the order as sync waves. */
export class ArgoCdTarget extends GitOpsTarget {
  /** @internal */
  readonly _kind = 'argocd';

  constructor(scope: Construct, id: string, props?: GitOpsTargetProps) {
    super(scope, id, props, PROPS);
  }

  /** @internal */
  _install(unit: ReleaseUnit, { fleet, valuesOf }: Plan): KubeObject[] {
    const spec = fleet.baseSpec(unit);
    // Every Argo CD version reads a chart from an OCI registry that is written without its scheme.
    const repoURL = spec.chart ? spec.repoURL.replace(/^oci:\/\//, '') : spec.repoURL;
    const application = addonApplication(fleet.nameOf(unit), { ...spec, repoURL }, new EmbeddedYaml(valuesOf(unit)));
    return [{ ...application, metadata: { ...application.metadata, ...unit.release.metadata } }];
  }

  /** @internal */
  _shared(): ObjectUnit[] {
    return [];
  }
}
