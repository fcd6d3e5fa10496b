import { SYNC_OPTIONS, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { minorOf } from '../../kubernetes/versions';
import { describeViolation, isOfOneValue, type ObjectViolation } from '../../kubernetes/violation';
import { append, mapValues, remember } from '../../values/collections';
import { isMap, type TreeMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { isReference } from '../../values/secret-heuristics';
import { UNKNOWN } from '../../values/unknown';
import type { Draft } from '../model/draft';
import type { ObjectUnit, SecretUnit } from '../model/units';
import { splitTokens } from '../tokens/deferred';
import { splitSecretRefs } from '../tokens/secret-ref';
import { lockedDefinitions } from './cluster-apis';

// An app that has only addons does not load the schemas.
const validate = lazy(() => require('../../kubernetes/validate') as typeof import('../../kubernetes/validate'));

/** The objects that have passed, as JSON, by the version, CRDs and Namespaces of their cluster. */
export type Passed = Map<string, Set<string>>;

/**
 * Judges each plain object as the API server of its cluster would.
 * @param passed Give it if the app has several targets. The clusters of a fleet have many objects in common.
 */
export function validateObjects({ units, target, report }: Draft, passed?: Passed): void {
  const clusters = new Map<string, (ObjectUnit | SecretUnit)[]>();
  for (const unit of units) if (unit.type !== 'release') append(clusters, unit.destination, unit);
  const minor = minorOf(target._settings.kubernetesVersion);
  for (const [cluster, members] of clusters) {
    const objects = members.map(manifestOf);
    const locked = lockedDefinitions(units, cluster, objects);
    const violationsOf = validate().objectValidator({ minor, objects: locked.concat(objects) });
    const settings = (): string =>
      JSON.stringify([minor, locked.map(({ digest }) => digest), objects.filter(validate().isClusterSetting)]);
    // JSON would not tell a token from a map.
    const known = passed && !target._profile.takesTokens ? remember(passed, settings(), () => new Set()) : undefined;
    members.forEach(({ construct, object, malformed }, index) => {
      const text = known && !malformed ? JSON.stringify(objects[index]) : '';
      if (malformed || known?.has(text)) return;
      const violations = violationsOf(objects[index] as TreeMap);
      if (violations.length === 0) known?.add(text);
      for (const violation of violations) {
        if (target._profile.installer === 'argocd' && isPatch(object) && !holdsForPatch(violation)) continue;
        const { check, severity = 'error', fix } = violation;
        report(construct, { check, severity, message: `${titleOf(object)}: ${describeViolation(violation)}`, fix });
      }
    });
  }
}

/** With this option, Argo CD applies a part of an object over one that exists, as for the replicas of CoreDNS. */
function isPatch({ metadata }: KubeObject): boolean {
  return String(metadata.annotations?.[SYNC_OPTIONS]).includes('Validate=false');
}

function holdsForPatch(violation: ObjectViolation): boolean {
  return violation.check.startsWith('unknown-') || isOfOneValue(violation);
}

function manifestOf(unit: ObjectUnit | SecretUnit): TreeMap {
  const object = unit.object as unknown as TreeMap;
  if (unit.type === 'secret') return { ...object, stringData: mapValues(unit.data, withUnknowns) };
  if (object.kind !== 'Secret' || !isMap(object.data)) return object;
  // Another tool, such as Argo CD's Vault plugin, may fill these in on the way.
  return {
    ...object,
    data: mapValues(object.data, (text) => (typeof text === 'string' && isReference(text) ? UNKNOWN : text)),
  };
}

/** Keeps the literal parts of a secret's text, since they count towards the Secret's size. */
function withUnknowns(text: string): string {
  return splitSecretRefs(text)
    .flatMap((piece) =>
      typeof piece === 'string' ? splitTokens(piece).map((part, index) => (index % 2 === 0 ? part : UNKNOWN)) : UNKNOWN,
    )
    .join('');
}
