import type { Construct } from 'constructs';
import type { KubeObject } from '../core/kinds';
import type { ObjectUnit, Plan, ReleaseUnit } from '../core/plan';
import { object } from '../core/shapes';
import { addonApplication } from '../operator/application';
import type { AddonSpec } from '../operator/types';
import { mergeAll } from '../values/merge';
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
  _install(unit: ReleaseUnit, { fleet, layersOf }: Plan): KubeObject[] {
    const layers = layersOf(unit);
    const values = new EmbeddedYaml(() => mergeAll(layers));
    const application = addonApplication(fleet.nameOf(unit), withBareRegistry(fleet.baseSpec(unit)), values);
    const { metadata } = unit.release;
    return [metadata ? { ...application, metadata: { ...application.metadata, ...metadata } } : application];
  }

  /** @internal */
  _shared(): ObjectUnit[] {
    return [];
  }
}

/** Every Argo CD version reads a chart from an OCI registry that is written without its scheme. */
function withBareRegistry(spec: AddonSpec): AddonSpec {
  const { chart, repoURL } = spec;
  return chart && repoURL.startsWith('oci://') ? { ...spec, repoURL: repoURL.slice('oci://'.length) } : spec;
}
