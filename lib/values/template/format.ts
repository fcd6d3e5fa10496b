// Formats values as Go's `fmt` package does.
import { hex, isPrintable, quote, runeBytes, runes } from './bytes';
import { fail } from './errors';
import { formatFloat } from './floats';
import { checkSize, joinText, nested, spend } from './limits';
import { Complex, Dict, Int, List, Struct, typeOf, type Value } from './model';

/** One `%` directive of Go's `fmt`. */
export interface Directive {
  readonly verb: string;
  readonly flags: string;
  /** The meaning of `#` and `+` with `%v`, where they are not ordinary flags. */
  readonly style?: 'source' | 'named';
  readonly width?: number;
  readonly precision?: number;
}

const PLAIN: Directive = { verb: 'v', flags: '' };
const BASES: Readonly<Record<string, number>> = { v: 10, d: 10, b: 2, o: 8, O: 8, x: 16, X: 16 };
const PREFIXES: Readonly<Record<string, string>> = { b: '0b', x: '0x', X: '0x' };

/** A value as `%v` prints it. */
export function show(value: Value): string {
  if (typeof value === 'string') return value;
  return value instanceof Int ? value.value.toString() : format(value, PLAIN);
}

export function format(value: Value, directive: Directive): string {
  const { verb } = directive;
  if (verb === 'T') return pad(truncate(typeOf(value), directive), directive);
  if (value === null) return verb === 'v' ? pad('<nil>', directive) : `%!${verb}(<nil>)`;
  const text = verb === 'p' || verb === 'w' ? undefined : formatKnown(value, directive);
  return text ?? `%!${verb}(${typeOf(value)}=${format(value, { ...directive, verb: 'v' })})`;
}

function formatKnown(value: NonNullable<Value>, directive: Directive): string | undefined {
  if (typeof value === 'string') return formatString(value, directive);
  if (typeof value === 'boolean') return 'tv'.includes(directive.verb) ? pad(String(value), directive) : undefined;
  if (typeof value === 'number') return formatNumber(value, directive);
  if (value instanceof Int) return formatInteger(value, directive);
  if (value instanceof Complex) {
    const real = formatNumber(value.real, directive);
    return real && `(${real}${formatNumber(value.imaginary, directive, '+')}i)`;
  }
  if (value instanceof Struct && value.text !== undefined) return formatString(value.text, directive);
  return nested(() => formatCollection(value, directive));
}

function formatCollection(value: List | Dict | Struct, directive: Directive): string {
  const source = directive.style === 'source';
  const separator = source ? ', ' : ' ';
  const element = (item: Value): string => {
    if (item === null) return source ? 'interface {}(nil)' : '<nil>';
    return format(item, directive);
  };
  if (value instanceof Struct) {
    const named = directive.style !== undefined;
    const fields = joinText(value.fields, separator, ([name, item]) => (named ? `${name}:` : '') + element(item));
    return `${source ? value.type : ''}{${fields}}`;
  }
  const body =
    value instanceof List
      ? joinText(value.items, separator, element)
      : joinText(value.sorted(), separator, ([key, item]) => `${element(key)}:${element(item)}`);
  if (source) return value.isNil ? `${value.type}(nil)` : `${value.type}{${body}}`;
  return `${value instanceof Dict ? 'map' : ''}[${body}]`;
}

function padsWithZeros({ flags }: Directive): boolean {
  return flags.includes('0') && !flags.includes('-');
}

function pad(text: string, directive: Directive, filler = padsWithZeros(directive) ? '0' : ' '): string {
  if (!directive.width) return text;
  const padding = filler.repeat(Math.max(0, directive.width - runes(text).length));
  return directive.flags.includes('-') ? text + padding : padding + text;
}

function truncate(text: string, { precision }: Directive): string {
  return precision === undefined ? text : runes(text).slice(0, precision).join('');
}

function signOf(negative: boolean, { flags }: Directive): string {
  if (negative) return '-';
  return flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '';
}

function formatString(text: string, directive: Directive): string | undefined {
  const { verb, flags } = directive;
  if (verb === 'x' || verb === 'X') {
    const prefix = flags.includes('#') ? '0x' : '';
    const spaced = flags.includes(' ');
    const digits = joinText(text.slice(0, directive.precision), spaced ? ` ${prefix}` : '', (byte) =>
      hex(byte.charCodeAt(0), 2),
    );
    const whole = digits && prefix + digits;
    return pad(verb === 'X' ? whole.toUpperCase() : whole, directive);
  }
  const cut = truncate(text, directive);
  if (verb === 's' || verb === 'v') return pad(directive.style === 'source' ? quote(cut) : cut, directive);
  if (verb !== 'q') return undefined;
  const raw = flags.includes('#') && !/[^\t -_a-~\x80-\xff]/.test(cut);
  return pad(raw ? `\`${cut}\`` : quote(cut, '"', flags.includes('+')), directive);
}

function formatInteger({ value, type }: Int, directive: Directive): string | undefined {
  const { verb, flags, precision, width = 0 } = directive;
  const sharp = flags.includes('#');
  if (verb === 'c') return pad(runeBytes(Number(value)), directive);
  if (verb === 'q') return pad(quote(runeBytes(Number(value)), "'", flags.includes('+')), directive);
  if (verb === 'U') {
    const code = BigInt.asUintN(64, value)
      .toString(16)
      .toUpperCase()
      .padStart(Math.max(4, precision ?? 0), '0');
    const rune = runeBytes(Number(value));
    const shown = sharp && value >= 0n && value <= 0x10ffffn && isPrintable(rune);
    return pad(`U+${code}${shown ? ` '${rune}'` : ''}`, directive, ' ');
  }
  if (directive.style === 'source' && type.startsWith('u')) {
    return format(new Int(value), { ...directive, verb: 'x', flags: `${flags}#`, style: undefined });
  }
  const base = BASES[verb];
  if (base === undefined) return undefined;
  if (precision === 0 && value === 0n) return pad('', directive, ' ');
  const sign = signOf(value < 0n, directive);
  const least = precision ?? (padsWithZeros(directive) ? width - sign.length : 0);
  let digits = (value < 0n ? -value : value).toString(base).padStart(least, '0');
  if (sharp) digits = (base === 8 && !digits.startsWith('0') ? '0' : (PREFIXES[verb] ?? '')) + digits;
  return pad(sign + (verb === 'O' ? '0o' : '') + (verb === 'X' ? digits.toUpperCase() : digits), directive, ' ');
}

function formatNumber(value: number, directive: Directive, positive = ''): string | undefined {
  const { verb, flags, precision, width = 0 } = directive;
  if ('bxX'.includes(verb)) fail(`%${verb} of a float64 is not implemented. Convert the number with int`);
  if (!'veEfFgG'.includes(verb)) return undefined;
  const negative = value < 0 || Object.is(value, -0);
  const sign = (negative ? '' : positive) || signOf(negative, directive);
  if (!Number.isFinite(value)) return pad(Number.isNaN(value) ? `${sign}NaN` : `${sign || '+'}Inf`, directive, ' ');
  spend(4);
  const sharp = flags.includes('#');
  let digits = formatFloat(Math.abs(value), verb.toLowerCase(), precision, sharp);
  if (sharp && !digits.includes('.')) digits = digits.replace(/e|$/, '.$&');
  if ('EG'.includes(verb)) digits = digits.toUpperCase();
  return pad(sign + (padsWithZeros(directive) ? digits.padStart(width - sign.length, '0') : digits), directive, ' ');
}

const DIRECTIVE =
  /%([#0+\- ]*)(\[[^\]%]*\])?(\*|\d+)?(?:(\.)(?:(\[[^\]%]*\])?(\*|\d+))?)?(\[[^\]%]*\])?([\xc0-\xff][\x80-\xbf]*|[^]|$)/g;
const LARGEST_WIDTH = 1e6;

function withStyle(directive: Directive): Directive {
  const { flags } = directive;
  const style = flags.includes('#') ? 'source' : flags.includes('+') ? 'named' : undefined;
  return { ...directive, style, flags: flags.replace(/[#+]/g, '') };
}

/** Go's `fmt.Sprintf`, which writes its errors into the result. */
export function sprintf(pattern: string, args: readonly Value[]): string {
  let next = 0;
  let reordered = false;
  let size = 0;

  const select = (index: string | undefined): boolean => {
    if (index === undefined) return true;
    reordered = true;
    const position = /^\[\d+\]$/.test(index) ? Number(index.slice(1, -1)) : 0;
    if (position < 1 || position > args.length) return false;
    next = position - 1;
    return true;
  };
  const measure = (written: string | undefined): number | undefined => {
    if (written !== '*') return written === undefined ? undefined : Number(written);
    const value = next < args.length ? args[next++] : undefined;
    return value instanceof Int && Math.abs(Number(value.value)) <= LARGEST_WIDTH ? Number(value.value) : undefined;
  };
  const expand = (parts: readonly (string | undefined)[]): string => {
    const [flags = '', widthIndex, widthText, dot, precisionIndex, precisionText, index, verb = ''] = parts;
    if (Number(widthText) > 10 * LARGEST_WIDTH || Number(precisionText) > 10 * LARGEST_WIDTH) return '%!(NOVERB)';
    let found = select(widthIndex) && (!widthIndex || widthText === '*' || !(widthText ?? dot));
    const width = measure(widthText);
    found = select(precisionIndex) && found;
    const given = dot ? measure(precisionText ?? '0') : undefined;
    const precision = given !== undefined && given >= 0 ? given : undefined;
    found = select(index) && found;
    const mistakes =
      (widthText && width === undefined ? '%!(BADWIDTH)' : '') + (dot && precision === undefined ? '%!(BADPREC)' : '');
    if (verb === '' || verb === '%') return mistakes + (verb || '%!(NOVERB)');
    if (!found) return `${mistakes}%!${verb}(BADINDEX)`;
    if (next >= args.length) return `${mistakes}%!${verb}(MISSING)`;
    const left = width !== undefined && width < 0 ? '-' : '';
    const directive = { verb, flags: flags + left, width: Math.abs(width ?? 0), precision };
    return mistakes + format(args[next++] ?? null, verb === 'v' ? withStyle(directive) : directive);
  };

  const text = pattern.replace(DIRECTIVE, (_, ...parts: (string | undefined)[]) => {
    const piece = expand(parts);
    spend(2);
    checkSize((size += piece.length));
    return piece;
  });
  if (reordered || next >= args.length) return text;
  const extra = joinText(args.slice(next), ', ', (arg) => (arg === null ? '<nil>' : `${typeOf(arg)}=${show(arg)}`));
  return `${text}%!(EXTRA ${extra})`;
}

/** Go's `fmt.Sprint`, which puts a space between two operands when neither is a string. */
export function sprint(args: readonly Value[]): string {
  return joinText(args.entries(), '', ([index, arg]) => {
    const apart = index > 0 && typeof arg !== 'string' && typeof args[index - 1] !== 'string';
    return (apart ? ' ' : '') + show(arg);
  });
}
