// The things that a target deploys, and the order between them.
import type { IConstruct } from 'constructs';
import type { KubeObject } from '../../kubernetes/kinds';
import { IN_CLUSTER } from '../../operator/application';
import type { Deferred } from '../tokens/deferred';
import type { Release } from './release';

/** The cluster that the installer itself talks to. */
export const LOCAL = IN_CLUSTER;

/** Why keelson added an edge that nobody declared. */
export interface Inference {
  /** A clause about the later unit. */
  why(): string;
  /**
   * Set if the edge follows from a reference. With `not before`, the two units may be applied at once. With `together`
   * they should be, since the earlier one may wait for the later one.
   */
  readonly reference?: 'after' | 'not before' | 'together';
  /** Whether the later unit does not become ready without the one that it names. */
  readonly isNeeded?: boolean;
}

interface BaseUnit {
  readonly construct: IConstruct;
  readonly destination: string;
  /** What must be deployed first. */
  readonly after: Step[];
  /** The steps in `after` that keelson has inferred. */
  inferred?: Map<Step, Inference>;
}

export interface ReleaseUnit extends BaseUnit {
  readonly type: 'release';
  readonly release: Release;
  /** The addons that are in `after` only because of a `waitFor` condition. These do not have to be ready. */
  gates?: Set<Step>;
}

/** What happens to an object that exists already, or that is removed from the model. */
export interface Lifecycle {
  /** The object holds data, so neither a prune nor a `destroy` removes it. */
  readonly keep?: boolean;
  /** The object stays when it leaves the model, for a controller to delete. It does not stop a `destroy`. */
  readonly linger?: boolean;
  /** Another tool may have created the object already. If so, the target takes it over. */
  readonly adopt?: boolean;
}

interface ManifestUnit extends BaseUnit, Lifecycle {
  /** A part of the object has been refused already, so its schema would only repeat that. */
  readonly malformed?: boolean;
}

export interface ObjectUnit extends ManifestUnit {
  readonly type: 'object';
  readonly object: KubeObject;
  /** Set for a namespace that nobody declared, and that the target creates because an object is in it. */
  readonly implied?: boolean;
  /** The name in the cluster, where only Terraform knows it. `object` then has the name that its construct was given. */
  readonly deferredName?: Deferred;
  /** Its characters, and 64 more for each value, where that is known. */
  readonly roughSize?: number;
  /** Set if nothing in the model makes the object ready, as with a claim that waits for a pod and has none. */
  staysPending?: boolean;
}

export interface SecretUnit extends ManifestUnit {
  readonly type: 'secret';
  /** The Secret without its data. */
  readonly object: KubeObject & { readonly type: string };
  /** Text with `SecretRef` markers in it. */
  readonly data: Readonly<Record<string, string>>;
  /** Set if the text is JSON, with the markers inside its strings. */
  readonly isJson?: boolean;
  /** The ClusterSecretStore that the model has in the unit's cluster. */
  store?: { readonly name: string };
}

/** One thing that is deployed. */
export type Unit = ReleaseUnit | ObjectUnit | SecretUnit;

/** A group of units. When many units depend on many others, one barrier keeps the number of edges linear. */
export interface Barrier {
  readonly type: 'barrier';
  readonly after: readonly Unit[];
}

/** A node in the graph of dependencies. */
export type Step = Unit | Barrier;

export function isUnit(step: Step): step is Unit {
  return step.type !== 'barrier';
}

/** Whether a GitOps controller must leave the unit in the cluster when it leaves the model. */
export function isKept(unit: Unit): boolean | undefined {
  return unit.type === 'release' ? unit.release.holdsData : unit.keep || unit.linger;
}

export function stepsBefore(step: Step): readonly Step[] {
  return step.after;
}

/** Whether the step has to wait until another that it follows is done. If not, the two may be applied at once. */
export function startsAfter(step: Step, other: Step): boolean {
  return !isUnit(step) || (step.inferred?.get(other)?.reference ?? 'after') === 'after';
}

/** The steps that a unit follows for another reason than that it names them. */
export function stepsWaitedFor({ after, inferred }: Unit): readonly Step[] {
  return inferred ? after.filter((step) => !inferred.get(step)?.reference) : after;
}

/** The units that a step stands for. */
export function unitsOf(step: Step): readonly Unit[] {
  return isUnit(step) ? [step] : step.after;
}

/** An edge between units and a construct that is in no target. */
export interface OutsideEdge {
  readonly units: readonly Unit[];
  readonly outside: IConstruct;
  readonly first: 'units' | 'outside';
}
