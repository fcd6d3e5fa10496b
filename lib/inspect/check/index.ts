// Finds what a cluster would reject or silently ignore.
import { distinctBy } from '../../values/collections';
import { checkCriteria } from './criteria';
import type { CheckFinding } from './finding';
import { CheckedFleet, type CheckInput } from './fleet';
import { LayerReader } from './layers';
import { checkObjects, ignoredChart } from './objects';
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
  const findings = [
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
  ];
  // A layer that many addons share is reported once.
  const indexOf = new Map(input.objects.map((object, index) => [object, index]));
  return distinctBy(findings, ({ object, path, textLine, message }) =>
    JSON.stringify([indexOf.get(object), path, textLine, message]),
  );
}
