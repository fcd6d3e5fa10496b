import { unlessThrows } from './catch-error';

/** Text that cannot be read. The message holds only the cause, so that the caller can add the file and the line. */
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

/** The Unicode code of a character, as it is written after "U+". */
export function hexCode(character: string): string {
  return character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
}

/** Common things that people and tools leave in a JSON file by mistake. */
const NOT_JSON: readonly [pattern: RegExp, what: string][] = [
  [/^<{7} /m, 'an unresolved merge conflict'],
  [/```/, 'a Markdown code fence'],
  [/\/[/*]|#/, 'a comment'],
  [/,\s*[\]}]/, 'a comma after the last item'],
];

/** A clause that says why `JSON.parse` threw. The error's own message has no line, and may quote a secret. */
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

const ENCODING_BY_MARK: Readonly<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** Decodes a file as UTF-8, or as UTF-16 if it starts with that byte order mark. The result has no mark. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = ENCODING_BY_MARK[Buffer.from(bytes.subarray(0, 2)).toString('hex')] ?? 'utf-8';
  const text = unlessThrows(() => new TextDecoder(encoding, { fatal: true }).decode(bytes));
  if (text !== undefined && !text.includes('\0')) return text;

  // The file is refused. Decoding it again, with U+FFFD for each invalid byte, gives the line for the message.
  const damaged = new TextDecoder(encoding).decode(bytes);
  const cause = damaged.includes('\0')
    ? 'has NUL bytes, so it is UTF-16 without a byte order mark, UTF-32, or not text at all'
    : `has bytes that are not ${encoding === 'utf-8' ? 'UTF-8' : 'UTF-16'}`;
  throw new TextError(`The file ${cause}. Save it as UTF-8.`, lineFinder(damaged)(damaged.search(/[\0\ufffd]/)));
}
