import type { IConstruct } from 'constructs';
import type { Addon } from '../../core/constructs/addon';
import { ADDON } from '../../core/constructs/condition';
import { RecordedState } from '../../core/fleet/recorded-state';
import { compile } from '../../core/synthesis/compile';
import { dumpOf } from '../../core/synthesis/dump';
import { SynthesisError, toFinding, type Problem } from '../../core/validation/findings';
import { appFleet, undecidedOnceMasked } from '../app-fleet';
import { explainAddon } from '.';
import type { Explanation } from './types';

export function explainConstruct(given: unknown, key: unknown): Explanation {
  const addon = [given, (given as { addon?: unknown } | undefined)?.addon].find(isAddon);
  if (!addon || (key !== undefined && typeof key !== 'string')) {
    throw new Error("explain takes an Addon or a construct that owns one, and a key: explain(traefik, 'service').");
  }
  const { plans, findings } = compile(addon.node.root);
  const errors = findings.filter(({ severity, pending }) => severity === 'error' && !pending);
  if (errors.length > 0) throw new SynthesisError(errors);

  for (const [draft, plan] of plans) {
    const unit = plan.fleet.unitOf(addon);
    if (!unit) continue;
    const target = dumpOf(draft, plan);
    // Synthesis reads the state file only if it has to, so damage to it may not be among the findings.
    const report = (construct: IConstruct, problem: Problem): never => {
      throw new SynthesisError([toFinding(construct, problem)]);
    };
    const file = new RecordedState({ target: draft.target, report }).file();
    const { objects, state } = appFleet(target, file, String);
    const undecided = undecidedOnceMasked(target, file, String);
    return explainAddon(objects, plan.fleet.nameOf(unit), { key, view: 'converged', state, undecided });
  }
  throw new Error(`${addon.node.path}: it has no values here. Explain an addon that this app installs.`);
}

function isAddon(value: unknown): value is Addon {
  return typeof value === 'object' && value !== null && ADDON in value;
}
