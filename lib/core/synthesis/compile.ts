import type { IConstruct } from 'constructs';
import { existsSync } from 'node:fs';
import { LOCK_FILE } from '../../charts/lock-file';
import { distinctBy } from '../../values/collections';
import { lazy } from '../../values/lazy';
import { converge } from '../fleet/converge';
import { FleetModel } from '../fleet/fleet';
import { checkFleet } from '../fleet/fleet-rules';
import type { Plan } from '../fleet/plan';
import type { Draft } from '../model/draft';
import { IGNORE_LOCK_VARIABLE, RENDERINGS_VARIABLE } from '../model/dump-format';
import type { PlannedTarget } from '../model/target';
import { toFinding, type Finding } from '../validation/findings';
import { collect, OUTSIDE_TARGET } from './collect';
import { checkDuplicates } from './duplicates';
import { planNamespaces } from './namespaces';
import { order, type Order } from './order';
import { runHooks, runRules } from './run-rules';
import { validateObjects, type Passed } from './validate-objects';

const install = lazy(() => require('./install') as typeof import('./install'));
const lockedCharts = lazy(() => require('./locked-charts') as typeof import('./locked-charts'));
const rendered = lazy(() => require('./rendered') as typeof import('./rendered'));

/** A target that translates its plan. `_lower` must write nothing, because another target may still fail. */
interface LoweringTarget extends PlannedTarget {
  _lower(plan: Plan): unknown;
}

export interface Compilation {
  readonly findings: Finding[];
  readonly outputs: ReadonlyMap<IConstruct, unknown>;
  readonly plans: ReadonlyMap<Draft, Plan>;
}

/** Walks the app once, then plans, checks and lowers each target. */
export function compile(root: IConstruct): Compilation {
  const { findings, drafts, edges, portableLayers } = collect(root);
  const lock = !process.env[IGNORE_LOCK_VARIABLE] && existsSync(LOCK_FILE) ? lockedCharts() : undefined;
  lock?.applyLock(drafts);
  const passed: Passed | undefined = drafts.length > 1 ? new Map() : undefined;
  const namespaces = drafts.map((draft) => {
    runHooks(draft);
    checkDuplicates(draft);
    const planned = planNamespaces(draft);
    validateObjects(draft, passed);
    return planned;
  });
  const orders = order(drafts, edges);
  const outputs = new Map<IConstruct, unknown>();
  const plans = new Map<Draft, Plan>();
  drafts.forEach((draft, index) => {
    const { target, requirements, logins, talosFiles, report, hasError } = draft;
    const { units, outsideEdges, cyclic, references } = orders[index] as Order;
    const { leavesNamespaceTo } = namespaces[index] as Pick<Plan, 'leavesNamespaceTo'>;
    const fleet = new FleetModel(draft, units, leavesNamespaceTo);
    const fleetIsValid = checkFleet(draft, fleet) && !cyclic;
    const values = converge(draft, fleet, units, fleetIsValid);
    const plan = {
      requirements,
      logins,
      talosFiles,
      report,
      hasError,
      outsideEdges,
      leavesNamespaceTo,
      fleet,
      ...values,
    };
    const renderings = process.env[RENDERINGS_VARIABLE];
    if (renderings && fleetIsValid) rendered().loadRenderings(renderings, draft, fleet.releases);
    runRules(draft, plan, fleetIsValid);
    if (fleetIsValid) lock?.checkValues(draft, plan);
    if (draft.renderedCharts.size > 0) rendered().checkRendered(draft, plan, references);
    else if (references && !cyclic) install().checkInstall(draft, plan, references);
    plans.set(draft, plan);
    for (const layer of fleet.sharedLayers()) portableLayers.delete(layer);
    outputs.set(target, (target as LoweringTarget)._lower(plan));
  });
  for (const layer of portableLayers) findings.push(toFinding(layer, OUTSIDE_TARGET));
  return { findings: distinctBy(findings, ({ path, message }) => `${path}\n${message}`), outputs, plans };
}
