// Several targets can write to one remote cluster, and to the hub where Argo CD or Flux runs. This finds duplicates among them.
import type { IConstruct } from 'constructs';
import type { Target } from '../core/constructs/target';
import { hubNamespace } from '../core/fleet/hub';
import type { Plan } from '../core/fleet/plan';
import { contribute, isSkipped } from '../core/model/construct-state';
import { LOCAL } from '../core/model/units';
import { addonTitle, releaseTitle } from '../core/synthesis/duplicates';
import { duplicate } from '../core/validation/findings';
import { identityOf, titleOf, type KubeObject } from '../kubernetes/kinds';
import { IN_CLUSTER_SERVER } from '../operator/application';
import { remember } from '../values/collections';
import { isForHub, type ManifestFile } from './output/files';

const DEFINITIONS = Symbol.for('keelson.definitions');

interface Definition {
  readonly target: Target;
  readonly construct: IConstruct;
  readonly destination: string;
  /** Whether the operator creates the object, so that no file shows it. */
  readonly byOperator: boolean;
}

type Source = Pick<Definition, 'construct' | 'destination'>;

/** The latest definition of each thing, by cluster and identity. Comparing with it is enough to find any conflict. */
type Definitions = Map<string, Map<string, Definition>>;

function definitionsOf(target: Target): Definitions {
  const root: IConstruct & { [DEFINITIONS]?: Definitions } = target.node.root;
  return (root[DEFINITIONS] ??= new Map());
}

/** Makes each synthesis start with no definitions. This runs for every target before any of them is lowered. */
export function forgetDefinitions(target: Target): void {
  contribute(target, () => definitionsOf(target).clear());
}

function clusterOf(destination: string): string {
  const bare = destination.endsWith('/') ? destination.replace(/\/+$/, '') : destination;
  return bare === IN_CLUSTER_SERVER ? LOCAL : bare;
}

/** Two targets for their local clusters have separate hubs. If either is for a remote cluster, they share one. */
function conflict(a: Definition, b: Definition): boolean {
  if (a.target === b.target) return a.destination !== b.destination || a.byOperator !== b.byOperator;
  return clusterOf(a.destination) !== LOCAL || clusterOf(b.destination) !== LOCAL;
}

export function checkCrossTargetConflicts(target: Target, plan: Plan, files: readonly ManifestFile[]): void {
  if (isSkipped(target, 'shared-hub')) return;
  const definitions = definitionsOf(target);
  const reported = new Set<IConstruct>();

  /** Records a definition. Returns the previous one if the two conflict. */
  const define = (cluster: string, identity: string, own: Definition): Definition | undefined => {
    const latest = remember(definitions, cluster, () => new Map<string, Definition>());
    const earlier = latest.get(identity);
    latest.set(identity, own);
    return earlier && conflict(own, earlier) ? earlier : undefined;
  };
  const report = (construct: IConstruct, title: string, earlier: Definition): void => {
    // Each construct is reported once, except for the target itself, which stands for all of its namespaces.
    if (reported.has(construct) && (construct !== target || title.startsWith('Application '))) return;
    reported.add(construct);
    plan.report(construct, {
      check: 'shared-hub',
      message: duplicate(title, earlier.construct.node.path).message,
      fix:
        'Remove or rename one of them. A namespace goes in `existingNamespaces` of all targets but one. ' +
        'Skip the check only if the targets have different hubs.',
    });
  };
  const inCluster = ({ construct, destination }: Source, identity: string, title = identity): void => {
    const earlier = define(clusterOf(destination), identity, { target, construct, destination, byOperator: false });
    if (earlier) report(construct, `${title} in the cluster "${destination}"`, earlier);
  };
  const onHub = (source: Source, object: KubeObject, byOperator: boolean): void => {
    const { construct } = source;
    const destination = source.destination === LOCAL ? target._destination : source.destination;
    const earlier = define(LOCAL, identityOf(object), { target, construct, destination, byOperator });
    if (earlier) report(construct, `${titleOf(object)} on the hub`, earlier);
  };

  for (const unit of plan.fleet.releases) {
    inCluster(unit, addonTitle(unit));
    inCluster(unit, releaseTitle(unit));
    if (!target._profile.evaluatesConditions || unit.release.folder) continue;
    const metadata = { name: plan.fleet.nameOf(unit), namespace: hubNamespace(target._settings) };
    onHub(unit, { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata }, true);
  }
  // Remote objects go first: a conflict is reported once, and an object's name says more than its Application's name.
  for (const file of files) if (!isForHub(file)) inCluster(file, identityOf(file.object), titleOf(file.object));
  for (const file of files) if (isForHub(file)) onHub(file, file.object, false);
}
