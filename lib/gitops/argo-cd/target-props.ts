import { TARGET_FIELDS } from '../../core/constructs/target';
import type { Delivery } from '../../core/model/release';
import { DELIVERY_FIELDS } from '../../core/model/release-shapes';
import type { TargetProps } from '../../core/model/target';
import { flag, labelName, object } from '../../core/validation/shapes';
import { SECRET_STORE, type SecretStore } from '../external-secret';
import { REPOSITORY, type GitRepository } from '../repository';

export interface GitOpsTargetProps extends TargetProps, Delivery {
  /**
   * The namespace in which Argo CD looks for Applications.
   * @default 'argocd'
   */
  readonly argoCdNamespace?: string;
  /**
   * The External Secrets store that holds every `SecretRef`. Without one, you create the Secrets yourself.
   * @default the `store` of the target's `ExternalSecrets`
   */
  readonly secretStore?: SecretStore;
  /** Where the output folder is committed. Needed for local charts, patches, and plain objects of remote clusters. */
  readonly repository?: GitRepository;
  /**
   * Keeps the Applications `<cluster>.<target>.objects*` in the output, emptied. A remote cluster that got its plain
   * objects through them needs that for one sync, or their finalizers delete the objects. A new cluster does not.
   * @default true
   */
  readonly retireBatches?: boolean;
}

/** @internal */
export const GITOPS_PROPS = object<GitOpsTargetProps>({
  ...TARGET_FIELDS,
  ...DELIVERY_FIELDS,
  argoCdNamespace: labelName,
  secretStore: SECRET_STORE,
  repository: REPOSITORY,
  retireBatches: flag,
});
