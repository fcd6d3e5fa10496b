import type { IConstruct } from 'constructs';
import type { KubeObject } from '../../kubernetes/kinds';
import type { Problem, Requirement } from '../validation/findings';
import type { TargetProfile } from './profile';
import type { Values } from './release';

/** Something that a target deploys, with the construct that it comes from. */
export interface Planned {
  readonly construct: IConstruct;
  /** The construct's path. */
  readonly path: string;
}

/** An addon, as a rule sees it. */
export interface PlannedAddon extends Planned {
  readonly name: string;
  /** Not set for a chart that is a folder in Git. */
  readonly chart?: string;
  readonly version: string;
  readonly namespace: string;
  /** The cluster's name or URL in Argo CD, or 'in-cluster' for the one that the installer itself talks to. */
  readonly destination: string;
  /** The final values, without the chart's own defaults. A Terraform token in them is a `Deferred`. */
  readonly values: Values;
}

/** A plain object, a `ManagedSecret` or an object of an addon's chart, as a rule sees it. */
export interface PlannedObject extends Planned {
  /** The object as plain data. For a `ManagedSecret`, it is the Secret without its data. */
  readonly manifest: KubeObject;
  /** The keys of a `ManagedSecret`. */
  readonly keys?: readonly string[];
  /**
   * Set for an object that a chart renders, such as `web/templates/service.yaml`. The construct is then the addon. Only
   * a rule with a name gets these, and only from `keelson check`, `rollout` and `synth` once the chart is locked.
   */
  readonly template?: string;
}

/** One target, once all of its constructs are known. */
export interface TargetView {
  readonly profile: TargetProfile;
  readonly objects: readonly PlannedObject[];
  /** The target's instances of `Component`. */
  readonly components: readonly IConstruct[];
}

/** What a rule can read of one target, and how the rule reports problems. */
export interface RuleContext extends TargetView {
  readonly addons: readonly PlannedAddon[];
  report(subject: Planned | IConstruct, problems: Problem | readonly Problem[]): void;
  /** Checks a requirement now, or has Terraform check it if its value is a token. */
  require(subject: Planned | IConstruct, requirements: Requirement | readonly Requirement[]): void;
}

/** Looks at one target, and reports what is wrong with it. */
export type Rule = (context: RuleContext) => void;

/** What a hook from `onSynthesis` can read of one target, and what it can add. */
export interface SynthesisContext extends TargetView {
  /** Deploys the addons and objects in `later` after those in `earlier`, except where that would make a cycle. */
  deployAfter(later: readonly IConstruct[], earlier: readonly IConstruct[]): void;
  /** As `deployAfter`, but nothing is waited for, so that both may share a sync wave. Removal goes the other way. */
  deployNotBefore(later: readonly IConstruct[], earlier: readonly IConstruct[]): void;
  /**
   * Tells synthesis of objects that an addon's chart creates, so that references to and from them order the addon. They
   * need only the fields that references read.
   */
  addChartObjects(addon: IConstruct, objects: readonly KubeObject[]): void;
  /** Under GitOps, fills the cluster's `ManagedSecret`s from this ClusterSecretStore, unless the target names a store. */
  useSecretStore(name: string): void;
  /** Writes a file for Talos nodes beside the target's output. */
  addTalosFile(name: string, content: string): void;
  /** Hands data to one of keelson's own commands. @internal */
  addCliData(name: string, data: object): void;
}

/** Adds to one target's plan. */
export type SynthesisHook = (context: SynthesisContext) => void;
