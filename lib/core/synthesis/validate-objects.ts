import { titleOf } from '../../kubernetes/kinds';
import { minorOf } from '../../kubernetes/versions';
import { describeViolation } from '../../kubernetes/violation';
import { append, mapValues } from '../../values/collections';
import type { TreeMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { UNKNOWN } from '../../values/unknown';
import type { Draft } from '../model/draft';
import type { ObjectUnit, SecretUnit } from '../model/units';
import { splitTokens } from '../tokens/deferred';
import { splitSecretRefs } from '../tokens/secret-ref';

// An app that has only addons does not load the schemas.
const validate = lazy(() => require('../../kubernetes/validate') as typeof import('../../kubernetes/validate'));

/** Judges each plain object as the API server of its cluster would. */
export function validateObjects({ units, target, report }: Draft): void {
  const clusters = new Map<string, (ObjectUnit | SecretUnit)[]>();
  for (const unit of units) if (unit.type !== 'release') append(clusters, unit.destination, unit);
  const minor = minorOf(target._settings.kubernetesVersion);
  for (const members of clusters.values()) {
    const objects = members.map(manifestOf);
    const violationsOf = validate().objectValidator({ minor, objects });
    members.forEach(({ construct, object, malformed }, index) => {
      if (malformed) return;
      for (const violation of violationsOf(objects[index] as TreeMap)) {
        const { check, severity = 'error', fix } = violation;
        report(construct, { check, severity, message: `${titleOf(object)}: ${describeViolation(violation)}`, fix });
      }
    });
  }
}

function manifestOf(unit: ObjectUnit | SecretUnit): TreeMap {
  const object = unit.object as unknown as TreeMap;
  return unit.type === 'secret' ? { ...object, stringData: mapValues(unit.data, withUnknowns) } : object;
}

/** Keeps the literal parts of a secret's text, since they count towards the Secret's size. */
function withUnknowns(text: string): string {
  return splitSecretRefs(text)
    .flatMap((piece) =>
      typeof piece === 'string' ? splitTokens(piece).map((part, index) => (index % 2 === 0 ? part : UNKNOWN)) : UNKNOWN,
    )
    .join('');
}
