import type { KeyPath } from '../../values/json';
import type { KubeObject } from '../kinds';

/**
 * What becomes of an object while the thing that it names is missing. With `harmless` it is ready all the same. With
 * `pending` it waits. With `degraded` it reports a failure, so it has to be applied later. With `refused` it cannot be
 * applied at all.
 */
export type IfMissing = 'harmless' | 'pending' | 'degraded' | 'refused';

/** Says that a field holds the name of another object. Kinds are written as `Secret` or `Issuer.cert-manager.io`. */
export interface Reference {
  /** The kind that has the field. */
  readonly kind: string;
  /**
   * The field's path, such as `spec.users[].secretRef.name` or `metadata.annotations["example.com/secret"]`. `**` stands
   * for any depth. Beside a field called `name`, the fields `namespace`, `kind`, `group` and `key` are read too.
   */
  readonly field: string;
  /** The kind that the field names. Of several, `kind` beside the field chooses one, and the first is the default. */
  readonly names?: string | readonly string[];
  /** In place of `names`: the kind that a controller makes from this object, under the name in the field. */
  readonly makes?: string;
  /** @default 'pending', or 'harmless' if `optional: true` stands beside the field */
  readonly ifMissing?: IfMissing;
  /** Limits the row to some objects. `holder` is the map that has the field. */
  readonly when?: (object: KubeObject, holder: Readonly<Record<string, unknown>>) => boolean;
}

export type Holder = Readonly<Record<string, unknown>>;

/** A row of keelson's own table. */
export interface ReferenceRow extends Reference {
  /** Turns the field's text into NAME or NAMESPACE/NAME. It is also called where the last key of `field` is absent. */
  readonly toNames?: (text: string | undefined, object: KubeObject, holder: Holder) => readonly string[];
  /** The namespaces in which the name is looked up, in turn. `own` is that of the object. */
  readonly namespaces?: (own: string) => readonly string[];
  /** The object is ready without the named one, but of no use, so whatever needs the object needs that too. */
  readonly passesOn?: boolean;
  /**
   * With `together`, a claim or a Certificate that it names may in turn wait for it. With `none`, only the name is
   * checked. With `after`, it is applied later than what it names, and the name is not checked.
   */
  readonly order?: 'together' | 'none' | 'after';
  /** The field names a Service that has to answer, so the object also needs the workloads behind it. */
  readonly callsService?: boolean;
}

/** An object among those whose references are resolved. `Owner` is what deploys it. */
export interface Member<Owner> {
  readonly owner: Owner;
  readonly cluster: string;
  readonly object: KubeObject;
  /** Set if the object only outlines what a chart or a target will make, so that its paths mean nothing to the user. */
  readonly outline?: boolean;
  /** A map with the keys of the Secret that it makes, where they are known. */
  readonly data?: object;
}

/** A reference to something among the members. */
export interface Link<Owner> {
  readonly from: Member<Owner>;
  /** The members that are, or that make, the named object. Any one of them will do. */
  readonly to: readonly Member<Owner>[];
  /** The member that holds the name, if `from` only inherits the need from it. */
  readonly through?: Member<Owner>;
  readonly ifMissing: IfMissing;
  readonly order?: ReferenceRow['order'];
  readonly path: KeyPath;
  /** The named kind, without its group. */
  readonly kind: string;
  readonly name: string;
}

/** A reference that was probably meant for something among the members. */
export interface Slip<Owner> {
  readonly from: Member<Owner>;
  readonly path: KeyPath;
  /** Continues a sentence that starts with the path. */
  readonly problem: string;
  readonly fix: string;
}

/** The name under which a default class, or any address pool, is found. No object can have it. */
export const UNNAMED = '(default)';

export const ANY_NAMESPACE = '*';

/** In `names`: whichever kind stands beside the name. */
export const ANY_KIND = '*';

/** The kind of the outline that holds an addon's values, in its `spec`. */
export const HELM_VALUES = 'HelmValues';

export const CLAIM = 'PersistentVolumeClaim';

/** A kind without its API group. */
export function bareKind(kind: string): string {
  const dot = kind.indexOf('.');
  return dot < 0 ? kind : kind.slice(0, dot);
}
