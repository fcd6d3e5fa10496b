import type { Construct, IConstruct } from 'constructs';
import { checkDelivery } from '../../core/constructs/delivery-rules';
import type { Draft } from '../../core/model/draft';
import { folderPolicy, hubNamespace } from '../../core/fleet/hub';
import { Manifest } from '../../core/constructs/manifest';
import { constructs, dependsOn, Member } from '../../core/constructs/component';
import { labelName } from '../../kubernetes/names';
import { DELIVERY_FIELDS } from '../../core/model/release';
import { object, required } from '../../core/validation/shapes';
import { targetOf } from '../../core/constructs/target';
import { application, IN_CLUSTER } from '../../operator/application';
import type { SyncPolicy } from '../../operator/types';
import { REPOSITORY, type GitRepository } from '../repository';

export interface RootApplicationProps {
  /** Its `path` is one target's folder, such as `clusters/prod`. */
  readonly repository: GitRepository;
  /** @default the construct's id */
  readonly name?: string;
  /**
   * The namespace in which Argo CD looks for Applications.
   * @default a GitOps target's `argoCdNamespace`, or 'argocd'
   */
  readonly namespace?: string;
  /** @default 'default' */
  readonly project?: string;
  /** @default automated, with pruning and self-healing, and retries without end from the newest commit */
  readonly syncPolicy?: SyncPolicy;
  /**
   * Whether deleting the Application deletes everything in the folder from the cluster.
   * @default false
   */
  readonly finalizer?: boolean;
  /** Creates the Application after all of each. It follows an `ArgoCd` in the same target without being told. */
  readonly dependsOn?: readonly IConstruct[];
}

const PROPS = object<RootApplicationProps>({
  repository: required(REPOSITORY),
  name: labelName,
  namespace: labelName,
  project: DELIVERY_FIELDS.project,
  syncPolicy: DELIVERY_FIELDS.syncPolicy,
  finalizer: DELIVERY_FIELDS.finalizer,
  dependsOn: constructs,
});

/** Versions of the chart `argo-cd`. */
const BEFORE_ARGO_CD_3_2 = /^v?([0-8]|9\.0)\.\d/;

/** The Application that makes Argo CD sync a GitOps target's folder. */
export class RootApplication extends Member {
  readonly name: string;
  readonly namespace: string;

  constructor(scope: Construct, id: string, props: RootApplicationProps) {
    super(scope, id);
    const given = this._read(PROPS, props);
    const { repository, project, finalizer } = given;
    const syncPolicy = folderPolicy(given.syncPolicy);
    const name = (this.name = given.name ?? this._read(labelName, id, 'id'));
    const namespace = (this.namespace = given.namespace ?? hubNamespace(targetOf(this)?._settings ?? {}));
    const { apiVersion, kind, ...body } = application({
      name,
      source: { repoURL: repository.url, path: repository.path, targetRevision: repository.revision ?? 'HEAD' },
      destination: IN_CLUSTER,
      backend: { namespace, project, syncPolicy, finalizer },
    });
    new Manifest(this, 'application', { apiVersion, kind, name, namespace, hub: true, body: () => body });
    dependsOn(this, ...(given.dependsOn ?? []));
    checkDelivery({ syncPolicy }, this._report);
    if (syncPolicy.retry?.limit === -1 && !syncPolicy.retry.refresh) {
      this._report({
        severity: 'warning',
        check: 'sync-retry',
        message:
          'it retries without end and without `refresh`, so it would never reach the commit that repairs a failure.',
        fix: 'Add `refresh: true` to `syncPolicy.retry`.',
      });
    }
    this._atSynthesis((draft) => draft.checks.add(() => this.checkArgoCd(draft, syncPolicy)));
  }

  private checkArgoCd({ units, report }: Draft, { retry }: SyncPolicy): void {
    const installs = units.flatMap((unit) =>
      unit.type === 'release' && unit.release.chart === 'argo-cd' && unit.destination === IN_CLUSTER
        ? unit.release
        : [],
    );
    const own = installs.find(({ namespace }) => namespace === this.namespace);
    if (installs[0] && !own) {
      report(this, {
        check: 'argo-cd-namespace',
        message: `it is in the namespace "${this.namespace}", and Argo CD is installed in "${installs[0].namespace}".`,
        fix: `Give it \`namespace: '${installs[0].namespace}'\`, or Argo CD will never see it.`,
      });
    }
    if (own && retry?.refresh && BEFORE_ARGO_CD_3_2.test(own.version)) {
      report(this, {
        severity: 'warning',
        check: 'sync-retry',
        message: `the Argo CD of chart ${own.version} ignores \`retry.refresh\`, so it would retry a broken commit for ever.`,
        fix: 'Use chart 9.1.0 or later, or give `syncPolicy` a `retry: { limit: 5 }`.',
      });
    }
  }
}
