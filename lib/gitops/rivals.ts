// A remote cluster, and the hub that serves it, can be written to by several targets. Each alone would look sound.
import type { IConstruct } from 'constructs';
import { hubNamespace } from '../core/hub';
import { identityOf, titleOf, type KubeObject } from '../core/kinds';
import { atSynthesis } from '../core/notes';
import { LOCAL, type Plan } from '../core/plan';
import type { Target } from '../core/target';
import { append } from '../values/collections';
import type { ManifestFile } from './layout';

const CLAIMS = Symbol.for('keelson.claims');

interface Claim {
  readonly target: Target;
  readonly construct: IConstruct;
  readonly destination: string;
  /** Whether the operator creates the object, so that no file shows it. */
  readonly byOperator: boolean;
}

function claimsOf(target: Target): Map<string, Claim[]> {
  const root: IConstruct & { [CLAIMS]?: Map<string, Claim[]> } = target.node.root;
  return (root[CLAIMS] ??= new Map());
}

/** Every target contributes before any is lowered, so each compilation starts with no claims. */
export function watchRivals(target: Target): void {
  atSynthesis(target, () => claimsOf(target).clear());
}

function clusterOf(destination: string): string {
  const bare = destination.replace(/\/+$/, '');
  return bare === 'https://kubernetes.default.svc' ? LOCAL : bare;
}

/** Two targets for their own clusters have two hubs. Once a remote cluster is involved, one hub is presumed. */
function areRivals(a: Claim, b: Claim): boolean {
  if (a.target === b.target) return a.destination !== b.destination || a.byOperator !== b.byOperator;
  return [a, b].some(({ destination }) => clusterOf(destination) !== LOCAL);
}

export function refuseRivals(target: Target, plan: Plan, files: readonly ManifestFile[]): void {
  if (target._settings.skipChecks?.includes('shared-hub')) return;
  const claims = claimsOf(target);
  const reported = new Set<IConstruct>();
  const claim = (key: string, title: string, construct: IConstruct, destination: string, byOperator = false): void => {
    const own = { target, construct, destination, byOperator };
    const rival = claims.get(key)?.find((other) => areRivals(own, other));
    append(claims, key, own);
    if (!rival || (reported.has(construct) && construct !== target)) return;
    reported.add(construct);
    plan.report(construct, {
      check: 'shared-hub',
      message: `duplicate ${title}: ${rival.construct.node.path} defines it too.`,
      fix:
        'Remove or rename one of them. A namespace goes in `existingNamespaces` of all targets but one. ' +
        'Skip the check only if the targets belong to different Argo CDs.',
    });
  };
  const inCluster = (identity: string, title: string, construct: IConstruct, destination: string): void =>
    claim(`${clusterOf(destination)}\n${identity}`, `${title} in the cluster "${destination}"`, construct, destination);

  const onHub = (object: KubeObject, construct: IConstruct, destination: string, byOperator = false): void => {
    const served = destination === LOCAL ? target._destination : destination;
    claim(`${LOCAL}\n${identityOf(object)}`, `${titleOf(object)} on the hub`, construct, served, byOperator);
  };

  for (const unit of plan.fleet.releases) {
    const { release, construct, destination } = unit;
    for (const title of [`addon "${release.name}"`, `Helm release ${release.namespace}/${release.releaseName}`])
      inCluster(title, title, construct, destination);
    if (target._kind !== 'operator') continue;
    const metadata = { name: plan.fleet.nameOf(unit), namespace: hubNamespace(target._settings) };
    onHub({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata }, construct, destination, true);
  }
  for (const { folder, object, construct, destination } of files) {
    if (folder !== target.node.id) inCluster(identityOf(object), titleOf(object), construct, destination);
    else onHub(object, construct, destination);
  }
}
