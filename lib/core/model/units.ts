// What a target is handed: everything in its scope, checked and in order.
import type { IConstruct } from 'constructs';
import { IN_CLUSTER } from '../../operator/application';
import type { TreeMap } from '../../values/json';
import type { FleetModel } from '../fleet/fleet';
import type { Release } from './release';
import type { Requirement } from '../tokens/constraints';
import type { Problem } from '../validation/findings';
import type { KubeObject } from '../../kubernetes/kinds';

/** The cluster that the installer itself talks to. */
export const LOCAL = IN_CLUSTER;

interface BaseUnit {
  readonly construct: IConstruct;
  readonly destination: string;
  /** What must be deployed first. */
  readonly after: Step[];
}

export interface ReleaseUnit extends BaseUnit {
  readonly type: 'release';
  readonly release: Release;
  /** The addons in `after` that are there only for a `waitFor` condition, and so need not be ready. */
  gates?: Set<Step>;
}

/** What happens to an object at the two ends of its life. */
export interface Lifecycle {
  /** It holds data, so neither a prune nor a `destroy` removes it. */
  readonly keep?: boolean;
  /** It stays in the cluster when it leaves the model, for a controller to collect. It does not stop a `destroy`. */
  readonly linger?: boolean;
  /** It may exist already, made by another tool, and is then taken over. */
  readonly adopt?: boolean;
}

export interface ObjectUnit extends BaseUnit, Lifecycle {
  readonly type: 'object';
  readonly object: KubeObject;
  /** A namespace that nobody declared, and that only has to exist. */
  readonly implied?: boolean;
}

export interface SecretUnit extends BaseUnit, Lifecycle {
  readonly type: 'secret';
  /** The Secret without its data. */
  readonly object: KubeObject & { readonly type: string };
  /** Text with `SecretRef` markers in it. */
  readonly data: Readonly<Record<string, string>>;
}

/** One thing that is deployed. */
export type Unit = ReleaseUnit | ObjectUnit | SecretUnit;

/** Stands for all of `after`. Many units follow many others through one barrier, so the edges stay linear in number. */
export interface Barrier {
  readonly type: 'barrier';
  readonly after: readonly Unit[];
}

/** A node of the order. */
export type Step = Unit | Barrier;

export function isUnit(step: Step): step is Unit {
  return step.type !== 'barrier';
}

export function stepsBefore(step: Step): readonly Step[] {
  return step.after;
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

export interface Plan {
  /** Each after all that it depends on. */
  readonly units: readonly Unit[];
  readonly outsideEdges: readonly OutsideEdge[];
  /** The requirements that could not be decided at synthesis. */
  readonly requirements: readonly { readonly construct: IConstruct; readonly requirement: Requirement }[];
  /** Files for Talos nodes, by name. They are not manifests. */
  readonly talosFiles: ReadonlyMap<string, string>;
  /** Whether the addon's installer should create its namespace. */
  leavesNamespaceTo(unit: ReleaseUnit): boolean;
  /** The addons in the operator's terms. */
  readonly fleet: FleetModel;
  /** The values that the operator would reach. */
  valuesOf(unit: ReleaseUnit): TreeMap;
  /** The same before they are merged, lowest first. Without Terraform tokens, merging them cannot fail. */
  layersOf(unit: ReleaseUnit): TreeMap[];
  report(construct: IConstruct, problem: Problem): void;
}
