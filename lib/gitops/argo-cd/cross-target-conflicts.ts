// A remote cluster, and the hub that serves it, can be written to by several targets. Each alone would look sound.
import type { IConstruct } from 'constructs';
import { addonTitle, releaseTitle } from '../../core/synthesis/duplicates';
import { duplicate } from '../../core/validation/findings';
import { hubNamespace } from '../../core/fleet/hub';
import { identityOf, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { atSynthesis } from '../../core/model/construct-state';
import { LOCAL, type Plan, type ReleaseUnit } from '../../core/model/units';
import type { Target } from '../../core/constructs/target';
import { IN_CLUSTER_SERVER } from '../../operator/application';
import { remember } from '../../values/collections';
import type { ManifestFile } from './layout';

const CLAIMS = Symbol.for('keelson.claims');

interface Claim {
  readonly target: Target;
  readonly construct: IConstruct;
  readonly destination: string;
  /** Whether the operator creates the object, so that no file shows it. */
  readonly byOperator: boolean;
}

/** The latest claim to each thing, by its cluster and its identity. If any two claims are rivals, two in a row are. */
type Claims = Map<string, Map<string, Claim>>;

function claimsOf(target: Target): Claims {
  const root: IConstruct & { [CLAIMS]?: Claims } = target.node.root;
  return (root[CLAIMS] ??= new Map());
}

/** Every target contributes before any is lowered, so each compilation starts with no claims. */
export function watchRivals(target: Target): void {
  atSynthesis(target, () => claimsOf(target).clear());
}

function clusterOf(destination: string): string {
  const bare = destination.endsWith('/') ? destination.replace(/\/+$/, '') : destination;
  return bare === IN_CLUSTER_SERVER ? LOCAL : bare;
}

/** Two targets for their own clusters have two hubs. Once a remote cluster is involved, one hub is presumed. */
function areRivals(a: Claim, b: Claim): boolean {
  if (a.target === b.target) return a.destination !== b.destination || a.byOperator !== b.byOperator;
  return clusterOf(a.destination) !== LOCAL || clusterOf(b.destination) !== LOCAL;
}

export function refuseRivals(target: Target, plan: Plan, files: readonly ManifestFile[]): void {
  if (target._settings.skipChecks?.includes('shared-hub')) return;
  const claimant = new Claimant(target, plan);
  plan.fleet.releases.forEach((unit) => claimant.release(unit));
  // A remote object first: a conflict is told once, and its own name says more than its Application's.
  const isOnHub = ({ folder }: ManifestFile): boolean => folder === target.node.id;
  [...files.filter((file) => !isOnHub(file)), ...files.filter(isOnHub)].forEach((file) => claimant.file(file));
}

/** Makes one target's claims, and reports their rivals. */
class Claimant {
  private readonly claims: Claims;
  private readonly reported = new Set<IConstruct>();

  constructor(
    private readonly target: Target,
    private readonly plan: Plan,
  ) {
    this.claims = claimsOf(target);
  }

  release(unit: ReleaseUnit): void {
    const { target, plan } = this;
    const own = { target, construct: unit.construct, destination: unit.destination, byOperator: false };
    this.inCluster(addonTitle(unit), own);
    this.inCluster(releaseTitle(unit), own);
    if (target._kind !== 'operator') return;
    const metadata = { name: plan.fleet.nameOf(unit), namespace: hubNamespace(target._settings) };
    this.onHub({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata }, unit, true);
  }

  file(file: ManifestFile): void {
    const { target } = this;
    const { folder, object, construct, destination } = file;
    if (folder === target.node.id) this.onHub(object, file, false);
    else this.inCluster(identityOf(object), { target, construct, destination, byOperator: false }, titleOf(object));
  }

  private inCluster(identity: string, own: Claim, title = identity): void {
    const rival = this.claim(clusterOf(own.destination), identity, own);
    if (rival) this.report(`${title} in the cluster "${own.destination}"`, own, rival);
  }

  private onHub(object: KubeObject, from: Pick<Claim, 'construct' | 'destination'>, byOperator: boolean): void {
    const { target } = this;
    const destination = from.destination === LOCAL ? target._destination : from.destination;
    const own = { target, construct: from.construct, destination, byOperator };
    const rival = this.claim(LOCAL, identityOf(object), own);
    if (rival) this.report(`${titleOf(object)} on the hub`, own, rival);
  }

  /** The claim's rival, if it has one. */
  private claim(cluster: string, identity: string, own: Claim): Claim | undefined {
    const latest = remember(this.claims, cluster, () => new Map());
    const other = latest.get(identity);
    latest.set(identity, own);
    return other && areRivals(own, other) ? other : undefined;
  }

  private report(title: string, { construct }: Claim, rival: Claim): void {
    // What belongs to the target itself is a namespace, of which there can be many.
    if (this.reported.has(construct) && (construct !== this.target || title.startsWith('Application '))) return;
    this.reported.add(construct);
    this.plan.report(construct, {
      check: 'shared-hub',
      message: duplicate(title, rival.construct.node.path).message,
      fix:
        'Remove or rename one of them. A namespace goes in `existingNamespaces` of all targets but one. ' +
        'Skip the check only if the targets belong to different Argo CDs.',
    });
  }
}
