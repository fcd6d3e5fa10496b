// Finds layers of one addon that set the same key, with a result that their author is unlikely to expect.
import { subjectOf } from '../../conditions/criteria';
import type { Criterion } from '../../conditions/types';
import type { CheckName } from '../../core/validation/checks';
import { formatPath, isMap, same, type Json, type JsonMap } from '../../values/json';
import { finding, type CheckFinding } from './finding';
import type { CheckedFleet } from './fleet';
import { placeOfKey, type CheckedLayer } from './layers';

interface Setting {
  readonly layer: CheckedLayer;
  readonly value: Json;
}

export function checkOverrides(fleet: CheckedFleet, layers: readonly CheckedLayer[]): CheckFinding[] {
  const findings: CheckFinding[] = [];
  const latest = new Map<string, Setting>();
  const visit = (layer: CheckedLayer, map: JsonMap, above: readonly string[]): void => {
    for (const [key, value] of Object.entries(map)) {
      const path = [...above, key];
      const id = JSON.stringify(path);
      const low = latest.get(id);
      const found = low && low.layer.value !== layer.value && surprise(low, { layer, value }, !fleet.input.target);
      if (found && canBothBeOn(fleet, low.layer, layer)) {
        const [check, message, fix] = found;
        const at = { ...placeOfKey(layer, path), other: low.layer.value as unknown as JsonMap };
        findings.push(finding(check, at, `\`${formatPath(path)}\` ${message}`, fix));
      }
      if (!low || !isEmptyMap(value) || !isMap(low.value)) latest.set(id, { layer, value });
      if (isMap(value)) visit(layer, value, path);
    }
  };
  for (const layer of layers) visit(layer, layer.values, []);
  return findings;
}

function isEmptyMap(value: Json): boolean {
  return isMap(value) && Object.keys(value).length === 0;
}

/** Rules that test the same field for different values are assumed to exclude each other. */
function canBothBeOn(fleet: CheckedFleet, { use: a }: CheckedLayer, { use: b }: CheckedLayer): boolean {
  if (a === b || !a.rule || !b.rule) return true;
  const rules = fleet.bestCase.addons.get(a.addon)?.rules ?? [];
  if (rules.some(({ name, matched }) => !matched && (name === a.rule?.name || name === b.rule?.name))) return false;
  const field = (each: Criterion): string => JSON.stringify([subjectOf(each, a.addon), each.jsonPath]);
  const test = (each: Criterion): string => JSON.stringify([each.operator, each.value]);
  return !a.rule.criteria?.some((x) => b.rule?.criteria?.some((y) => field(x) === field(y) && test(x) !== test(y)));
}

function surprise(low: Setting, high: Setting, byHand: boolean): [CheckName, string, string] | undefined {
  const [name, lowName] = [high.layer.value.metadata.name, low.layer.value.metadata.name];
  const other = `AddonValue "${lowName}"`;
  if (isMap(low.value) && isMap(high.value)) {
    if (!isEmptyMap(high.value) || isEmptyMap(low.value)) return undefined;
    return ['empty-map', `is an empty map, which keeps the keys of ${other}.`, 'Set it to null to clear them.'];
  }
  if (same(low.value, high.value)) return undefined;
  const priority = high.layer.use.selector.priority ?? 0;
  const fix = 'Give the two selectors of their own, with different priorities.';
  if (low.layer.use === high.layer.use && /\d/.test(name) && /\d/.test(lowName)) {
    const padded = (text: string): string => text.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
    if (padded(name) < padded(lowName)) {
      const message = `overrides ${other}, since names sort as text, where 10 comes before 9.`;
      return ['name-order', message, 'Pad the numbers with zeros.'];
    }
  } else if (priority === (low.layer.use.selector.priority ?? 0)) {
    const by = low.layer.use === high.layer.use ? 'its name sorts later' : 'its selector comes later';
    return ['priority-tie', `differs in ${other}, also at priority ${priority}. This one wins because ${by}.`, fix];
  }
  if (high.value === null) {
    const message = `is null, which does not undo ${other}: Helm deletes the chart's default as well.`;
    return byHand ? ['null-override', message, 'To get the default back, write it out.'] : undefined;
  }
  if (!isMap(low.value) || isEmptyMap(low.value)) return undefined;
  return ['map-replaced', `is not a map, and replaces the whole map of ${other}.`, 'Set a key inside the map.'];
}
