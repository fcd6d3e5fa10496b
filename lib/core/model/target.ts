import type { IConstruct } from 'constructs';
import type { Placement } from '../../kubernetes/readiness/install';
import type { Member } from '../../kubernetes/references/types';
import type { CheckName } from '../validation/checks';
import type { Overrides } from './installer-settings';
import type { TargetProfile } from './profile';
import type { Delivery } from './release';
import type { Unit } from './units';

export interface TargetProps {
  /**
   * The cluster's version of Kubernetes, such as '1.31'. Synthesis checks objects against that version's schemas.
   * @default only what every version since 1.28 refuses is an error
   */
  readonly kubernetesVersion?: string;
  /** Namespaces that someone else creates. The target never emits them. */
  readonly existingNamespaces?: readonly string[];
  /**
   * Lets a prune or a `destroy` delete the namespaces that this target declares, with all that is in them.
   * @default false
   */
  readonly allowNamespaceDeletion?: boolean;
  /** One Helm repository to take every chart from, in place of each addon's own. */
  readonly chartMirror?: string;
  /** Patches for every addon of the target. */
  readonly overrides?: Overrides;
  /**
   * Where `keelson snapshot` records what conditions and references read from the cluster.
   * @default `keelson.<id>.state.json`, with the stack's id under Terraform
   */
  readonly stateFile?: string;
  /** Checks to switch off, by the name that their message gives. */
  readonly skipChecks?: readonly CheckName[];
}

export interface HubSettings extends Delivery {
  readonly argoCdNamespace?: string;
}

/** A target, as synthesis sees it. */
export interface PlannedTarget extends IConstruct {
  readonly _profile: TargetProfile;
  readonly _settings: TargetProps & HubSettings;
  readonly _name: string;
  readonly _destination: string;
  /** Outlines of the objects through which the target delivers its units, where those name or make others. */
  _outlines?(units: readonly Unit[]): Member<Unit>[];
  /** Says where the installer puts each unit. It gives `undefined` for a unit that the installer does not apply. */
  _place(units: readonly Unit[]): (unit: Unit) => Placement | undefined;
}
