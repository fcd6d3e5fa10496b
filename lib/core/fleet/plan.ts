import type { IConstruct } from 'constructs';
import type { TreeMap } from '../../values/json';
import type { Draft } from '../model/draft';
import type { Layer } from '../model/release';
import type { OutsideEdge, ReleaseUnit, Unit } from '../model/units';
import type { Problem } from '../validation/findings';
import type { FleetModel } from './fleet';

/** The input of a target: everything in its scope, checked and in order. */
export interface Plan {
  /** The units in deployment order: each comes after everything that it depends on. */
  readonly units: readonly Unit[];
  readonly outsideEdges: readonly OutsideEdge[];
  readonly requirements: Draft['requirements'];
  readonly logins: Draft['logins'];
  /** Files for Talos nodes, by name. They are not manifests. */
  readonly talosFiles: ReadonlyMap<string, string>;
  /** Whether the addon's installer should create its namespace. */
  leavesNamespaceTo(unit: ReleaseUnit): boolean;
  /** The addons in the operator's terms. */
  readonly fleet: FleetModel;
  /** The addon's final values, once every layer that can switch on has. */
  valuesOf(unit: ReleaseUnit): TreeMap;
  /** The addon's active layers, lowest first. Merging them can fail only if they hold Terraform tokens. */
  layersOf(unit: ReleaseUnit): TreeMap[];
  /** The layers that `layersOf` gives the values of, in any order. */
  activeLayersOf(unit: ReleaseUnit): readonly Layer[];
  /** Whether an error has been reported for the construct. */
  hasError(construct: IConstruct): boolean;
  report(construct: IConstruct, problem: Problem): void;
}
