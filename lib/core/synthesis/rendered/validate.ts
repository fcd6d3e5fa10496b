// Judges what charts render as the API server would, given how the installer sends it there.
import { isCustom, isKind, qualifiedKind, SYNC_OPTIONS, type KubeObject } from '../../../kubernetes/kinds';
import { objectValidator } from '../../../kubernetes/validate';
import { minorOf } from '../../../kubernetes/versions';
import { describeViolation, type ObjectViolation } from '../../../kubernetes/violation';
import { remember } from '../../../values/collections';
import { mapAt, type JsonMap, type TreeMap } from '../../../values/json';
import { lazy } from '../../../values/lazy';
import type { Plan } from '../../fleet/plan';
import type { Draft } from '../../model/draft';
import type { ChartObject } from '../../model/renderings';
import type { ReleaseUnit } from '../../model/units';
import type { Problem } from '../../validation/findings';
import { crdsAmong, kindOfCrd, titleWithSource } from './load';

/** The verdicts on each object, by all else that they depend on. The clusters of a fleet have many objects in common. */
const verdicts = new WeakMap<JsonMap, Map<string, ObjectViolation[]>>();

/** A short name for each large CRD. */
const crdIds = new Map<unknown, number>();

const UNTYPED: ObjectViolation = {
  check: 'unknown-kind',
  path: [],
  problem: 'lacks `apiVersion` or `kind`',
  fix: 'Give it both.',
};

/**
 * @param rendered The objects of all charts in one cluster.
 * @param isApproximate Whether the installer may get other objects from an addon's chart than these.
 */
export function validateRendered(
  draft: Draft,
  { fleet }: Plan,
  rendered: readonly ChartObject[],
  isApproximate: (addon: ReleaseUnit) => boolean,
): void {
  const { _settings: settings, _profile: profile } = draft.target;
  const minor = minorOf(settings.kubernetesVersion);
  const cluster = rendered[0]?.addon.destination;
  const plain = draft.units.flatMap((unit) => (unit.type === 'object' && unit.destination === cluster ? unit : []));
  const all = [...rendered, ...plain];
  const crds = new Map(crdsAmong(all).map(({ object }) => [kindOfCrd(object), object]));
  const namespaces = new Map(
    all.flatMap(({ object }) => (isKind(object, '', 'Namespace') ? [[object.metadata.name, object] as const] : [])),
  );
  const violationsOf = lazy(() =>
    objectValidator({ minor, objects: [...crds.values(), ...namespaces.values()] as unknown as TreeMap[] }),
  );
  const contextOf = (object: KubeObject): string => {
    const { namespace = '' } = object.metadata;
    // A near miss among the kinds of a group is a finding too, so an unknown kind depends on all CRDs.
    const used = isCustom(object) ? [crds.get(qualifiedKind(object)) ?? [...crds.values()]].flat() : [];
    const ids = used.map(({ spec }) => remember(crdIds, spec, () => crdIds.size));
    return JSON.stringify([minor, namespace, namespaces.get(namespace)?.metadata.labels, ids]);
  };

  for (const each of rendered) {
    const { addon, object, written } = each;
    const known = verdicts.get(written) ?? new Map<string, ObjectViolation[]>();
    verdicts.set(written, known);
    const violations = remember(known, contextOf(object), () => {
      if (!object.apiVersion || !object.kind) return [UNTYPED];
      const { namespace } = object.metadata;
      return violationsOf()({ ...written, metadata: { ...mapAt(written, 'metadata'), namespace: namespace ?? null } });
    });
    for (const violation of violations) {
      // The installer gives each object its namespace.
      if (violation.check === 'crd-scope') continue;
      const options = profile.takesSyncOptions
        ? (fleet.baseSpec(addon).backend.syncPolicy?.syncOptions ?? [])
        : undefined;
      draft.report(addon.construct, problemOf(violation, each, isStrict(object, options), isApproximate(addon)));
    }
  }
}

/** A server-side apply refuses an unknown field. Helm, and Argo CD's client-side apply, let the server drop it. */
function isStrict({ metadata }: KubeObject, ofAddon: readonly string[] | undefined): boolean {
  if (!ofAddon) return false;
  const own = String(metadata.annotations?.[SYNC_OPTIONS]).split(/\s*,\s*/);
  const has = (option: string): boolean => own.includes(option) || ofAddon.includes(option);
  return has('ServerSideApply=true') && !own.includes('ServerSideApply=false') && !has('Replace=true');
}

function problemOf(violation: ObjectViolation, each: ChartObject, isStrict: boolean, isApproximate: boolean): Problem {
  const { check, severity = 'error', fix } = violation;
  const isDropped = check === 'unknown-field' && !isStrict;
  // A stand-in can give a field any wrong value, but it makes no pod privileged.
  const isDoubtful = isApproximate && (check === 'object-schema' || check === 'crd-schema');
  const remarks = [
    isDropped && ' The API server drops it.',
    isDoubtful && ' That may come only from values that are not known before the install.',
    !each.placement && ' A first install does not apply this hook.',
  ].filter(Boolean);
  return {
    check,
    severity: remarks.length > 0 ? 'warning' : severity,
    message: `${titleWithSource(each)}: ${describeViolation(violation)}${remarks.join('')}`,
    fix: `${fix} The chart writes this object, so change it through the addon's values.`,
  };
}
