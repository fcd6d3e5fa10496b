// What a cluster would reject or silently ignore.
import type { AddonObject } from '../../operator/types';
import type { JsonMap } from '../../values/json';
import { checkCriteria } from './criteria';
import { warning, type CheckFinding } from './finding';
import { CheckedFleet, type CheckInput } from './fleet';
import { LayerReader } from './layers';
import { checkObjects } from './objects';
import { checkOrder } from './order';
import { checkOverrides } from './overrides';
import { checkAddonValues, checkApplication, type ValuesCheck } from './releases';
import { checkSelectors } from './selectors';
import { checkSources } from './sources';

/** @param checkValues Judges a release's final values against its chart. */
export function check(input: CheckInput, checkValues?: ValuesCheck): CheckFinding[] {
  const fleet = new CheckedFleet(input);
  const reader = new LayerReader(fleet);
  const addons = [...fleet.addons.values()];
  const layers = new Map(addons.map((addon) => [addon, reader.layersOf(addon)]));
  return distinct([
    ...checkObjects(input.objects),
    ...checkSelectors(fleet),
    ...checkOrder(fleet),
    ...checkCriteria(fleet),
    ...addons.flatMap((addon) => checkSources(fleet, addon)),
    ...(input.target ? [] : addons.flatMap(ignoredChart)),
    ...reader.findings,
    ...[...layers.values()].flatMap((each) => checkOverrides(fleet, each)),
    ...(checkValues ? checkAddonValues(fleet, layers, checkValues) : []),
    ...(checkValues ? input.objects.flatMap((object) => checkApplication(object, checkValues)) : []),
  ]);
}

function ignoredChart(object: AddonObject): CheckFinding[] {
  if (!object.spec.chart || !object.spec.repoURL.startsWith('oci://')) return [];
  const fix = "End `repoURL` with the chart's name, and write `path: .` in place of `chart`.";
  return [warning('oci-chart', { object, path: ['spec', 'chart'] }, 'Argo CD ignores `chart` beside oci://.', fix)];
}

/** A layer that many addons share is reported once. */
function distinct(findings: readonly CheckFinding[]): CheckFinding[] {
  const seen = new Map<JsonMap, Set<string>>();
  return findings.filter(({ object, path, textLine, message }) => {
    const said = seen.get(object) ?? new Set();
    const before = said.size;
    seen.set(object, said.add(JSON.stringify([path, textLine, message])));
    return said.size > before;
  });
}
