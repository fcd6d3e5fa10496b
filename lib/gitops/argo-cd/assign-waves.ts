// Turns the edges between units into sync waves.
import { isUnit, stepsBefore, type Step, type Unit } from '../../core/model/units';
import { ownWave } from '../../kubernetes/readiness/argo-cd';
import { components } from '../../values/graph';
import { earliestWave } from './waves';

/** The wave of each step. It lists each step after those that it follows. */
export type Waves = Map<Step, number>;

export function manualWave(step: Step): number | undefined {
  if (step.type === 'barrier') return undefined;
  return ownWave(step.type === 'release' ? step.release.metadata : step.object.metadata);
}

function timingOf(step: Step, other: Step): string | undefined {
  return isUnit(step) ? step.inferred?.get(other)?.reference : undefined;
}

/** Whether the step has to be in a later wave than one that it follows, and not merely in no earlier one. */
export function startsAfter(step: Step, other: Step): boolean {
  return (timingOf(step, other) ?? 'after') === 'after';
}

/** The least number of waves between two steps. A barrier is in the wave after its last unit. */
function gap(step: Step, other: Step): number {
  return Number(startsAfter(step, other)) - Number(!isUnit(other));
}

/** Gives each unit the earliest wave that its edges allow. A reference never moves a wave that is set by hand. */
export function assignWaves(units: readonly Unit[]): Waves {
  const steps = components<Step>(units, stepsBefore).flat();
  const waves = wavesFrom(steps, earliest);
  const staysPending = (step: Step): boolean =>
    step.type === 'object' && !!step.staysPending && manualWave(step) === undefined;
  if (!units.some(staysPending)) return waves;
  // Argo CD does not wait for the last wave.
  const top = units.reduce((highest, unit) => Math.max(highest, waves.get(unit) as number), 0);
  return wavesFrom(steps, (step) => (staysPending(step) ? top : earliest(step)));
}

function earliest(step: Step): number {
  if (step.type === 'barrier') return -Infinity;
  if (step.type === 'object') return earliestWave(step.object);
  return step.type === 'release' ? (manualWave(step) ?? 0) : 0;
}

function wavesFrom(steps: readonly Step[], earliestOf: (step: Step) => number): Waves {
  const waves: Waves = new Map();
  const place = (step: Step): void => {
    let wave = earliestOf(step);
    for (const other of step.after) {
      if (timingOf(step, other) && manualWave(step) !== undefined) continue;
      wave = Math.max(wave, (waves.get(other) ?? -Infinity) + gap(step, other));
    }
    waves.set(step, wave);
  };
  steps.forEach(place);

  const partners = partnersOf(steps, waves);
  if (partners.size === 0) return waves;
  const position = new Map(steps.map((step, index) => [step, index]));
  const bothWays = (step: Step): readonly Step[] => [...step.after, ...[partners.get(step) ?? []].flat()];
  for (const group of components(steps, bothWays)) {
    group.sort((a, b) => (position.get(a) as number) - (position.get(b) as number)).forEach(place);
    if (group.length === 1) continue;
    const inside = new Set(group);
    // A declared dependency keeps them apart.
    if (group.some((step) => step.after.some((other) => inside.has(other) && startsAfter(step, other)))) continue;
    const wave = group.reduce((highest, step) => Math.max(highest, waves.get(step) as number), -Infinity);
    for (const step of group) if (manualWave(step) === undefined) waves.set(step, wave);
  }
  return waves;
}

/** For each object that may wait for its users, such as a claim, the first of them. The two share a wave. */
function partnersOf(steps: readonly Step[], waves: Waves): Map<Step, Step> {
  const partners = new Map<Step, Step>();
  for (const step of steps) {
    for (const other of step.after) {
      if (timingOf(step, other) !== 'together' || !isUnit(other)) continue;
      const first = partners.get(other);
      if (!first || (waves.get(step) as number) < (waves.get(first) as number)) partners.set(other, step);
    }
  }
  return partners;
}

/** Where a step is not behind what it follows, moves that to earlier waves, unless one that is set by hand forbids it. */
export function makeRoom(waves: Waves): void {
  const lowest: Waves = new Map();
  for (const [step, wave] of waves) {
    const past = (floor: number, other: Step): number =>
      Math.max(floor, (lowest.get(other) ?? -Infinity) + gap(step, other));
    lowest.set(step, manualWave(step) === undefined ? step.after.reduce(past, -Infinity) : wave);
  }
  for (const step of [...waves.keys()].reverse()) {
    for (const other of step.after) {
      const wanted = (waves.get(step) as number) - gap(step, other);
      if (wanted < (waves.get(other) as number) && wanted >= (lowest.get(other) as number)) waves.set(other, wanted);
    }
  }
}
