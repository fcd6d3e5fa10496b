// Checks the order of addons for unknown names, cycles, endless waits, and rules that keep switching on and off.
import { describeCriterion, describeReading, subjectOf } from '../../conditions/criteria';
import type { CheckName } from '../../core/validation/checks';
import { findBlocked } from '../../operator/blocked';
import { ownKey } from '../../operator/stored';
import { remember } from '../../values/collections';
import { didYouMean, suggest } from '../../values/suggest';
import { finding, inside, type CheckFinding, type Place } from './finding';
import type { CheckedFleet, CriterionUse } from './fleet';

const NAMED_RULE = /^\$\.status\.ruleStatuses\[\?\(?\s*@\.name\s*==\s*(['"])(.*?)\1\s*\)?\]/;

export function checkOrder(fleet: CheckedFleet): CheckFinding[] {
  return [...unknownNames(fleet), ...endlessWaits(fleet), ...flippingRules(fleet)];
}

function unknownNames(fleet: CheckedFleet): CheckFinding[] {
  const findings: CheckFinding[] = [];
  const guesses = new Map<string, string | undefined>();
  const need = (check: CheckName, at: Place, kind: 'Addon' | 'AddonPhase', name: string, clause: string): void => {
    // An app can refer only to what it has, or has declared to exist.
    if (fleet.input.target || fleet.has(kind, name)) return;
    const names = (kind === 'Addon' ? fleet.addons : fleet.phases).keys();
    const guess = remember(guesses, `${kind}/${name}`, () => didYouMean(name, names));
    const fix = guess ?? 'Add it, unless it is made elsewhere.';
    findings.push(finding(check, at, `${clause} the ${kind} "${name}", which is not in the input.`, fix));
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
    findings.push(finding('unknown-rule', inside(use, 'jsonPath'), message, suggest(rule, rules)));
  }
  return findings;
}

function endlessWaits(fleet: CheckedFleet): CheckFinding[] {
  const waits = new Map(fleet.criteria.filter(({ use }) => use === 'dependency').map((use) => [use.criterion, use]));
  const never = (use: CriterionUse, why: string, fix: string): CheckFinding => {
    const message = `It waits forever for ${describeCriterion(use.criterion, use.about)}: ${why}.`;
    return finding('dependency-never-met', use, message, fix);
  };
  const findings = [...waits.values()]
    .filter(({ criterion }) => criterion.operator === 'NotExists')
    .map((use) =>
      never(use, 'in a dependency, NotExists does not hold for an absent field', 'Wait for something that appears.'),
    );
  for (const { addon, waitsFor, rootCause, cycle } of findBlocked(fleet.bestCase)) {
    const use = waitsFor && waits.get(waitsFor.criterion);
    if (!use || addon !== rootCause || use.criterion.operator === 'NotExists') continue;
    if (cycle) {
      const message = `These addons wait for each other, so none installs: ${cycle.join(' -> ')}.`;
      const fix = 'Remove one dependency, or make it a rule of an AddonPhase.';
      findings.push(finding('dependency-cycle', use, message, fix));
    } else {
      const why = `once "${subjectOf(use.criterion, use.about).name}" is installed, ${describeReading(waitsFor.saw)}`;
      const fix = 'Correct the criterion. To wait for an install, use $.status.deployed Equal true.';
      findings.push(never(use, why, fix));
    }
  }
  return findings;
}

function flippingRules({ bestCase, phases }: CheckedFleet): CheckFinding[] {
  return bestCase.flipping.flatMap(({ addon, rule }) => {
    const object = phases.get(addon);
    if (!object) return [];
    const path = ['spec', 'rules', object.spec.rules.findIndex(({ name }) => name === rule)];
    const fix = 'Let a criterion latch (`keep: true`), or break the circle.';
    return finding('flipping-rule', { object, path }, `The rule "${rule}" switches on and off without end.`, fix);
  });
}
