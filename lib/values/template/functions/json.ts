import { catching, unlessThrows } from '../../catch-error';
import type { Json } from '../../json';
import { fromBytes, hex, isStrayByte, runes, toBytes } from '../bytes';
import { Fault, fail } from '../errors';
import { joinText, nested, spend } from '../limits';
import { Complex, Int, List, Struct, fromJson, func, typeOf, type Func, type Funcs, type Value } from '../model';

interface Style {
  readonly escaped: RegExp;
  readonly indent: string;
}

const COMPACT: Style = { escaped: /[<>&\u2028\u2029]/g, indent: '' };
const PRETTY: Style = { ...COMPACT, indent: '  ' };
const RAW: Style = { escaped: /[\u2028\u2029]/g, indent: '' };

class Unsupported extends Fault {}

function encodeString(bytes: string, style: Style): string {
  const escape = (text: string): string =>
    JSON.stringify(text)
      .slice(1, -1)
      .replace(style.escaped, (found) => `\\u${hex(found.charCodeAt(0), 4)}`);
  const text = fromBytes(bytes);
  if (!text.includes('\ufffd')) return `"${toBytes(escape(text))}"`;
  return `"${joinText(runes(bytes), '', (rune) => (isStrayByte(rune) ? '\\ufffd' : toBytes(escape(fromBytes(rune)))))}"`;
}

function encode(value: Value, style: Style, margin = style.indent && '\n'): string {
  if (typeof value === 'string') return encodeString(value, style);
  if (value instanceof Complex || (typeof value === 'number' && !Number.isFinite(value))) {
    throw new Unsupported(`JSON cannot hold this ${typeOf(value)}`);
  }
  if (value === null || typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  if (value instanceof Int) return value.value.toString();
  if (value instanceof Struct && value.text !== undefined) return encodeString(value.text, style);
  if (!(value instanceof Struct) && value.isNil) return 'null';
  const inner = margin + style.indent;
  const body = nested(() => {
    if (value instanceof List) return joinText(value.items, ',', (item) => inner + encode(item, style, inner));
    return joinText(value instanceof Struct ? value.fields : value.sorted(), ',', ([key, item]) => {
      return `${inner}${encodeString(key, style)}:${style.indent && ' '}${encode(item, style, inner)}`;
    });
  });
  const closed = body && body + margin;
  return value instanceof List ? `[${closed}]` : `{${closed}}`;
}

function lenientEncoder(style: Style): Func {
  return func('a', (value) => {
    const text = catching(Unsupported)(() => encode(value, style));
    return text instanceof Unsupported ? '' : text;
  });
}

function decode(text: string, otherwise: () => Value): Value {
  spend(text.length >> 2);
  const json = unlessThrows(() => JSON.parse(fromBytes(text)) as Json);
  return json === undefined ? otherwise() : fromJson(json, true);
}

export const JSON_FUNCTIONS: Funcs = {
  toJson: lenientEncoder(COMPACT),
  toPrettyJson: lenientEncoder(PRETTY),
  toRawJson: func('a', (value) => encode(value, RAW)),
  mustToJson: func('a', (value) => encode(value, COMPACT)),
  mustToPrettyJson: func('a', (value) => encode(value, PRETTY)),
  fromJson: func('s', (text) => decode(text, () => null)),
  mustFromJson: func('s', (text) => decode(text, () => fail('the text is not valid JSON'))),
};
