// Turns the shape of a chart's values into a declaration file. A chart's text gets in only as a literal or a comment.
import { isMap, type Json } from '../../values/json';
import type { ValueShape, ValueType } from '../facts';
import type { Notes } from './notes';

/** A plain index signature would refuse a value whose type is an interface, and a known key of another type. */
const OPEN = 'type Open<Known, Other> = Known | (Known & { [key: string]: Other | Known[keyof Known] });';

/** The module exports the type `Values`. `PartialValues` adds `null`, references and tokens to it. */
export function declareValues(shape: ValueShape, notes: Notes): string {
  return `export type Values = ${mapType(shape, notes, '')};\n\n${OPEN}\n\nexport {};\n`;
}

/** TypeScript ends a line at U+2028 and U+2029 too. */
export function literal(value: Json): string {
  return JSON.stringify(value).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}

function typeOf(shape: ValueShape, notes: Notes, indent: string): string {
  const types: readonly ValueType[] = shape.types ?? ['string', 'number', 'boolean', 'array', 'object'];
  if (!shape.types && !shape.keys && !shape.others && !shape.items && !shape.enum) return 'unknown';
  const members = types.map((type) => {
    if (type === 'object') return mapType(shape, notes, indent);
    if (type === 'array') return `Array<${typeOf(shape.items ?? {}, notes.items(), indent)}>`;
    const allowed = shape.enum?.filter((value) => typeof value === type) ?? [];
    // The choices are only suggested, because TypeScript widens 'a' to `string` in values that a constant holds.
    return allowed.length > 0 && type !== 'boolean' ? `${allowed.map(literal).join(' | ')} | (${type} & {})` : type;
  });
  return members.join(' | ') || 'null';
}

function mapType({ keys, others }: ValueShape, notes: Notes, indent: string): string {
  const other = others && typeOf(others, notes.others(), indent);
  const inner = `${indent}  `;
  const members = Object.entries(keys ?? {}).map(([key, shape]) => {
    const below = notes.at(key);
    // To TypeScript every object has `constructor` and `toString`, so another type for them would refuse all values.
    const type = key in Object.prototype ? 'unknown' : typeOf(shape, below, inner);
    return `${comment(below, inner)}${inner}${/^[a-z_]\w*$/i.test(key) ? key : literal(key)}?: ${type};\n`;
  });
  if (members.length === 0) return other && other !== 'unknown' ? `{ [key: string]: ${other} }` : 'object';
  const known = `{\n${members.join('')}${indent}}`;
  return other ? `Open<${known}, ${other}>` : known;
}

function comment({ description, fallback }: Notes, indent: string): string {
  // In a doc comment, `@` would start a tag such as `@deprecated` or `@ts-ignore`.
  const lines = description ? description.replace(/(?<=^|[\s{*/])@/g, '\\@').split(/\r\n?|[\n\u2028\u2029]/) : [];
  if (fallback !== undefined && !isMap(fallback))
    lines.push(`@default ${literal(fallback).replace(/ @/g, ' \\u0040')}`);
  if (lines.length === 0) return '';
  const text =
    lines.length === 1
      ? ` ${lines[0]}`
      : `${lines.map((line) => `\n${indent} * ${line}`.trimEnd()).join('')}\n${indent}`;
  return `${indent}/**${text.replaceAll('*/', '*\\/')} */\n`;
}
