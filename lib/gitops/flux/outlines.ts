// What Flux applies for each unit, as far as references and readiness go.
import { LOCAL, type ReleaseUnit, type Unit } from '../../core/model/units';
import type { KubeObject } from '../../kubernetes/kinds';
import type { Placement } from '../../kubernetes/readiness/install';
import type { Member } from '../../kubernetes/references/types';
import { remember } from '../../values/collections';
import { getPath } from '../../values/json';
import { externalSecret } from '../external-secret';
import { fluxObject, nameOf } from './objects';
import { awaitedUntil, schedule, type Applied } from './schedule';
import { laneName, titleOfStage } from './stages';
import type { FluxTargetProps } from './target-props';

/** Its spec has only what `overrides` add, since the order already has all that keelson's own fields name. */
function releaseOutline(unit: ReleaseUnit, settings: FluxTargetProps): KubeObject {
  const { folder, overrides } = unit.release;
  return fluxObject(
    folder ? 'Kustomization' : 'HelmRelease',
    nameOf(unit, settings),
    getPath(overrides, 'flux', 'spec') ?? {},
  );
}

export function appliedUnder(settings: FluxTargetProps): Applied {
  const known = new Map<Unit, KubeObject | undefined>();
  return (unit) => {
    if (unit.type === 'object') return unit.object;
    return remember(known, unit, () =>
      unit.type === 'release' ? releaseOutline(unit, settings) : externalSecret(unit, settings.secretStore),
    );
  };
}

export function outlinesOf(units: readonly Unit[], settings: FluxTargetProps): Member<Unit>[] {
  const applied = appliedUnder(settings);
  return units.flatMap((owner): Member<Unit> | Member<Unit>[] => {
    const object = owner.type === 'object' ? undefined : applied(owner);
    if (!object) return [];
    if (owner.type !== 'release')
      return {
        owner,
        cluster: owner.destination,
        object,
        data: owner.type === 'secret' ? owner.data : undefined,
        outline: true,
      };
    const spec = getPath(owner.release.overrides, 'fluxSource', 'spec');
    const source = spec ? [fluxObject('HelmRepository', object.metadata, spec)] : [];
    return [object, ...source].map((each) => ({ owner, cluster: LOCAL, object: each, outline: true }));
  });
}

export function placeUnits(
  units: readonly Unit[],
  hubFolder: string,
  settings: FluxTargetProps,
): (unit: Unit) => Placement | undefined {
  const applied = appliedUnder(settings);
  const { stageOf, releasesBefore } = schedule(units, applied, settings.destination ?? LOCAL);
  const chained = new Set<Unit>([...releasesBefore.values()].flatMap((before) => [...before]));
  return (unit) => {
    const stage = stageOf.get(unit);
    if (!stage) return undefined;
    const isChecked = stage.checked.has(unit);
    const title = titleOfStage(stage);
    const name = title === 'final' ? 'final stage' : title.replace('-', ' ');
    return {
      wave: { sync: laneName(stage.lane, hubFolder), rank: stage.level, name, installer: 'Flux' },
      until: isChecked || chained.has(unit) ? awaitedUntil(applied(unit) as KubeObject) : undefined,
      isPassed: !isChecked,
      followsEdges: unit.type === 'release' || stage.after.size > 0,
    };
  };
}
