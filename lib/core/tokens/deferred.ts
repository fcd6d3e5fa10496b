import { Placeholder } from '../../values/json';

// CDKTF encodes a token in a string as a marker, and in a number as a bit pattern. Core must not import cdktf, so this
// file repeats both encodings. A test in test/core/deferred.test.ts compares them with the real ones.
const TEXT_TOKEN = /([$#&]\{TfToken\[[\w:.-]+\]\}|-8\.1\d{5,15}e\+298)/;
const NUMBER_MARKERS = [0xfdff, 0xfbff];
const NUMBER_LIST_MARKER = 0xfbff;

/** A Terraform token inside a tree of values. */
export class Deferred extends Placeholder {
  readonly mayBeMap: boolean;

  constructor(readonly token: unknown) {
    super();
    this.mayBeMap = typeof token === 'object' && !Array.isArray(token);
  }
}

function numberMarker(value: number): number {
  const view = new DataView(new ArrayBuffer(8));
  view.setFloat64(0, value);
  return view.getUint16(0);
}

/** Whether the value is a Terraform token, or is text that contains one. */
export function isDeferred(value: unknown): boolean {
  if (typeof value === 'string') return TEXT_TOKEN.test(value);
  if (typeof value === 'number') return value < -1e280 && NUMBER_MARKERS.includes(numberMarker(value));
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) {
    const [only] = value as unknown[];
    if (value.length !== 1) return false;
    if (typeof only === 'string') return only.startsWith('#{TfToken[');
    return typeof only === 'number' && isDeferred(only) && numberMarker(only) === NUMBER_LIST_MARKER;
  }
  if ('creationStack' in value && 'resolve' in value && typeof value.resolve === 'function') return true;
  for (const key in value) return key.startsWith('&{TfToken[');
  return false;
}

/** Splits text so that literal pieces have even indexes and tokens have odd ones. */
export function splitTokens(text: string): string[] {
  return text.split(TEXT_TOKEN);
}
