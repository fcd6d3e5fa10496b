// What `ApiObject.toJson` returns for an object that holds only JSON, but faster. cdk8s copies each object
// four times, and shows every value to each resolver. A test holds the two to the same result.
import { ApiObject, type IResolver } from 'cdk8s';
import { extend } from '../../values/collections';
import { MAX_DEPTH } from '../../values/size-limits';
import { isOrdinary, sizeOf, UNMEASURED } from '../validation/capture';

/** The private fields of cdk8s's object and of its metadata. */
interface Internals {
  readonly props?: Data;
  readonly patches?: readonly unknown[];
  readonly metadata: Data & { readonly _additionalAttributes?: Data };
}

type Data = Readonly<Record<string, unknown>>;

/** These resolvers, which every cdk8s App has, change no JSON value. */
const STOCK_RESOLVERS = ['LazyResolver', 'ImplicitTokenResolver', 'NumberStringUnionResolver'];
const NOT_PLAIN = Symbol('not plain');

export interface Rendered {
  readonly json: object;
  /** Set if it is a copy that holds nothing which `capture` would look at. */
  readonly isOrdinary?: boolean;
  readonly roughSize?: number;
}

/** Returns `undefined` if cdk8s has to render the object. */
export function plainJsonOf(construct: ApiObject, resolvers: readonly IResolver[]): Rendered | undefined {
  const { props, patches, metadata: own } = construct as unknown as Internals;
  const isStock =
    construct.toJson === ApiObject.prototype.toJson &&
    patches?.length === 0 &&
    resolvers.every(({ constructor }) => STOCK_RESOLVERS.includes(constructor.name));
  if (!isStock || !props || !own._additionalAttributes || process.env.CDK8S_DISABLE_SORT) return undefined;

  const { name, namespace, annotations, finalizers, ownerReferences, labels } = own;
  const given = extend(own._additionalAttributes, {
    name,
    namespace,
    annotations,
    finalizers,
    ownerReferences,
    labels,
  });
  const copier = new Copier();
  try {
    const { apiVersion, kind } = props;
    const metadata = copier.copy(given, 1, true);
    if (typeof apiVersion !== 'string' || typeof kind !== 'string' || !metadata) return undefined;
    const json = copier.copyKeys(props, { apiVersion, kind, metadata }, 0, false);
    return { json, isOrdinary: copier.isOrdinary && isOrdinary(apiVersion + kind), roughSize: copier.size };
  } catch (error) {
    if (error === NOT_PLAIN) return undefined;
    throw error;
  }
}

class Copier {
  isOrdinary = true;
  size = 0;

  /** Sorts keys, and drops nulls. In metadata, cdk8s drops empty maps and lists too. */
  copy(value: unknown, depth: number, dropsEmpty: boolean): unknown {
    this.size += sizeOf(value);
    // A larger object may be one that expands without limit, which only the other way can tell.
    if (this.size > UNMEASURED || depth > MAX_DEPTH || typeof value === 'function') throw NOT_PLAIN;
    if (value === undefined || value === null) return undefined;
    if (typeof value !== 'object') {
      this.isOrdinary &&= isOrdinary(value);
      return value;
    }
    if (Array.isArray(value)) {
      if (dropsEmpty && value.length === 0) return undefined;
      const items = value.map((item) => this.copy(item, depth + 1, dropsEmpty));
      this.isOrdinary &&= !items.includes(undefined);
      return items;
    }
    const copy = this.copyKeys(value as Data, {}, depth, dropsEmpty);
    return dropsEmpty && Object.keys(copy).length === 0 ? undefined : copy;
  }

  /** Adds the keys that `copy` does not have yet. */
  copyKeys(map: Data, copy: Record<string, unknown>, depth: number, dropsEmpty: boolean): object {
    if (map.constructor !== Object) throw NOT_PLAIN;
    const keys = Object.keys(map);
    if (keys.length > 1) keys.sort();
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as string;
      if (key === '__proto__') throw NOT_PLAIN;
      this.isOrdinary &&= isOrdinary(key);
      this.size += key.length;
      const item = depth === 0 && Object.hasOwn(copy, key) ? undefined : this.copy(map[key], depth + 1, dropsEmpty);
      if (item !== undefined) copy[key] = item;
    }
    return copy;
  }
}
