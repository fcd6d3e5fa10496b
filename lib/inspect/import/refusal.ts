// The importer asks the constructs' own shapes, so that it never writes what they would refuse.
import { capture } from '../../core/validation/capture';
import type { Report } from '../../core/validation/findings';
import type { Shape } from '../../core/validation/shapes';
import { catching } from '../../values/catch-error';
import { isMap } from '../../values/json';

/** Why the constructs cannot say an object exactly. */
export class Refusal extends Error {}

export function refuse(reason: string): never {
  throw new Refusal(reason.replace(/\.$/, ''));
}

export const refuseProblem: Report = ({ message, fix }) => refuse(`${message} ${fix}`);

export const attempt = catching(Refusal);

export function passes(demands: () => unknown): boolean {
  return !(attempt(demands) instanceof Refusal);
}

export function demand<T>(shape: Shape, value: T, at: string): T {
  return value === undefined ? value : (shape.read(value, at, refuseProblem) as T);
}

export function demandOnly(map: unknown, keys: readonly string[], at: string): void {
  if (!isMap(map)) refuse(`\`${at}\` is not a map`);
  const other = Object.keys(map).find((key) => !keys.includes(key));
  if (other !== undefined) refuse(`no construct has \`${at}.${other}\``);
}

/** Refuses data that keelson would not take as it is. */
export function demandLiteral(map: object): void {
  const marker = 'it holds text that keelson would take for a token or a reference';
  let placeholders;
  try {
    ({ placeholders } = capture(map, 'it', ({ message }) => refuse(message)));
  } catch (error) {
    // Text can look like a reference and not decode as one.
    if (error instanceof Refusal) throw error;
    refuse(marker);
  }
  if (placeholders.length > 0) refuse(marker);
}

/** Ends the reason of a refusal with a full stop, unless it ends in a question. */
export function asSentence(why: string): string {
  return why.endsWith('?') ? why : `${why}.`;
}
