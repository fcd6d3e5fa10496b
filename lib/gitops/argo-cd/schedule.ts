// A sync applies the waves in order, and stops at the first that fails. The schedule places objects so that a broken
// addon blocks as few of them as possible.
import { posix } from 'node:path';
import {
  isUnit,
  LOCAL,
  startsAfter,
  stepsBefore,
  unitsOf,
  type ReleaseUnit,
  type Step,
  type Unit,
} from '../../core/model/units';
import { groupOf, isKind, RBAC_GROUP } from '../../kubernetes/kinds';
import { getPath } from '../../values/json';
import { assignWaves, makeRoom, manualWave, type Waves } from './assign-waves';
import { hostsOf } from './shared-applications';
import { isApplication, type Slot } from './waves';

export interface Schedule {
  slotOf(unit: Unit): Slot;
  /** The wave after all others. Argo CD never waits for the last wave to become healthy. */
  readonly last: Slot;
  /** The addons that cannot be in the wave of the addon whose Application they share. */
  readonly apart: readonly ReleaseUnit[];
}

// This is far above the other waves, because an object that is being pruned keeps its old wave.
const LAST_WAVE = 1000;

/** @param units The units in deployment order. */
export function schedule(units: readonly Unit[], hubFolder: string): Schedule {
  const followed = followedBy(units);
  // A root Application that syncs this folder goes last, because it would otherwise wait for itself forever.
  const ownRoots = new Set(units.filter((unit) => !followed.has(unit) && syncsFolder(unit, hubFolder)));
  const others = ownRoots.size > 0 ? units.filter((unit) => !ownRoots.has(unit)) : units;
  const wavesWith = (pendingWave?: number): Waves => {
    const assigned = assignWaves(others, pendingWave);
    const movedGrants = putAccessFirst(others, assigned);
    if (movedGrants || others.some((unit) => manualWave(unit) !== undefined)) makeRoom(assigned);
    return assigned;
  };
  let waves = wavesWith();
  const waveOf = (unit: Unit): number => waves.get(unit) as number;
  const highest = (some: readonly Unit[]): number => some.reduce((top, unit) => Math.max(top, waveOf(unit)), -Infinity);
  const top = highest(others);
  const last = { wave: Math.max(LAST_WAVE, top + 1) };
  if (units.some((unit) => unit.type === 'object' && unit.staysPending))
    waves = wavesWith(ownRoots.size > 0 ? last.wave : top);
  // A user who sets a wave by hand expects all earlier waves to be finished, so those must block.
  const topManual = highest(others.filter((unit) => manualWave(unit) !== undefined));
  const awaited = ownRoots.size > 0 ? followedBy(others) : followed;
  const hosts = hostsOf(units);
  for (const [guest, host] of hosts) if (awaited.has(guest)) awaited.add(host);
  return {
    last,
    apart: [...hosts].flatMap(([guest, host]) => (waveOf(guest) === waveOf(host) ? [] : guest)),
    slotOf(given) {
      const unit = (given.type === 'release' && hosts.get(given)) || given;
      if (ownRoots.has(unit)) return last;
      const wave = waveOf(unit);
      return {
        wave,
        nonBlocking: wave < top && wave >= topManual && !awaited.has(unit) && manualWave(unit) === undefined,
      };
    },
  };
}

/** The units that have to be ready before any of these units is applied. */
function followedBy(units: readonly Unit[]): Set<Unit> {
  const steps = units.flatMap((unit) => unit.after.filter((step) => startsAfter(unit, step)));
  return new Set([...new Set(steps)].flatMap(unitsOf));
}

/** Whether the unit is an Application that syncs the target's own folder, wherever that is committed. */
function syncsFolder(unit: Unit, hubFolder: string): boolean {
  if (unit.type !== 'object' || unit.destination !== LOCAL || !isApplication(unit.object)) return false;
  const path = getPath(unit.object, 'spec', 'source', 'path');
  return typeof path === 'string' && [hubFolder, '.'].includes(posix.basename(posix.normalize(path)));
}

/**
 * Moves each grant that waits for no workload to wave 0. An object is pruned in its own wave, so a grant behind a
 * broken addon would not be revoked. Returns false if there is nothing to move.
 */
function putAccessFirst(units: readonly Unit[], waves: Waves): boolean {
  if (!units.some((unit) => (waves.get(unit) as number) > 0 && isReadyAtOnce(unit))) return false;
  const movable = new Set<Step>();
  for (const [step, wave] of waves) {
    const isAccess = !isUnit(step) || (isReadyAtOnce(step) && manualWave(step) === undefined);
    if (!isAccess || !step.after.every((other) => movable.has(other))) continue;
    movable.add(step);
    // A grant for tke-auth-controller is a ConfigMap that follows the controller's rights.
    if (isRbac(step) || stepsBefore(step).flatMap(unitsOf).some(isRbac)) waves.set(step, Math.min(0, wave));
  }
  return true;
}

function isRbac(step: Step): boolean {
  return step.type === 'object' && groupOf(step.object) === RBAC_GROUP;
}

function isReadyAtOnce(unit: Unit): boolean {
  if (unit.type !== 'object') return false;
  return isRbac(unit) || ['Namespace', 'ServiceAccount', 'ConfigMap'].some((kind) => isKind(unit.object, '', kind));
}
