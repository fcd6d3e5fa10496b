// What a chart's schema says of one position in the values, taking every branch as possible.
import { schemasOfKey } from '../../kubernetes/schemas/json-schema';
import type { Keywords, Schema, SchemaDocument } from '../../kubernetes/schemas/json-schema-types';
import type { Json } from '../../values/json';
import type { ValueType } from '../facts';

export class SchemaPlace {
  private readonly branches: Keywords[];

  /** @param outer The branches of the enclosing positions. A schema that is among them is recursive, and is left open. */
  constructor(
    private readonly targets: SchemaDocument['targets'],
    private readonly schemas: readonly Schema[],
    private readonly outer: readonly Keywords[] = [],
  ) {
    const all = new Set(schemas.filter((schema) => typeof schema === 'object'));
    for (const { $ref = -1, allOf, anyOf, oneOf, then, else: otherwise, dependentSchemas = {} } of all) {
      const parts = [targets?.[$ref], allOf, anyOf, oneOf, then, otherwise, Object.values(dependentSchemas)].flat();
      for (const part of parts) if (typeof part === 'object') all.add(part);
    }
    this.branches = [...all].map((branch) => (outer.includes(branch) ? { $ref: -1 } : branch));
  }

  keys(): string[] {
    return this.branches.flatMap(({ properties = {}, required = [] }) => [...Object.keys(properties), ...required]);
  }

  /** Whether some of it is in another document, and so could name any key. */
  isUnknown(): boolean {
    return this.branches.some(({ $ref }) => $ref === -1);
  }

  /** Whether it refuses every key that it does not name. */
  isClosed(): boolean {
    const [only, second] = this.branches.filter(({ $ref }) => $ref === undefined);
    return !second && only?.additionalProperties === false && !only.patternProperties && !this.isUnknown();
  }

  at(key: string): SchemaPlace | undefined {
    return this.below((branch) => schemasOfKey(branch, key));
  }

  /** Generators write `additionalProperties: true` on every map, so only a schema says that other keys are meant. */
  others(): SchemaPlace | undefined {
    return this.below((it) => [
      it.additionalProperties,
      it.unevaluatedProperties,
      ...Object.values(it.patternProperties ?? {}),
    ]);
  }

  items(): SchemaPlace | undefined {
    return this.below(({ items, prefixItems }) => (prefixItems ? [...prefixItems, items ?? {}] : [items]));
  }

  types(): ValueType[] | undefined {
    const names = this.allowed(({ type, enum: values }) => (type ? [type].flat() : values?.map(nameOfType)));
    const types = names?.filter((name) => name !== 'null').map((name) => (name === 'integer' ? 'number' : name));
    return types?.length ? (types as ValueType[]) : undefined;
  }

  values(): Json[] | undefined {
    return this.allowed((schema) => schema.enum ?? (schema.type === 'null' ? [null] : undefined));
  }

  private below(partsOf: (branch: Keywords) => (Schema | undefined)[]): SchemaPlace | undefined {
    const parts = this.branches.flatMap(partsOf).filter((part) => typeof part === 'object');
    return parts.length > 0 ? new SchemaPlace(this.targets, parts, [...this.outer, ...this.branches]) : undefined;
  }

  /** At least all that the schemas allow, or `undefined` if one of them sets no limit. */
  private allowed<T>(own: (schema: Keywords) => readonly T[] | undefined): T[] | undefined {
    const union = (schemas: readonly Schema[] | undefined, entered: readonly Schema[]): T[] | undefined => {
      const lists = schemas?.map((schema) => of(schema, entered));
      return lists?.every((list) => list !== undefined) ? [...new Set(lists.flat())] : undefined;
    };
    const of = (schema: Schema | undefined, outer: readonly Schema[]): readonly T[] | undefined => {
      if (typeof schema !== 'object' || outer.includes(schema)) return undefined;
      const entered = [...outer, schema];
      const parts = [this.targets?.[schema.$ref ?? -1], ...(schema.allOf ?? [])];
      const inherited = parts.map((part) => of(part, entered)).find((list) => list !== undefined);
      return own(schema) ?? inherited ?? union(schema.anyOf, entered) ?? union(schema.oneOf, entered);
    };
    return union(this.schemas, []);
  }
}

export function nameOfType(value: Json): ValueType | 'null' {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : (typeof value as ValueType);
}
