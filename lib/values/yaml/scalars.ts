// How go-yaml v2 reads a scalar: YAML 1.1's booleans, Go's number syntax, and no timestamps or base 60.

/** A bigint is what Go holds as an integer. */
export type GoScalar = null | boolean | bigint | number | string;

function spellings(words: string, value: GoScalar): [string, GoScalar][] {
  return words.split(' ').map((word) => [word, value]);
}

const WORDS = new Map([
  ...spellings('y Y yes Yes YES true True TRUE on On ON', true),
  ...spellings('n N no No NO false False FALSE off Off OFF', false),
  ...spellings(' ~ null Null NULL', null),
  ...spellings('.nan .NaN .NAN', NaN),
  ...spellings('.inf .Inf .INF +.inf +.Inf +.INF', Infinity),
  ...spellings('-.inf -.Inf -.INF', -Infinity),
]);

const INTEGER = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|[1-9]\d*|0)$/i;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const DOT_FLOAT = /^\.\d+(_\d+)*(e[-+]?\d+(_\d+)*)?$/i;
const INT64_END = 2n ** 63n;

function toInteger(text: string): bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text) ?? [];
  if (digits === undefined || digits.length > 100) return undefined;
  const size = BigInt(digits.replace(/^0(?=\d)/, '0o'));
  if (sign === '-') return size <= INT64_END ? -size : undefined;
  return size < (sign === '+' ? INT64_END : 2n * INT64_END) ? size : undefined;
}

/** The value of a scalar that has neither quotes nor a tag. */
export function resolvePlain(text: string): GoScalar {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+\d]/.test(text) && !DOT_FLOAT.test(text)) return text;
  const digits = text.replaceAll('_', '');
  return toInteger(digits) ?? (FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text);
}

/** The value of a scalar with a tag, or `undefined` if it does not fit the tag. Unknown tags leave text. */
export function resolveTagged(text: string, tag: string): GoScalar | undefined {
  const value = resolvePlain(text);
  switch (tag.replace('tag:yaml.org,2002:', '!!')) {
    case '!!null':
      return value === null ? value : undefined;
    case '!!bool':
      return typeof value === 'boolean' ? value : undefined;
    case '!!int':
      return typeof value === 'bigint' ? value : undefined;
    case '!!float':
      return typeof value === 'bigint' || typeof value === 'number' ? Number(value) : undefined;
    case '!!timestamp':
      return /^\d{4}-\d\d?-\d\d?([Tt ]|$)/.test(text) ? text : undefined;
    case '!!binary': {
      const base64 = text.replaceAll('\n', '');
      const valid = base64.length % 4 === 0 && /^[A-Za-z\d+/]*={0,2}$/.test(base64);
      return valid ? Buffer.from(base64, 'base64').toString() : undefined;
    }
    default:
      return text;
  }
}

/** The JSON key that sigs.k8s.io/yaml makes of a scalar, or `undefined` if it refuses it. */
export function toKey(value: GoScalar): string | undefined {
  if (value === null || (typeof value === 'bigint' && value >= INT64_END)) return undefined;
  return typeof value === 'number' ? formatFloat32(Math.fround(value)) : String(value);
}

/** Go's `FormatFloat(value, 'g', -1, 32)`. */
function formatFloat32(value: number): string {
  if (Number.isNaN(value)) return '.nan';
  if (!Number.isFinite(value)) return value > 0 ? '.inf' : '-.inf';
  let decimals = 0;
  while (Math.fround(Number(value.toExponential(decimals))) !== value) decimals++;
  const shortest = value.toExponential(decimals);
  const exponent = Number(shortest.split('e')[1]);
  return exponent < -4 || exponent >= 6 ? shortest.replace(/(?<=e[-+])\d$/, '0$&') : String(Number(shortest));
}
