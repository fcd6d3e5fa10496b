import type { ObjectRef } from '../../conditions/types';
import { isMap, Placeholder } from '../../values/json';

const MARKER = /\$\{ValueRef\[([^\]]*)\]\}/;

export interface FieldOptions {
  readonly decode?: 'base64';
}

export interface VariableUse {
  readonly variable: string;
}

export interface FieldUse extends FieldOptions {
  readonly object: ObjectRef;
  readonly path: string;
}

export type Use = VariableUse | FieldUse;

/**
 * Stands in an addon's values for something that is looked up when they are merged. On its own it keeps the type of
 * what it finds; it may also be interpolated into text.
 */
export class ValueRef extends Placeholder {
  /** One of the addon's `variables`. */
  static variable(name: string): ValueRef {
    return new ValueRef([{ variable: name }]);
  }

  /** A field of an object in the cluster, by a path such as `.data.domain` or `.data["ca.crt"]`. */
  static field(object: ObjectRef, path: string, options: FieldOptions = {}): ValueRef {
    // An argument that is not an object is kept unchanged, so that it is reported where the reference is used.
    const extra = isMap(options) ? (options as FieldOptions) : { options };
    return new ValueRef([{ ...extra, object: typeof object === 'string' ? object : { ...object }, path }]);
  }

  /** The references that were interpolated into a text, if there are any. @internal */
  static _fromText(text: string): ValueRef | undefined {
    const pieces = text.split(MARKER);
    if (pieces.length === 1) return undefined;
    return new ValueRef(
      pieces.map((piece, index) => (index % 2 === 0 ? piece : (JSON.parse(decodeURIComponent(piece)) as Use))),
    );
  }

  /** References are resolved before their layer is merged. */
  readonly mayBeMap = false;

  /** Never set. With a private member, the editor does not offer this class's members as keys of a chart's values. */
  declare private readonly isNoMap: never;

  /** Either a single reference, or the literal pieces and the references of a text. @internal */
  readonly _pieces: readonly (string | Use)[];

  private constructor(pieces: readonly (string | Use)[]) {
    super();
    if (!Array.isArray(pieces)) {
      throw new Error(
        "A ValueRef is not made with `new`. Write ValueRef.variable('name'), or ValueRef.field(object, path).",
      );
    }
    this._pieces = pieces;
  }

  /** @internal */
  get _uses(): Use[] {
    return this._pieces.filter((piece) => typeof piece !== 'string');
  }

  override toString(): string {
    return this._pieces
      .map((piece) =>
        typeof piece === 'string' ? piece : `\${ValueRef[${encodeURIComponent(JSON.stringify(piece))}]}`,
      )
      .join('');
  }

  toJSON(): string {
    return this.toString();
  }
}

export function holdsValueRef(text: string): boolean {
  return MARKER.test(text);
}

export const FOREIGN_VALUE_REF = 'a ValueRef from another copy of keelson, which `npm ls keelson` shows';

export function isForeignValueRef(value: unknown): boolean {
  return (value as object | null)?.constructor?.name === ValueRef.name && !(value instanceof ValueRef);
}

export function isField(use: Use): use is FieldUse {
  return !('variable' in use);
}
