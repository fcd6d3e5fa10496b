import { format, show, type Directive } from './format';
import { checkSize, joinText, spend } from './limits';
import { Int, typeOf, type Value } from './model';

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
