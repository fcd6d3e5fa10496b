import { isDeferred } from '../core/deferred';
import { isCrd, isKind, titleOf, type KubeObject } from '../core/kinds';
import type { ObjectUnit, Plan, ReleaseUnit, SecretUnit, Unit } from '../core/plan';
import type { Release } from '../core/release';
import { isMap, type Tree } from '../values/json';
import { carriedNameParts, carrierReleaseName } from './addresses';
import { CARRIER_CHART, CARRIER_VERSION, carrierValues } from './carrier';
import type { Expressions } from './expressions';
import { interpolate, objectOf } from './hcl';
import { translate, typedKindOf } from './typed-resources';

/** What one unit becomes. */
export interface Resource {
  readonly type: string;
  readonly nameParts: readonly (string | undefined)[];
  readonly attributes: Record<string, unknown>;
  readonly keep?: boolean;
}

export interface Lowering {
  readonly plan: Plan;
  readonly expressions: Expressions;
  /** Whether anything is deployed after the unit. */
  readonly awaited: boolean;
}

const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet'];

export function toResource(unit: Unit, lowering: Lowering): Resource {
  if (unit.type === 'release') return helmRelease(unit, lowering);
  if (unit.type === 'secret' || isKind(unit.object, '', 'Secret')) return secret(unit, lowering);
  if (unit.implied) return impliedNamespace(unit.object);

  const typed = typedKindOf(unit.object);
  if (!typed) return carried(unit, lowering);
  const { attributes, unsupported } = translate(unit.object, typed, lowering.expressions);
  const { namespace, name } = unit.object.metadata;
  if (unsupported.length === 0) return { type: typed.type, nameParts: [namespace, name], attributes, keep: unit.keep };
  lowering.plan.report(unit.construct, {
    severity: 'warning',
    message: `${typed.type} cannot express ${unsupported.join(', ')}, so ${titleOf(unit.object)} is applied through Helm and shows no drift.`,
    fix: 'Check the spelling, or remove that to get the typed resource.',
  });
  return carried(unit, lowering);
}

function helmRelease(unit: ReleaseUnit, { plan, expressions }: Lowering): Resource {
  const { release } = unit;
  const [, registry, name] = (release.path === '.' && /^(oci:\/\/.+)\/([^/]+)\/?$/.exec(release.repoUrl)) || [];
  if ((release.path !== undefined && !name) || release.plugin) {
    plan.report(unit.construct, {
      message: `only Argo CD can install a chart ${release.plugin ? 'through a `plugin`' : 'from a Git `path`'}.`,
      fix: 'Publish the chart to a Helm repository or an OCI registry and give `chart`, or use a GitOps target.',
    });
  }
  return {
    type: 'helm_release',
    nameParts: [release.name],
    keep: release.holdsData,
    attributes: {
      name: release.releaseName,
      namespace: release.namespace,
      repository: repository({ ...release, repoUrl: registry ?? release.repoUrl }, expressions),
      chart: name ?? release.chart,
      version: expressions.attribute(release.version),
      ...(plan.leavesNamespaceTo(unit) && { create_namespace: true }),
      // Atomic removes a failed first install, which the provider would leave out of state to block the retry. But it
      // must never uninstall or downgrade what holds data; such a release cannot time out, because it is not awaited.
      ...(release.holdsData ? { wait: false } : { atomic: true }),
      values: [expressions.yaml(plan.valuesOf(unit))],
    },
  };
}

/** A mirror that is a variable may be left empty. */
function repository({ repoUrl, mirror }: Release, expressions: Expressions): unknown {
  if (!mirror || !isDeferred(mirror)) return expressions.attribute(mirror ?? repoUrl);
  return interpolate(`coalesce(${expressions.text(mirror)}, ${expressions.text(repoUrl)})`);
}

function secret(unit: SecretUnit | ObjectUnit, { plan, expressions }: Lowering): Resource {
  const { data, stringData, ...rest } = unit.object;
  const object = rest as KubeObject;
  const typed = typedKindOf(object) ?? { type: 'kubernetes_secret_v1', fields: {} };
  const { attributes, unsupported } = translate(object, typed, expressions);
  if (unsupported.length > 0) {
    plan.report(unit.construct, {
      message: `${typed.type} cannot express ${unsupported.join(', ')}, and only that resource keeps a Secret out of state.`,
      fix: 'Check the spelling, or remove it.',
    });
  }

  const writeOnly = (attribute: string, map: string): void => {
    attributes[`${attribute}_wo`] = interpolate(map);
    // Terraform cannot compare a write-only value. A few bits of its hash tell it when to write a new one.
    attributes[`${attribute}_wo_revision`] = interpolate(`parseint(substr(sha256(jsonencode(${map})), 0, 7), 16) + 1`);
  };
  if (unit.type === 'secret')
    writeOnly('data', objectOf(Object.entries(unit.data).map(([key, text]) => [key, expressions.text(text)])));
  for (const [attribute, map] of [
    ['data', stringData],
    ['binary_data', data],
  ] as const) {
    if (map && !(isMap(map) && Object.keys(map).length === 0))
      writeOnly(attribute, expressions.expression(map as Tree));
  }
  return {
    type: typed.type,
    nameParts: [object.metadata.namespace, object.metadata.name],
    attributes,
    keep: unit.keep,
  };
}

/** Helm creates a namespace if it is missing and never deletes it, which no Kubernetes resource can do. */
function impliedNamespace(namespace: KubeObject): Resource {
  return {
    type: 'helm_release',
    nameParts: carriedNameParts(namespace),
    // The release is empty, so stacks that imply the same namespace can share it.
    attributes: { ...carrier(namespace, namespace.metadata.name), upgrade_install: true, create_namespace: true },
  };
}

function carried({ object, keep, linger, adopt }: ObjectUnit, { expressions, awaited }: Lowering): Resource {
  const annotations = { ...object.metadata.annotations, 'helm.sh/resource-policy': 'keep' };
  const manifest = keep || linger ? { ...object, metadata: { ...object.metadata, annotations } } : object;
  // Waiting for a claim or a Service could deadlock: they become ready only once what follows them runs.
  const wait = isCrd(object) || (awaited && WORKLOADS.some((kind) => isKind(object, 'apps', kind)));
  // Either lets a failed first install be retried, but `replace` would also take another stack's failed release of
  // this object. It is the fallback, because `atomic` always waits, and would delete an object that it had adopted.
  const atomic = !adopt && (wait || isReadyAtOnce(object));
  return {
    type: 'helm_release',
    nameParts: carriedNameParts(object),
    keep,
    attributes: {
      ...carrier(object, object.metadata.namespace ?? 'kube-system'),
      ...(adopt && { take_ownership: true }),
      ...(atomic ? { atomic } : { replace: true }),
      wait,
      values: [carrierValues(expressions.yaml(manifest))],
    },
  };
}

/** Whether Helm's wait has nothing to wait for. */
function isReadyAtOnce(object: KubeObject): boolean {
  if (isKind(object, '', 'Service')) {
    const spec = object.spec as Tree;
    const type = isMap(spec) ? spec.type : undefined;
    return type === undefined || type === 'ClusterIP' || type === 'NodePort' || type === 'ExternalName';
  }
  return !(
    [...WORKLOADS, 'ReplicaSet'].some((kind) => isKind(object, 'apps', kind)) ||
    ['Pod', 'PersistentVolumeClaim', 'ReplicationController'].some((kind) => isKind(object, '', kind))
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
