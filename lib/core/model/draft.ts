import type { IConstruct } from 'constructs';
import type { FolderOptions } from '../../charts/folder-build';
import type { ChartRef } from '../../charts/lock-file';
import type { KubeObject } from '../../kubernetes/kinds';
import { shortHash, slug } from '../../kubernetes/names';
import type { Reference } from '../../kubernetes/references/types';
import type { TreeMap } from '../../values/json';
import { holds, isDecidable } from '../tokens/constraints';
import type { CheckName } from '../validation/checks';
import { severityOf, toFinding, type Finding, type Problem, type Requirement } from '../validation/findings';
import type { AddonRef } from './conditions';
import type { SharedLayer } from './release';
import type { RenderedChart } from './renderings';
import type { Rule, SynthesisHook } from './rules';
import type { SoftEdge } from './soft-edges';
import type { PlannedTarget } from './target';
import type { ReleaseUnit, Unit } from './units';

export interface NamespaceRequest {
  readonly construct: IConstruct;
  readonly destination: string;
  readonly name: string;
  /** The namespace's labels, or `'existing'` if someone else creates it. */
  readonly labels: TreeMap | 'existing';
}

/** A repository's login, for an installer that is given it directly. The texts may hold secret references. */
export interface Login {
  readonly construct: IConstruct;
  readonly url: string;
  readonly username: string;
  readonly password: string;
}

/** The name of the Secret that holds a login. */
export function loginName({ url }: Pick<Login, 'url'>): string {
  return `login-${slug(url.replace(/^\w+:\/\//, ''), 40)}-${shortHash(url)}`;
}

/** A target's plan while its constructs are still adding to it. */
export class Draft {
  readonly units: Unit[] = [];
  readonly namespaces: NamespaceRequest[] = [];
  /** The dependencies that hooks have added with `deployAfter`. */
  readonly softEdges: SoftEdge[] = [];
  /** The rows that a team has added to the table of references. */
  readonly references = new Set<Reference>();
  /** Outlines of the objects that each addon's chart creates. */
  readonly chartObjects = new Map<IConstruct, KubeObject[]>();
  /** What each locked chart renders, in deployment order. It is known only when the CLI runs the app. */
  readonly renderedCharts = new Map<ReleaseUnit, RenderedChart>();
  /** The requirements that could not be decided at synthesis. */
  readonly requirements: { readonly construct: IConstruct; readonly requirement: Requirement }[] = [];
  /** The folders whose objects come from the lock, each with its construct's path. */
  readonly folderBuilds: { readonly path: string; readonly chart: ChartRef; readonly folder: FolderOptions }[] = [];
  readonly logins: Login[] = [];
  readonly talosFiles = new Map<string, string>();
  readonly valueLayers: SharedLayer[] = [];
  readonly existingAddons: AddonRef[] = [];
  /** The existing addons that each unit depends on. */
  readonly awaited = new Map<Unit, AddonRef[]>();
  /** Data that constructs pass to their own CLI commands, under a name that they choose. */
  readonly cliData = new Map<string, object[]>();
  readonly components: IConstruct[] = [];
  readonly hooks = new Set<SynthesisHook>();
  /** Each rule, with the names under which it was added. */
  readonly rules = new Map<Rule, Set<CheckName | undefined>>();
  private readonly refused = new Set<IConstruct | undefined>();

  constructor(
    readonly target: PlannedTarget,
    /** Whether a check is switched off for a construct of this target. */
    readonly skips: (construct: IConstruct, check: CheckName | undefined) => boolean,
    private readonly findings: Finding[],
  ) {}

  readonly report = (construct: IConstruct, problem: Problem): void => {
    if (this.skips(construct, problem.check)) return;
    this.findings.push(toFinding(construct, problem));
    if (severityOf(problem) === 'error') this.refused.add(construct);
  };

  readonly hasError = (construct: IConstruct | undefined): boolean => this.refused.has(construct);

  /** Checks a requirement now if its values are known, and otherwise leaves it to the target. */
  require(construct: IConstruct, requirement: Requirement): void {
    if (this.skips(construct, requirement.check)) return;
    if (!isDecidable(requirement)) this.requirements.push({ construct, requirement });
    else if (!holds(requirement)) this.report(construct, requirement);
  }

  /** Call this for each Terraform token in the output. It reports the token if the target cannot take one. */
  useToken(construct: IConstruct, where: string): void {
    if (this.target._profile.takesTokens) return;
    this.report(construct, {
      message: `${where} is a Terraform token, which YAML cannot hold.`,
      fix: 'Give a value that is known at synthesis, or put the construct under a TerraformTarget.',
    });
  }
}
