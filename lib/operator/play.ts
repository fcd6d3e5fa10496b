import { subjectOf } from '../conditions/criteria';
import type { ClusterState, ObjectRef } from '../conditions/types';
import { append } from '../values/collections';
import { compareText, type JsonMap } from '../values/json';
import { AddonController, PhaseController, Simulated, type PlayOptions } from './controllers';
import type { AddonOutcome, Fleet, Rollout, RuleRef, Step } from './rollout-types';
import { ADDON_EXISTS } from './rules';
import { stalledStatus } from './status';
import { ownKey, withOwnObjects } from './stored';

export interface Played extends Rollout {
  /** The cluster at the end, including the final status of the Addons and AddonPhases. */
  readonly state: ClusterState;
}

/**
 * Simulates the operator until nothing changes. It assumes that each install succeeds, and that an addon stays Ready
 * during an upgrade. In each step, all phases read the same state and write their status, and then all addons do.
 */
export function play(fleet: Fleet, state: ClusterState, options: PlayOptions = {}): Played {
  return new Simulation(fleet, state, options).run();
}

interface Member {
  readonly name: string;
  readonly addon: AddonController;
  readonly phase?: PhaseController;
}

// Limits the search for a repeated state, because cycles of rules with different periods can take very long to align.
const SPARE_STEPS = 1000;

class Simulation {
  private readonly members: Member[];
  private readonly objects = new Map<string, Simulated>();
  private readonly state: ClusterState;
  /** The callbacks to run when an object changes. */
  private readonly watchers = new Map<Simulated, (() => void)[]>();
  private readonly duePhases = new Set<Member>();
  private readonly dueAddons = new Set<Member>();
  /** The objects that differ from the last checkpoint, each with the signature that it had then. */
  private readonly changed = new Map<Simulated, string>();
  /** The rules that have switched since the last checkpoint. */
  private readonly switched = new Map<string, RuleRef>();

  constructor(
    fleet: Fleet,
    outside: ClusterState,
    private readonly options: PlayOptions,
  ) {
    const phases = new Map(fleet.phases.map((phase) => [phase.metadata.name, new PhaseController(phase)]));
    this.members = fleet.addons.map((addon) => {
      const { name } = addon.metadata;
      return { name, addon: new AddonController(addon, fleet.created?.has(name) ?? false), phase: phases.get(name) };
    });
    this.members.sort(byName);
    for (const { name, addon } of this.members) this.objects.set(`Addon/${name}`, addon.stored);
    for (const [name, { stored }] of phases) {
      this.objects.set(`AddonPhase/${name}`, stored);
      if (this.objects.has(`Addon/${name}`)) continue;
      stored.write(stalledStatus(stored.status, 'TargetAddonNotFound', `Addon ${name} not found`));
    }
    this.state = withOwnObjects((key) => this.objects.get(key)?.object, outside);
    for (const member of this.members) this.watchInputsOf(member);
  }

  run(): Played {
    const steps: Step[] = [];
    const limit = this.members.reduce((sum, { phase }) => sum + 4 * (phase?.rules.length ?? 0), SPARE_STEPS);
    let flipping: RuleRef[] = [];
    // Brent's cycle detection, with checkpoints at doubling intervals. It restarts after an install, which is final.
    for (let quiet = 0, checkpoint = 1; this.busy;) {
      const step = this.step();
      if (Object.values(step).some((list: readonly unknown[]) => list.length > 0)) steps.push(step);
      if (step.installed.length > 0) {
        [quiet, checkpoint] = [0, 0];
      } else if (this.busy && (this.changed.size === 0 || ++quiet > limit)) {
        flipping = [...this.switched.values()].sort(
          (a, b) => compareText(a.addon, b.addon) || compareText(a.rule, b.rule),
        );
        break;
      }
      if (quiet >= checkpoint) {
        checkpoint = 2 * quiet + 1;
        this.changed.clear();
        this.switched.clear();
      }
    }
    const addons = new Map(this.members.map((member) => [member.name, this.outcome(member)]));
    return { steps, addons, flipping, state: this.state };
  }

  private get busy(): boolean {
    return this.duePhases.size + this.dueAddons.size > 0;
  }

  private watchInputsOf(member: Member): void {
    const { name, addon, phase } = member;
    const watch = (refs: readonly ObjectRef[], onChange: () => void): void => {
      for (const key of new Set(refs.map(ownKey))) {
        const object = this.objects.get(key ?? '');
        if (object) append(this.watchers, object, onChange);
      }
    };
    const { initDependencies, valuesSources } = addon.addon.spec;
    const awaited = (initDependencies ?? []).flatMap((on) => on.criteria.map((each) => subjectOf(each, on.name)));
    const sources = (valuesSources ?? []).map(({ sourceRef }) => sourceRef);
    watch(awaited, () => addon.created || this.dueAddons.add(member));
    watch(sources, () => this.dueAddons.add(member));
    this.dueAddons.add(member);
    if (!phase) return;
    const criteria = [ADDON_EXISTS, ...phase.phase.spec.rules.flatMap((rule) => rule.criteria ?? [])];
    const subjects = criteria.map((criterion) => subjectOf(criterion, name));
    watch(subjects, () => this.duePhases.add(member));
    this.duePhases.add(member);
  }

  private step(): Step {
    const switchedOn: RuleRef[] = [];
    const switchedOff: RuleRef[] = [];
    const reselected = new Set<Member>();
    const writes: [Simulated, JsonMap][] = [];
    for (const member of take(this.duePhases)) {
      const phase = member.phase as PhaseController;
      const before = phase.rules;
      const { status, addonStatus } = phase.reconcile(this.state, member.addon.stored.status);
      writes.push([phase.stored, status]);
      if (addonStatus) {
        writes.push([member.addon.stored, addonStatus]);
        this.dueAddons.add(member);
      }
      phase.rules.forEach(({ name, matched }, index) => {
        if (matched === before[index]?.matched) return;
        const ref = { addon: member.name, rule: name };
        (matched ? switchedOn : switchedOff).push(ref);
        this.switched.set(`${member.name}/${name}`, ref);
        reselected.add(member);
      });
    }
    this.commit(writes.splice(0));

    const installed: string[] = [];
    const upgraded: string[] = [];
    for (const member of take(this.dueAddons)) {
      const wasInstalled = member.addon.installed;
      const { status, applied } = member.addon.reconcile(this.state, this.options);
      writes.push([member.addon.stored, status]);
      if (applied && !wasInstalled) installed.push(member.name);
      else if (applied && reselected.has(member)) upgraded.push(member.name);
    }
    this.commit(writes);
    return { installed, upgraded, switchedOn, switchedOff };
  }

  private commit(writes: readonly [Simulated, JsonMap][]): void {
    for (const [object, status] of writes) {
      const signature = JSON.stringify(status);
      if (signature === object.signature) continue;
      const atCheckpoint = this.changed.get(object);
      if (atCheckpoint === undefined) this.changed.set(object, object.signature);
      else if (atCheckpoint === signature) this.changed.delete(object);
      object.write(status, signature);
      for (const notify of this.watchers.get(object) ?? []) notify();
    }
  }

  private outcome({ addon, phase }: Member): AddonOutcome {
    return {
      ...addon.outcome(this.state),
      rules: phase?.rules ?? [],
      ...(phase?.error && { error: phase.error, failedAt: 'rules' }),
    };
  }
}

function byName(a: Member, b: Member): number {
  return compareText(a.name, b.name);
}

function take(due: Set<Member>): Member[] {
  const members = [...due].sort(byName);
  due.clear();
  return members;
}
