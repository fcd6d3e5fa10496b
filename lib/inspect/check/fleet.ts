// The operator's objects that are valid enough for further checks, and their simulated rollout on a new cluster.
import { holds, observe, subjectOf } from '../../conditions/criteria';
import { refOf } from '../../conditions/objects';
import type { ClusterState, Criterion, Reading } from '../../conditions/types';
import type { Manifests } from '../../operator/manifests';
import { play, type Played } from '../../operator/play';
import { ownKey } from '../../operator/stored';
import { ownKind } from '../../operator/types';
import type { AddonObject, Labels, PhaseObject, Rule, Selector, ValueObject } from '../../operator/types';
import { unlessThrows } from '../../values/catch-error';
import type { JsonMap } from '../../values/json';
import { indexManifests, schemaProblems } from '../operator-objects';
import type { Place } from './finding';

export interface CheckInput {
  readonly objects: readonly JsonMap[];
  readonly state?: ClusterState;
  /** Set for an app. Its author has declared what exists elsewhere, and synthesis has already run its own checks. */
  readonly target?: { readonly selects: readonly Labels[] };
}

export interface SelectorUse extends Place {
  readonly addon: string;
  readonly selector: Selector;
  readonly rule?: Rule;
}

export interface CriterionUse extends Place {
  readonly criterion: Criterion;
  readonly use: 'rule' | 'dependency';
  /** The addon that has the rule or the dependency. */
  readonly owner: string;
  /** The addon that a criterion without a source reads. */
  readonly about: string;
}

export class CheckedFleet {
  readonly addons = new Map<string, AddonObject>();
  readonly phases = new Map<string, PhaseObject>();
  readonly values = new Map<string, ValueObject>();
  /** The malformed objects, by kind and name. Each is reported once, and references to it are not checked. */
  readonly malformed = new Map<string, JsonMap>();
  readonly manifests: Manifests;
  readonly criteria: readonly CriterionUse[];
  /** The rollout on an empty cluster, assuming that every condition on something outside the fleet holds. */
  readonly bestCase: Played;

  constructor(readonly input: CheckInput) {
    const kept = input.objects.filter((object) => this.addIfValid(object));
    this.manifests = indexManifests(kept, input.state);
    this.criteria = [...this.addons.values(), ...this.phases.values()].flatMap(criteriaOf);
    this.bestCase = this.simulateBestCase();
  }

  has(kind: 'Addon' | 'AddonPhase', name: string): boolean {
    return (kind === 'Addon' ? this.addons : this.phases).has(name) || this.malformed.has(`${kind}/${name}`);
  }

  /** Whether a criterion reads an object whose status the rollout computes. */
  simulates(criterion: Criterion, about: string): boolean {
    const ref = subjectOf(criterion, about);
    // The rollout has no clock, and does not hash values.
    if (/valuesHash|Time\b|[gG]eneration|\buid\b|resourceVersion/.test(criterion.jsonPath)) return false;
    if (!ownKey(ref) || !this.addons.has(ref.name)) return false;
    return ref.kind === 'Addon' || (ref.kind === 'AddonPhase' && this.phases.has(ref.name));
  }

  /** What a criterion reads once the fleet has settled, and whether it holds. `undefined` if it has an error. */
  settled({ criterion, about, use }: CriterionUse): { saw: Reading; met: boolean } | undefined {
    // A criterion that throws is reported elsewhere, as an invalid object.
    return unlessThrows(() => {
      const saw = observe(criterion, about, this.bestCase.state);
      return { saw, met: holds(criterion, saw, use) };
    });
  }

  /** An addon's selectors, then those of all its rules. */
  selectorsOf(addon: string): SelectorUse[] {
    const [own, phase] = [this.addons.get(addon), this.phases.get(addon)];
    return [
      ...(own?.spec.valuesSelectors ?? []).map((selector, index) => {
        return { object: own as object, path: ['spec', 'valuesSelectors', index], addon, selector };
      }),
      ...(phase?.spec.rules ?? []).map((rule, index) => {
        const path = ['spec', 'rules', index, 'selector'];
        return { object: phase as object, path, addon, selector: rule.selector, rule };
      }),
    ];
  }

  /** Indexes an object of the operator by kind. Returns false if it is malformed, or if its name is taken. */
  private addIfValid(object: JsonMap): boolean {
    const kind = ownKind(object);
    if (!kind) return true;
    const { name } = refOf(object);
    if (schemaProblems(object).length > 0) {
      this.malformed.set(`${kind}/${name}`, object);
      return false;
    }
    const known: Map<string, object> = { Addon: this.addons, AddonPhase: this.phases, AddonValue: this.values }[kind];
    if (known.has(name)) return false;
    known.set(name, object);
    return true;
  }

  private simulateBestCase(): Played {
    const simulated = (criteria: readonly Criterion[] | undefined, about: string): Criterion[] =>
      (criteria ?? []).filter((criterion) => this.simulates(criterion, about));
    const addons = [...this.addons.values()].map((addon) => {
      const initDependencies = (addon.spec.initDependencies ?? [])
        .filter(({ name }) => this.addons.has(name))
        .map(({ name, criteria }) => ({ name, criteria: simulated(criteria, name) }));
      return { ...addon, spec: { ...addon.spec, initDependencies }, status: undefined };
    });
    const phases = [...this.phases].map(([name, phase]) => {
      const rules = phase.spec.rules.map((rule) => ({ ...rule, criteria: simulated(rule.criteria, name) }));
      return { ...phase, spec: { rules }, status: undefined };
    });
    return play({ addons, phases }, this.manifests.state);
  }
}

function criteriaOf(object: AddonObject | PhaseObject): CriterionUse[] {
  const owner = object.metadata.name;
  const [use, field, groups] =
    object.kind === 'Addon'
      ? (['dependency', 'initDependencies', object.spec.initDependencies ?? []] as const)
      : (['rule', 'rules', object.spec.rules] as const);
  return groups.flatMap(({ name, criteria }, group) =>
    (criteria ?? []).map((criterion, index) => {
      const path = ['spec', field, group, 'criteria', index];
      return { object, path, criterion, use, owner, about: use === 'rule' ? owner : name };
    }),
  );
}
