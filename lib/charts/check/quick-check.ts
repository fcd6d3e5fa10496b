// Proves in one pass that a layer can cause no finding, whatever it is merged with. A fleet has thousands of layers,
// and nearly all of them are right, so this spares their merging and the validation of the chart's defaults.
import { hasType, schemasOfKey, Validator } from '../../kubernetes/schemas/json-schema';
import type { Keywords, Schema, SchemaDocument } from '../../kubernetes/schemas/json-schema-types';
import { getKey, getPath, isMap, type Json, type KeyPath, type Tree, type TreeMap } from '../../values/json';
import type { ValueShape, ValueType } from '../facts';
import { shapeProblems } from './shape-problems';
import { slipOf } from './suggestions';

/** A layer can break these keywords only by itself. Others, such as `oneOf`, depend on what it is merged with. */
const SEPARABLE = new Set([
  '$ref',
  'allOf',
  'type',
  'properties',
  'patternProperties',
  'additionalProperties',
  'items',
  'required',
]);
const ANYTHING: ValueShape = {};
const SAMPLES: Record<ValueType, Tree> = { string: '', number: 1, boolean: true, object: {}, array: [] };
const TYPES = Object.keys(SAMPLES) as ValueType[];

interface Chart {
  readonly shape: ValueShape;
  readonly document: SchemaDocument;
  readonly validator: Validator;
  readonly scalars: Map<string, QuickCheck>;
}

/** One position in the values. The positions below it are worked out when a layer first reaches them. */
export class QuickCheck {
  private readonly children = new Map<string, QuickCheck | null>();
  /** Whether every value of the type passes. For a map, that leaves its keys to be checked. */
  private readonly takesText: boolean;
  private readonly takesInteger: boolean;
  private readonly takesBoolean: boolean;
  private readonly takesMap: boolean;
  private readonly parts: Keywords[] = [];

  /** The defaults must pass the schema. */
  static of(shape: ValueShape, document: SchemaDocument = { root: true }, defaults?: Json): QuickCheck {
    return new QuickCheck(
      { shape, document, validator: new Validator(document), scalars: new Map() },
      [],
      shape,
      [document.root],
      defaults,
    );
  }

  private constructor(
    private readonly chart: Chart,
    private readonly path: KeyPath,
    private readonly shape: ValueShape,
    private readonly schemas: readonly Schema[],
    private readonly defaults: Json | undefined,
  ) {
    const all = new Set(schemas);
    let isSeparable = !all.has(false);
    for (const schema of all) {
      if (typeof schema !== 'object') isSeparable &&= schema;
      else {
        this.parts.push(schema);
        for (const keyword in schema) isSeparable &&= SEPARABLE.has(keyword);
        if (schema.$ref !== undefined) all.add(chart.document.targets?.[schema.$ref] ?? true);
        for (const part of schema.allOf ?? []) all.add(part);
      }
    }
    const taken = isSeparable
      ? (shape.types ?? TYPES).filter((type) => this.parts.every((part) => hasType(part, SAMPLES[type])))
      : [];
    this.takesText = !shape.textLike && taken.includes('string');
    this.takesInteger = taken.includes('number');
    this.takesBoolean = taken.includes('boolean');
    this.takesMap =
      taken.includes('object') &&
      this.parts.every(({ required = [] }) => required.every((it) => getPath(defaults, it) !== undefined));
  }

  passes(map: TreeMap): boolean {
    if (!this.takesMap) return false;
    for (const key in map) {
      const value = map[key] as Tree;
      const child = this.children.get(key) ?? this.add(key);
      if (child === null) return false;
      if (typeof value === 'string') {
        if (child.takesText) continue;
      } else if (typeof value === 'boolean') {
        if (child.takesBoolean) continue;
      } else if (typeof value === 'number') {
        if (child.takesInteger && Number.isInteger(value)) continue;
      } else if (isMap(value)) {
        if (child.passes(value)) continue;
        return false;
      }
      if (!child.passesWhole(value)) return false;
    }
    return true;
  }

  /** Anything but a map replaces what is below it, so it is final as it stands. */
  private passesWhole(value: Tree): boolean {
    const { shape, validator, document } = this.chart;
    // A null deletes a default, which the schema may require.
    if (value === null) return document.root === true;
    if (shapeProblems(shape, value, this.shape, this.path).length > 0) return false;
    return this.schemas.every((schema) => validator.violations(value, schema).length === 0);
  }

  private add(key: string): QuickCheck | null {
    const shape = this.shapeOf(key);
    const schemas = this.parts.flatMap((part) => schemasOfKey(part, key));
    const child = shape ? this.childAt(key, shape, schemas) : null;
    this.children.set(key, child);
    return child;
  }

  /** Returns `undefined` for a key that may give a finding. */
  private shapeOf(key: string): ValueShape | undefined {
    const { keys, others, incomplete } = this.shape;
    if (!keys) return ANYTHING;
    return getKey(keys, key) ?? (!incomplete && slipOf(this.shape, key) === undefined ? others : undefined);
  }

  private childAt(key: string, shape: ValueShape, schemas: readonly Schema[]): QuickCheck {
    // Most positions hold a scalar, and most of those are alike.
    const isScalar = shape.types && !shape.types.includes('object') && !shape.types.includes('array');
    const likeness = isScalar && JSON.stringify([shape, schemas]);
    const known = likeness && this.chart.scalars.get(likeness);
    if (known) return known;
    const child = new QuickCheck(this.chart, [...this.path, key], shape, schemas, getPath(this.defaults, key));
    if (likeness) this.chart.scalars.set(likeness, child);
    return child;
  }
}
