import type { Construct, IConstruct } from 'constructs';
import { addRule, Component, constructs, dependsOn, readProps } from '../../core/constructs/component';
import { checkDelivery } from '../../core/constructs/delivery-rules';
import { PlainObject } from '../../core/constructs/plain-object';
import { targetOf } from '../../core/constructs/target';
import { folderPolicy, hubNamespace } from '../../core/fleet/hub';
import { reporter } from '../../core/model/construct-state';
import { DELIVERY_FIELDS } from '../../core/model/release-shapes';
import type { RuleContext } from '../../core/model/rules';
import { labelName, object, required } from '../../core/validation/shapes';
import { application, IN_CLUSTER } from '../../operator/application';
import type { SyncPolicy } from '../../operator/types';
import { REPOSITORY, type GitRepository } from '../repository';

export interface RootApplicationProps {
  /** The folder to sync. Its `path` is one target's folder, such as `clusters/prod`. */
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
  /** @default automated, with pruning in the background and self-healing, and retries without end from the newest commit */
  readonly syncPolicy?: SyncPolicy;
  /**
   * Whether deleting the Application deletes everything in the folder from the cluster.
   * @default false
   */
  readonly finalizer?: boolean;
  /** Creates the Application after these constructs. It always follows an `ArgoCd` in the same target. */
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

/** Matches the versions of the chart `argo-cd` that install an Argo CD older than 3.2. */
const BEFORE_ARGO_CD_3_2 = /^v?([0-8]|9\.0)\.\d/;

/** In the foreground, a prune deletes all that an object owns at once, and so strands the machines of a Cluster. */
function pruningInBackground(policy: SyncPolicy): SyncPolicy {
  const { syncOptions = [] } = policy;
  if (syncOptions.some((option) => option.startsWith('PrunePropagationPolicy='))) return policy;
  return { ...policy, syncOptions: [...syncOptions, 'PrunePropagationPolicy=background'] };
}

/** The Application that makes Argo CD sync a GitOps target's folder. */
export class RootApplication extends Component {
  readonly name: string;
  readonly namespace: string;

  constructor(scope: Construct, id: string, props: RootApplicationProps) {
    super(scope, id);
    const given = readProps(this, PROPS, props);
    const { repository, project, finalizer } = given;
    const syncPolicy = pruningInBackground(folderPolicy(given.syncPolicy));
    const name = (this.name = given.name ?? readProps(this, labelName, id, 'id'));
    const namespace = (this.namespace = given.namespace ?? hubNamespace(targetOf(this)?._settings ?? {}));
    const { apiVersion, kind, ...body } = application({
      name,
      source: { repoURL: repository.url, path: repository.path, targetRevision: repository.revision ?? 'HEAD' },
      destination: IN_CLUSTER,
      backend: { namespace, project, syncPolicy, finalizer },
    });
    new PlainObject(this, 'application', { apiVersion, kind, name, namespace, hub: true, body: () => body });
    dependsOn(this, ...(given.dependsOn ?? []));
    checkDelivery({ syncPolicy }, reporter(this));
    if (syncPolicy.retry?.limit === -1 && !syncPolicy.retry.refresh) {
      reporter(this)({
        check: 'sync-retry',
        message:
          'it retries without end and without `refresh`, so it would never reach the commit that repairs a failure.',
        fix: 'Add `refresh: true` to `syncPolicy.retry`.',
      });
    }
    addRule(this, (context) => this.checkArgoCd(context, syncPolicy));
  }

  private checkArgoCd({ addons, report }: RuleContext, { retry }: SyncPolicy): void {
    const installs = addons.filter(({ chart, destination }) => chart === 'argo-cd' && destination === IN_CLUSTER);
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
        check: 'sync-retry',
        message: `the Argo CD of chart ${own.version} ignores \`retry.refresh\`, so it would retry a broken commit for ever.`,
        fix: 'Use chart 9.1.0 or later, or give `syncPolicy` a `retry: { limit: 5 }`.',
      });
    }
  }
}
