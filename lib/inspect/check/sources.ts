// Checks an addon's sources, and supplies stand-in values for its templates when the source objects are not available.
import { describeRef, isSecret } from '../../conditions/objects';
import { pathProblem } from '../../conditions/paths';
import type { ClusterState } from '../../conditions/types';
import { isCiphertext } from '../../kubernetes/sops';
import { extractSources } from '../../operator/sources';
import type { AddonObject } from '../../operator/types';
import { unlessThrows } from '../../values/catch-error';
import { messageOf } from '../../values/describe';
import type { JsonMap } from '../../values/json';
import { STAND_IN } from '../../values/unknown';
import { finding, inside, type CheckFinding } from './finding';
import type { CheckedFleet } from './fleet';

/** Fields that a cluster may add to an object after it is applied. */
const FILLED_IN = /^\.(status|metadata)\b|clusterIP|nodePort|controlPlaneEndpoint/;

function withStandIns(state: ClusterState, hideSecrets: boolean): ClusterState {
  return {
    read(ref, path) {
      const reading = hideSecrets && isSecret(ref) ? undefined : state.read(ref, path);
      return reading?.is === 'found' && !isCiphertext(reading.value) ? reading : { is: 'found', value: STAND_IN };
    },
  };
}

/** A state in which every source has a value. A Secret's is always a stand-in, so that no finding can quote it. */
export function templateState(fleet: CheckedFleet): ClusterState {
  return withStandIns(fleet.bestCase.state, true);
}

/** The data that the addon's templates see, or `undefined` if its sources cannot be read. */
export function templateContext(fleet: CheckedFleet, { spec }: AddonObject): JsonMap | undefined {
  const values = unlessThrows(() => extractSources(spec.valuesSources ?? [], templateState(fleet)));
  return values && { Variables: spec.variables ?? null, Values: values };
}

export function checkSources(fleet: CheckedFleet, object: AddonObject): CheckFinding[] {
  const findings: CheckFinding[] = [];
  const sources = object.spec.valuesSources ?? [];
  const all = { object, path: ['spec', 'valuesSources'] };
  const taken = new Set<string>();
  let readable = true;
  sources.forEach(({ name, sourceRef, extract }, index) => {
    const reads = `The source "${name}" reads ${describeRef(sourceRef)}`;
    if (isSecret(sourceRef) && !fleet.input.target) {
      const fix = "Give the chart the Secret's name instead, if it can take one.";
      const message = `${reads}. What it takes will be in clear text in the Application.`;
      findings.push(finding('secret-source', inside(all, index), message, fix));
    }
    extract.forEach(({ jsonPath, as }, position) => {
      const at = inside(all, index, 'extract', position);
      if (taken.has(as)) findings.push(finding('source-overwritten', at, `"${as}" is set twice.`, 'Rename one `as`.'));
      taken.add(as);
      if (pathProblem(jsonPath, 'source')) readable = false;
      else if (lacksField(fleet.bestCase.state, sourceRef, jsonPath)) {
        const message = `${reads}, which has no ${jsonPath}. The addon stalls until it does.`;
        const severity = isSecret(sourceRef) || FILLED_IN.test(jsonPath) ? 'warning' : 'error';
        const fix = 'Correct the path, unless the cluster fills the field in.';
        findings.push(finding('source-field', at, message, fix, severity));
      }
    });
  });
  try {
    if (readable) extractSources(sources, withStandIns(fleet.bestCase.state, false));
  } catch (cause) {
    findings.push(finding('source-error', all, messageOf(cause), 'Correct the `extract` entry, or the object.'));
  }
  return findings;
}

function lacksField(state: ClusterState, ...query: Parameters<ClusterState['read']>): boolean {
  // If reading throws, extracting throws too, and that error is reported.
  return unlessThrows(() => state.read(...query).is) === 'no field';
}
