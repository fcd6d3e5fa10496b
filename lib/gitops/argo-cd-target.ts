import type { Construct } from 'constructs';
import type { KubeObject } from '../core/kinds';
import type { Plan, ReleaseUnit } from '../core/plan';
import { object } from '../core/shapes';
import { toYaml } from '../values/yaml-writer';
import { application } from '../operator/application';
import { backendOf, hubName } from './delivery';
import { GITOPS_FIELDS, GitOpsTarget, type GitOpsTargetProps } from './gitops-target';

const PROPS = object<GitOpsTargetProps>(GITOPS_FIELDS);

/** Writes an Argo CD Application for each addon, with the plain objects beside them and the order as sync waves. */
export class ArgoCdTarget extends GitOpsTarget {
  constructor(scope: Construct, id: string, props?: GitOpsTargetProps) {
    super(scope, id, props, PROPS);
  }

  /** @internal */
  _install(unit: ReleaseUnit, plan: Plan): KubeObject[] {
    const { release, destination } = unit;
    // A string, not valuesObject: Argo CD drops nulls from the object, and Helm needs them to delete a default.
    const helm = { releaseName: release.releaseName, values: toYaml(plan.valuesOf(unit)) };
    // Every Argo CD version reads an OCI registry that is written without its scheme.
    const repoURL = (release.mirror ?? release.repoUrl).replace(/^oci:\/\//, '');
    return [
      application({
        name: hubName(destination, release.name),
        source: { repoURL, chart: release.chart, targetRevision: release.version, helm },
        destination,
        namespace: release.namespace,
        backend: backendOf(unit, plan, this._settings),
      }),
    ];
  }
}
