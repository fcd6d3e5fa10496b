// Several targets can write to one remote cluster, and to the hub that serves it. This finds what two of them define.
import type { IConstruct } from 'constructs';
import type { Target } from '../../core/constructs/target';
import { hubNamespace } from '../../core/fleet/hub';
import type { Plan } from '../../core/fleet/plan';
import { contribute, isSkipped } from '../../core/model/construct-state';
import { LOCAL, type ReleaseUnit } from '../../core/model/units';
import { addonTitle, releaseTitle } from '../../core/synthesis/duplicates';
import { duplicate } from '../../core/validation/findings';
import { identityOf, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { IN_CLUSTER_SERVER } from '../../operator/application';
import { remember } from '../../values/collections';
import type { ManifestFile } from '../output/files';

const DEFINITIONS = Symbol.for('keelson.definitions');

interface Definition {
  readonly target: Target;
  readonly construct: IConstruct;
  readonly destination: string;
  /** Whether the operator creates the object, so that no file shows it. */
  readonly byOperator: boolean;
}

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

/** Two targets for their own clusters have two hubs. Once a remote cluster is involved, one hub is presumed. */
function conflict(a: Definition, b: Definition): boolean {
  if (a.target === b.target) return a.destination !== b.destination || a.byOperator !== b.byOperator;
  return clusterOf(a.destination) !== LOCAL || clusterOf(b.destination) !== LOCAL;
}

export function checkCrossTargetConflicts(target: Target, plan: Plan, files: readonly ManifestFile[]): void {
  if (isSkipped(target, 'shared-hub')) return;
  const recorder = new Recorder(target, plan);
  plan.fleet.releases.forEach((unit) => recorder.release(unit));
  // A remote object first: a conflict is told once, and its own name says more than its Application's.
  const isOnHub = ({ folder }: ManifestFile): boolean => folder === target.node.id;
  [...files.filter((file) => !isOnHub(file)), ...files.filter(isOnHub)].forEach((file) => recorder.file(file));
}

/** Records what one target defines, and reports each conflict with an earlier definition. */
class Recorder {
  private readonly definitions: Definitions;
  private readonly reported = new Set<IConstruct>();

  constructor(
    private readonly target: Target,
    private readonly plan: Plan,
  ) {
    this.definitions = definitionsOf(target);
  }

  release(unit: ReleaseUnit): void {
    const { target, plan } = this;
    const own = { target, construct: unit.construct, destination: unit.destination, byOperator: false };
    this.inCluster(addonTitle(unit), own);
    this.inCluster(releaseTitle(unit), own);
    if (!target._profile.evaluatesConditions) return;
    const metadata = { name: plan.fleet.nameOf(unit), namespace: hubNamespace(target._settings) };
    this.onHub({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata }, unit, true);
  }

  file(file: ManifestFile): void {
    const { target } = this;
    const { folder, object, construct, destination } = file;
    if (folder === target.node.id) this.onHub(object, file, false);
    else this.inCluster(identityOf(object), { target, construct, destination, byOperator: false }, titleOf(object));
  }

  private inCluster(identity: string, own: Definition, title = identity): void {
    const earlier = this.define(clusterOf(own.destination), identity, own);
    if (earlier) this.report(`${title} in the cluster "${own.destination}"`, own, earlier);
  }

  private onHub(object: KubeObject, from: Pick<Definition, 'construct' | 'destination'>, byOperator: boolean): void {
    const { target } = this;
    const destination = from.destination === LOCAL ? target._destination : from.destination;
    const own = { target, construct: from.construct, destination, byOperator };
    const earlier = this.define(LOCAL, identityOf(object), own);
    if (earlier) this.report(`${titleOf(object)} on the hub`, own, earlier);
  }

  /** Returns the earlier definition that this one conflicts with, if any. */
  private define(cluster: string, identity: string, own: Definition): Definition | undefined {
    const latest = remember(this.definitions, cluster, () => new Map());
    const other = latest.get(identity);
    latest.set(identity, own);
    return other && conflict(own, other) ? other : undefined;
  }

  private report(title: string, { construct }: Definition, earlier: Definition): void {
    // What belongs to the target itself is a namespace, of which there can be many.
    if (this.reported.has(construct) && (construct !== this.target || title.startsWith('Application '))) return;
    this.reported.add(construct);
    this.plan.report(construct, {
      check: 'shared-hub',
      message: duplicate(title, earlier.construct.node.path).message,
      fix:
        'Remove or rename one of them. A namespace goes in `existingNamespaces` of all targets but one. ' +
        'Skip the check only if the targets belong to different Argo CDs.',
    });
  }
}
