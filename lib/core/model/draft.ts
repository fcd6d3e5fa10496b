import type { IConstruct } from 'constructs';
import type { JsonMap, TreeMap } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import type { AddonRef } from '../constructs/condition';
import { holds, isDecidable, type Requirement } from '../tokens/constraints';
import type { Finding, Problem } from '../validation/findings';
import type { SoftEdge } from '../synthesis/order';
import type { Plan, Unit } from './units';
import type { Target } from '../constructs/target';
import type { ValueLayer } from '../constructs/value-layer';

export interface NamespaceRequest {
  readonly construct: IConstruct;
  readonly destination: string;
  readonly name: string;
  /** The labels to declare it with, or `'existing'` if it is someone else's. */
  readonly labels: TreeMap | 'existing';
}

/** A check across constructs. It runs once for each target, when every unit is known. */
export type TargetCheck = (draft: Draft) => void;

/** A target's plan while its constructs are still adding to it. */
export class Draft {
  readonly units: Unit[] = [];
  readonly namespaces: NamespaceRequest[] = [];
  /** The order that follows from what the units are, without anyone having declared it. */
  readonly softEdges: SoftEdge[] = [];
  readonly requirements: Plan['requirements'][number][] = [];
  readonly talosFiles = new Map<string, string>();
  readonly valueLayers: ValueLayer<unknown>[] = [];
  readonly existingAddons: AddonRef[] = [];
  /** The existing addons that each unit depends on. */
  readonly awaited = new Map<Unit, AddonRef[]>();
  /** What domains tell their own CLI commands, by a name of their choice. */
  readonly notes = new Map<string, JsonMap[]>();
  readonly checks = new Set<TargetCheck>();

  constructor(
    readonly target: Target,
    private readonly findings: Finding[],
  ) {}

  readonly report = (construct: IConstruct, problem: Problem): void => {
    if (problem.check && this.target._settings.skipChecks?.includes(problem.check)) return;
    this.findings.push(toFinding(construct, problem));
  };

  /** Checks a requirement now if its values are known, and otherwise leaves it to the target. */
  require(construct: IConstruct, requirement: Requirement): void {
    if (requirement.check && this.target._settings.skipChecks?.includes(requirement.check)) return;
    if (!isDecidable(requirement)) this.requirements.push({ construct, requirement });
    else if (!holds(requirement)) this.report(construct, requirement);
  }

  /** To be called for each Terraform token that a construct is about to emit. */
  useToken(construct: IConstruct, where: string): void {
    if (this.target._installer === 'helm') return;
    this.report(construct, {
      message: `${where} is a Terraform token, which YAML cannot hold.`,
      fix: 'Give a value that is known at synthesis, or put the construct under a TerraformTarget.',
    });
  }
}

/** @internal */
export function toFinding(
  construct: IConstruct,
  { message, fix, severity = 'error', check, pending }: Problem,
): Finding {
  return {
    path: construct.node.path,
    severity,
    message: maskMessage(message),
    fix: maskMessage(fix),
    ...(check && { check }),
    ...(pending && { pending }),
  };
}
