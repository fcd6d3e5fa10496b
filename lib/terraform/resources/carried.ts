// Deploys an object that has no typed resource as a release of the carrier chart (see carrier.ts).
import type { Plan } from '../../core/fleet/plan';
import { isAdopted } from '../../core/model/construct-state';
import type { ObjectUnit } from '../../core/model/units';
import type { Problem } from '../../core/validation/findings';
import { identityOf, isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { isDeletedByController, readinessOf } from '../../kubernetes/readiness/table';
import { getPath } from '../../values/json';
import type { Expressions } from '../hcl/expressions';
import { interpolate } from '../hcl/syntax';
import { carriedNameParts, carrierNamespace, carrierReleaseName } from './addresses';
import { adoptionByHelm } from './adoption';
import { CARRIER_CHART, CARRIER_VERSION, carrierValues, SET_BY_HELM } from './carrier';
import type { ClusterReader } from './cluster-reader';
import { isWatched, watch } from './drift';
import { typedKindOf } from './typed-kinds';
import type { Resource } from './types';
import { helmWaitsUntil } from './waits';

/** What turning a unit into a resource needs, besides the unit. */
export interface Lowering {
  readonly plan: Plan;
  readonly expressions: Expressions;
  /** Whether anything has to wait until the unit is ready. */
  readonly awaited: boolean;
  readonly reader: ClusterReader | undefined;
}

/** Uses Helm, which creates a namespace if it is missing and never deletes it. No typed resource can do that. */
export function impliedNamespace(namespace: KubeObject): Resource {
  return {
    type: 'helm_release',
    nameParts: carriedNameParts(namespace),
    // The release is empty, so stacks that imply the same namespace can share it.
    attributes: { ...carrier(namespace, namespace.metadata.name), upgrade_install: true, create_namespace: true },
  };
}

export function carried(unit: ObjectUnit, { plan, expressions, awaited, reader }: Lowering): Resource {
  const { object, keep, linger, deferredName } = unit;
  const annotations = { ...object.metadata.annotations, 'helm.sh/resource-policy': 'keep' };
  const manifest = keep || linger ? { ...object, metadata: { ...object.metadata, annotations } } : object;
  // The release keeps its own name, and leaves the object of the earlier name in the cluster.
  const named = deferredName ? { ...manifest, metadata: { ...manifest.metadata, name: deferredName } } : manifest;
  const values = carrierValues(expressions.yaml(named));
  const problems = [...overwrittenByHelm(object), ...(awaited ? earlyReadinessWarnings(object) : [])];
  for (const problem of problems) plan.report(unit.construct, problem);

  // Helm does not label an object that it ran as a hook as its own, so the release has to adopt it.
  const adopt = unit.adopt || isAdopted(unit.construct) || 'helm.sh/hook' in annotations;
  const wait = helmWaitsUntil(object, awaited) !== undefined;
  const waitsForJob = wait && isJob(object);
  // Both `atomic` and `replace` allow a retry of a failed first install. `replace` could take over another stack's
  // failed release, so it is used only where `atomic` is unsafe: `atomic` always waits, and deletes what it adopted.
  const atomic = !adopt && !waitsForJob && (wait || isReadyAtOnce(object));
  const waitsUntilGone = !keep && !linger && isDeletedByController(object);
  const drift = reader && isWatched(object) && !deferredName ? watch(manifest, values, reader) : undefined;
  return {
    type: 'helm_release',
    nameParts: carriedNameParts(object),
    title: titleOf(object),
    identity: identityOf(object),
    adoption: typedKindOf(object) && (() => adoptionByHelm(object)),
    // The object needs no guard, because Helm's `keep` policy is stored with it in the cluster.
    keep,
    attributes: {
      ...carrier(object, carrierNamespace(object)),
      ...(adopt && { take_ownership: true }),
      // The rollback of a failed repair would replace the object with one that lacks what controllers have set.
      ...(atomic ? { atomic: !drift || interpolate(`!${drift.repaired}`) } : { replace: true }),
      wait: wait || waitsUntilGone,
      // The provider gives up after 20 minutes in any case.
      ...((waitsForJob || waitsUntilGone) && { timeout: 1140 }),
      ...(waitsForJob && { wait_for_jobs: true }),
      values: [values],
      ...(drift && {
        set: [{ name: 'stamp', type: 'string', value: interpolate(drift.stamp) }],
        force_update: interpolate(drift.repaired),
      }),
    },
  };
}

function overwrittenByHelm(object: KubeObject): Problem[] {
  return ['labels', 'annotations'].flatMap((field) =>
    [...SET_BY_HELM]
      .filter((key) => ![undefined, 'Helm'].includes(getPath(object, 'metadata', field, key) as string | undefined))
      .map((key): Problem => ({
        check: 'helm-metadata',
        message: `${titleOf(object)} is applied through Helm, which overwrites ${key} in its ${field}.`,
        fix: 'Remove it, or use a key of your own.',
      })),
  );
}

function carrier(object: KubeObject, namespace: string): Record<string, unknown> {
  return {
    name: carrierReleaseName(object),
    namespace,
    chart: CARRIER_CHART,
    version: CARRIER_VERSION,
    max_history: 3,
  };
}

function isWorkload(object: KubeObject): boolean {
  return readinessOf(object)?.helm === 'declared' && !isJob(object);
}

function isJob(object: KubeObject): boolean {
  return isKind(object, 'batch', 'Job');
}

/** Whether Helm considers the object ready as soon as it is created. It waits for a Job only if it is told to. */
function isReadyAtOnce(object: KubeObject): boolean {
  return readinessOf(object)?.helm === undefined || isJob(object);
}

/** Warns of the settings that make Helm consider a workload ready before it is available. */
function earlyReadinessWarnings(object: KubeObject): Problem[] {
  if (!isWorkload(object)) return [];
  const problems: Problem[] = [];
  const warn = (why: string, fix: string): void => {
    const message = `${why}, so what depends on ${titleOf(object)} may be deployed before it is available.`;
    problems.push({ check: 'helm-wait', message, fix });
  };
  const setting = (...path: string[]): unknown => getPath(object, 'spec', ...path);
  const replicas = isKind(object, 'apps', 'DaemonSet') ? Infinity : (setting('replicas') ?? 1);
  const strategy = object.kind === 'Deployment' ? 'strategy' : 'updateStrategy';
  const unavailable = setting(strategy, 'rollingUpdate', 'maxUnavailable');
  const coversAll = unavailable === '100%' || (typeof unavailable === 'number' && unavailable >= Number(replicas));
  if (Number(setting('minReadySeconds')) > 0)
    warn(
      'Helm does not wait for `minReadySeconds`',
      'Put that delay in the readiness probe, as `initialDelaySeconds`.',
    );
  if (coversAll && object.kind !== 'StatefulSet')
    warn('Helm waits for no pod where `maxUnavailable` covers them all', 'Lower `maxUnavailable`.');
  if (setting('updateStrategy', 'type') === 'OnDelete')
    warn('Helm does not wait under the strategy `OnDelete`', 'Use the strategy `RollingUpdate`.');
  return problems;
}
