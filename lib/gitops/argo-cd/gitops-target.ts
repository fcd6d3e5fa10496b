import type { Construct } from 'constructs';
import { checkDelivery } from '../../core/constructs/delivery-rules';
import type { KubeObject } from '../../kubernetes/kinds';
import { labelName, objectName } from '../../kubernetes/names';
import { reporter } from '../../core/model/construct-state';
import type { ObjectUnit, Plan, ReleaseUnit } from '../../core/model/units';
import { DELIVERY_FIELDS, type Delivery } from '../../core/model/release';
import { flag, object, oneOf, required, text, type Fields, type Shape } from '../../core/validation/shapes';
import { inSession, outputsOf } from '../../core/synthesis/compile';
import { Target, TARGET_FIELDS, type TargetProps } from '../../core/constructs/target';
import { joinApp } from '../output/app-synthesis';
import { afterSecretOperator, type SecretStore } from '../external-secret';
import { layOut, type GitOpsOutput } from './layout';
import { REPOSITORY, type GitRepository } from '../repository';
import { refuseRivals, watchRivals } from './cross-target-conflicts';

export interface GitOpsTargetProps extends TargetProps, Delivery {
  /**
   * The namespace in which Argo CD looks for Applications.
   * @default 'argocd'
   */
  readonly argoCdNamespace?: string;
  /** The External Secrets store that holds every `SecretRef`. Without one, you create the Secrets yourself. */
  readonly secretStore?: SecretStore;
  /** Where the output folder is committed. Needed to deliver plain objects to a remote destination. */
  readonly repository?: GitRepository;
  /**
   * Keeps the Applications `<cluster>.<target>.objects*` in the output, emptied. A remote cluster that got its plain
   * objects through them needs that for one sync, or their finalizers delete the objects. A new cluster does not.
   * @default true
   */
  readonly retireBatches?: boolean;
}

/** @internal */
export const GITOPS_FIELDS: Fields<GitOpsTargetProps> = {
  ...TARGET_FIELDS,
  ...DELIVERY_FIELDS,
  argoCdNamespace: labelName,
  secretStore: object<SecretStore>({
    name: required(objectName),
    kind: oneOf('ClusterSecretStore', 'SecretStore'),
    refreshInterval: text({ pattern: /^(\d+[hms])+$|^0$/, expected: 'a duration such as 1h or 15m' }),
  }),
  repository: REPOSITORY,
  retireBatches: flag,
};

/** A target whose output is a folder of manifests for Argo CD. */
export abstract class GitOpsTarget<Props extends GitOpsTargetProps = GitOpsTargetProps> extends Target<Props> {
  /** @internal */
  constructor(scope: Construct, id: string, props: Props | undefined, shape: Shape) {
    super(scope, id, props, shape);
    checkDelivery(this._settings, reporter(this));
    joinApp(this, reporter(this));
    watchRivals(this);
  }

  /** The objects for the cluster where Argo CD runs, namespaces first. */
  override toJson(): KubeObject[] {
    const { root } = this.node;
    const { files } = inSession(root, () => outputsOf(root).get(this) as GitOpsOutput);
    const objects = files.filter(({ folder }) => folder === this.node.id).map((file) => file.object);
    // As plain data, with each addon's values as text.
    return JSON.parse(JSON.stringify(objects)) as KubeObject[];
  }

  /** The objects on the hub that install an addon. @internal */
  abstract _install(unit: ReleaseUnit, plan: Plan): KubeObject[];

  /** The objects on the hub that belong to no one addon. @internal */
  abstract _shared(plan: Plan): ObjectUnit[];

  /** @internal */
  _lower(plan: Plan): GitOpsOutput {
    const units = [...this._shared(plan), ...afterSecretOperator(plan.units)];
    if (units.length === 0 && this.node.children.length === 0) {
      plan.report(this, {
        severity: 'warning',
        check: 'empty-target',
        message: 'there is nothing in the target, so its folder is emptied.',
        fix: 'Pass the target as the scope of your constructs.',
      });
    }
    const output = layOut({ ...plan, units }, this.node.id, this._settings, (unit) => this._install(unit, plan));
    refuseRivals(this, plan, output.files);
    return output;
  }
}
