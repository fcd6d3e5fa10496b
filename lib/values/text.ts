import { isUtf8 } from 'node:buffer';

/** Text that cannot be read. The message is the cause alone, so that the caller can add the file and line. */
export class TextError extends Error {
  constructor(
    message: string,
    /** Counted from 1. */
    readonly line: number,
  ) {
    super(message);
  }
}

/** Turns offsets in a text into lines, counted from 1. */
export function lineFinder(text: string): (offset: number) => number {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return (offset) => {
    let [low, high] = [1, starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** What follows "U+" in a character's name. */
export function hexCode(character: string): string {
  return character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
}

/** What hands and tools leave in a JSON file. */
const NOT_JSON: readonly [pattern: RegExp, what: string][] = [
  [/^<{7} /m, 'an unresolved merge conflict'],
  [/```/, 'a Markdown code fence'],
  [/\/[/*]|#/, 'a comment'],
  [/,\s*[\]}]/, 'a comma after the last item'],
];

/** A clause that says why `JSON.parse` threw. Its own message has no line, and quotes the text, which may be a secret. */
export function whyNotJson(text: string, error: unknown): string {
  if (text.trim() === '') return 'it is empty';
  const lineAt = lineFinder(text);
  const outsideStrings = text.replace(/"(?:[^"\\\n]|\\.)*"/g, (string) => '"'.repeat(string.length));
  for (const [pattern, what] of NOT_JSON) {
    const at = outsideStrings.search(pattern);
    if (at >= 0) return `it is not JSON, since line ${lineAt(at)} has ${what}`;
  }
  const [, position] = / at position (\d+)/.exec(String(error)) ?? [];
  return position === undefined ? 'it is not JSON' : `it is not JSON from line ${lineAt(Number(position))} on`;
}

/** Reads UTF-8 or UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): string {
  const start = Buffer.from(bytes.subarray(0, 4)).toString('hex');
  if (/^(fffe0000|0000feff|..000000|000000..)/.test(start)) {
    throw new TextError('The text is UTF-32, or not text at all. Save it as UTF-8.', 1);
  }
  const encoding = start.startsWith('fffe') ? 'utf-16le' : start.startsWith('feff') ? 'utf-16be' : guessEncoding(bytes);
  const text = new TextDecoder(encoding).decode(bytes);
  // The decoder puts U+FFFD for what it cannot read, but valid text may hold that character too.
  const damage = text.indexOf('\ufffd');
  if (damage < 0 || isValid(bytes, encoding)) return text;
  const name = encoding === 'utf-8' ? 'UTF-8' : 'UTF-16';
  throw new TextError(`The text has bytes that are not ${name}. Save it as UTF-8.`, lineFinder(text)(damage));
}

/** In UTF-16, each ASCII character has a zero byte, and always on the same side. */
function guessEncoding(bytes: Uint8Array): string {
  const sample = bytes.subarray(0, 1024);
  const zeros = (side: number): number => sample.filter((byte, index) => byte === 0 && index % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) * 8 <= sample.length) return 'utf-8';
  return odd > even ? 'utf-16le' : 'utf-16be';
}

function isValid(bytes: Uint8Array, encoding: string): boolean {
  if (encoding === 'utf-8') return isUtf8(bytes);
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}
