// Turns the edges between units into sync waves.
import { isUnit, startsAfter, type Inference, type Step, type Unit } from '../../core/model/units';
import { ownWave } from '../../kubernetes/readiness/argo-cd';
import { append } from '../../values/collections';
import { components } from '../../values/graph';
import { hostsOf } from './shared-applications';
import { earliestWave } from './waves';

/** The wave of each step. It lists each step after those that it follows. */
export type Waves = Map<Step, number>;

export function manualWave(step: Step): number | undefined {
  if (step.type === 'barrier') return undefined;
  return ownWave(step.type === 'release' ? step.release.metadata : step.object.metadata);
}

function inferenceOf(step: Step, other: Step): Inference | undefined {
  return isUnit(step) ? step.inferred?.get(other) : undefined;
}

/** The least number of waves between two steps. A barrier is in the wave after its last unit. */
function gap(step: Step, other: Step): number {
  return Number(mustWait(step, other)) - Number(!isUnit(other));
}

/** The charts of one Application are synced together, in Argo CD's own order. */
function mustWait(step: Step, other: Step): boolean {
  if (step.type !== 'release' || other.type !== 'release') return startsAfter(step, other);
  const isShared = (step.release.syncsWith ?? step.construct) === (other.release.syncsWith ?? other.construct);
  return !isShared && startsAfter(step, other);
}

/**
 * Gives each unit the earliest wave that its edges allow.
 * @param units The units in deployment order.
 * @param pendingWave The wave for objects that never become ready.
 */
export function assignWaves(units: readonly Unit[], pendingWave?: number): Waves {
  const ordered = new Set<Step>();
  units.forEach((unit) => {
    unit.after.forEach((step) => isUnit(step) || ordered.add(step));
    ordered.add(unit);
  });
  const steps = [...ordered];
  // Wave 0 counts too, because a user who sets a negative wave means "before everything else".
  const byHand = [...new Set([0, ...units.flatMap((unit) => manualWave(unit) ?? [])])].sort((a, b) => a - b);
  const waves: Waves = new Map();
  const place = (step: Step): void => {
    const manual = manualWave(step);
    let wave =
      step.type === 'object' && step.staysPending && manual === undefined ? (pendingWave ?? 0) : earliest(step);
    step.after.forEach((other) => {
      const wanted = (waves.get(other) ?? -Infinity) + gap(step, other);
      const { reference, isNeeded } = (manual !== undefined && inferenceOf(step, other)) || {};
      // A reference moves a wave that is set by hand only as far as it must, and never as far as another such wave.
      const least = wanted - Number(mustWait(step, other));
      if (!reference) wave = Math.max(wave, wanted);
      else if (isNeeded && !byHand.some((next) => next > (manual as number) && next <= least))
        wave = Math.max(wave, least);
    });
    waves.set(step, wave);
  };
  steps.forEach(place);
  joinPartners(steps, waves, place);
  return waves;
}

function earliest(step: Step): number {
  if (step.type === 'barrier') return -Infinity;
  if (step.type === 'object') return earliestWave(step.object);
  return step.type === 'release' ? (manualWave(step) ?? 0) : 0;
}

/**
 * Puts objects that may need each other into one wave, as well as the addons of one Application. It then places what
 * follows them again.
 */
function joinPartners(steps: readonly Step[], waves: Waves, place: (step: Step) => void): void {
  const shared = [...hostsOf(steps)];
  const links = [...partnersOf(steps, waves), ...shared, ...shared.map(([guest, host]) => [host, guest] as const)];
  if (links.every(([step, other]) => waves.get(step) === waves.get(other))) return;
  const linked = new Map<Step, Step[]>();
  for (const [step, other] of links) append(linked, step, other);
  const position = new Map(steps.map((step, index) => [step, index]));
  const bothWays = (step: Step): readonly Step[] => [...step.after, ...(linked.get(step) ?? [])];
  for (const group of components(steps, bothWays)) {
    group.sort((a, b) => (position.get(a) as number) - (position.get(b) as number)).forEach(place);
    if (group.length === 1) continue;
    const inside = new Set(group);
    // A declared dependency keeps them apart.
    if (group.some((step) => step.after.some((other) => inside.has(other) && mustWait(step, other)))) continue;
    const wave = group.reduce((highest, step) => Math.max(highest, waves.get(step) as number), -Infinity);
    for (const step of group)
      if (manualWave(step) === undefined || (step.type === 'release' && linked.has(step))) waves.set(step, wave);
  }
}

/** For each object that may wait for its users, such as a claim, the first of them. The two share a wave. */
function partnersOf(steps: readonly Step[], waves: Waves): Map<Step, Step> {
  const partners = new Map<Step, Step>();
  for (const step of steps) {
    for (const other of step.after) {
      if (inferenceOf(step, other)?.reference !== 'together' || !isUnit(other)) continue;
      const first = partners.get(other);
      if (!first || (waves.get(step) as number) < (waves.get(first) as number)) partners.set(other, step);
    }
  }
  return partners;
}

/**
 * Where a step is not behind what it follows, moves that to an earlier wave. Neither an addon nor a wave that is set by
 * hand moves, since each may rely on what was before it.
 */
export function makeRoom(waves: Waves): void {
  const lowest: Waves = new Map();
  waves.forEach((wave, step) => {
    const past = (floor: number, other: Step): number =>
      Math.max(floor, (lowest.get(other) ?? -Infinity) + gap(step, other));
    lowest.set(
      step,
      step.type !== 'release' && manualWave(step) === undefined ? step.after.reduce(past, -Infinity) : wave,
    );
  });
  const moveBefore = (step: Step): void =>
    step.after.forEach((other) => {
      const wanted = (waves.get(step) as number) - gap(step, other);
      if (wanted < (waves.get(other) as number) && wanted >= (lowest.get(other) as number)) waves.set(other, wanted);
    });
  [...waves.keys()].reverse().forEach(moveBefore);
}
