// What waits for what: unknown names, cycles, waits without end, and rules that flip.
import { describeCriterion, describeReading, subjectOf } from '../../conditions/criteria';
import { ownKey } from '../../operator/stored';
import { append, remember } from '../../values/collections';
import { components, cycleIn } from '../../values/graph';
import { didYouMean, suggest } from '../../values/suggest';
import { error, inside, warning, type CheckFinding, type Place } from './finding';
import type { CheckedFleet, CriterionUse } from './fleet';

const NAMED_RULE = /^\$\.status\.ruleStatuses\[\?\(?\s*@\.name\s*==\s*(['"])(.*?)\1\s*\)?\]/;

export function checkOrder(fleet: CheckedFleet): CheckFinding[] {
  return [...unknownNames(fleet), ...endlessWaits(fleet), ...flippingRules(fleet)];
}

function unknownNames(fleet: CheckedFleet): CheckFinding[] {
  const findings: CheckFinding[] = [];
  const guesses = new Map<string, string | undefined>();
  const need = (check: string, at: Place, kind: 'Addon' | 'AddonPhase', name: string, clause: string): void => {
    // An app can refer only to what it has, or has declared to exist.
    if (fleet.input.target || fleet.has(kind, name)) return;
    const names = (kind === 'Addon' ? fleet.addons : fleet.phases).keys();
    const guess = remember(guesses, `${kind}/${name}`, () => didYouMean(name, names));
    const fix = guess ?? 'Add it, unless it is made elsewhere.';
    findings.push(warning(check, at, `${clause} the ${kind} "${name}", which is not in the input.`, fix));
  };
  for (const [name, object] of fleet.phases) need('phase-without-addon', { object }, 'Addon', name, 'It belongs to');
  for (const object of fleet.addons.values()) {
    object.spec.initDependencies?.forEach(({ name }, index) => {
      need('unknown-dependency', { object, path: ['spec', 'initDependencies', index] }, 'Addon', name, 'It waits for');
    });
  }
  for (const use of fleet.criteria) {
    const ref = subjectOf(use.criterion, use.about);
    if (!use.criterion.source || !ref.name || !ownKey(ref)) continue;
    if (ref.kind !== 'Addon' && ref.kind !== 'AddonPhase') continue;
    need('unknown-addon', inside(use, 'source'), ref.kind, ref.name, 'A criterion reads');
    const rule = NAMED_RULE.exec(use.criterion.jsonPath)?.[2];
    const rules = fleet.phases.get(ref.name)?.spec.rules.map(({ name }) => name);
    if (ref.kind !== 'AddonPhase' || rule === undefined || !rules || rules.includes(rule)) continue;
    const message = `A criterion reads the rule "${rule}", which the AddonPhase "${ref.name}" does not have.`;
    findings.push(warning('unknown-rule', inside(use, 'jsonPath'), message, suggest(rule, rules)));
  }
  return findings;
}

function endlessWaits(fleet: CheckedFleet): CheckFinding[] {
  const findings: CheckFinding[] = [];
  const installed = (name: string): boolean => fleet.hoped.addons.get(name)?.installed === true;
  const awaited = ({ criterion, about }: CriterionUse): string => subjectOf(criterion, about).name;
  const stuck = new Map<string, CriterionUse[]>();
  for (const use of fleet.criteria) {
    const { criterion, owner, about } = use;
    if (use.use !== 'dependency') continue;
    const never = (why: string, fix: string): unknown => {
      const message = `It waits forever for ${describeCriterion(criterion, about)}: ${why}.`;
      return findings.push(error('dependency-never-met', use, message, fix));
    };
    if (criterion.operator === 'NotExists') {
      never('in a dependency, NotExists does not hold for an absent field', 'Wait for something that appears.');
    } else if (!installed(owner) && fleet.simulates(criterion, about)) {
      const outcome = fleet.settled(use);
      if (!outcome || outcome.met) continue;
      if (!installed(awaited(use))) append(stuck, owner, use);
      else {
        const why = `once "${awaited(use)}" is installed, ${describeReading(outcome.saw)}`;
        never(why, 'Correct the criterion. To wait for an install, use $.status.deployed Equal true.');
      }
    }
  }
  const edgesOf = (name: string): string[] => stuck.get(name)?.map(awaited) ?? [];
  for (const component of components(stuck.keys(), edgesOf)) {
    const cycle = cycleIn(component, edgesOf) ?? [];
    const at = stuck.get(cycle[0] ?? '')?.find((use) => awaited(use) === cycle[1]);
    if (!at) continue;
    const message = `These addons wait for each other, so none installs: ${cycle.join(' -> ')}.`;
    findings.push(error('dependency-cycle', at, message, 'Remove one dependency, or make it a rule of an AddonPhase.'));
  }
  return findings;
}

function flippingRules({ hoped, phases }: CheckedFleet): CheckFinding[] {
  return hoped.flipping.flatMap(({ addon, rule }) => {
    const object = phases.get(addon);
    if (!object) return [];
    const path = ['spec', 'rules', object.spec.rules.findIndex(({ name }) => name === rule)];
    const fix = 'Let a criterion latch (`keep: true`), or break the circle.';
    return error('flipping-rule', { object, path }, `The rule "${rule}" switches on and off without end.`, fix);
  });
}
