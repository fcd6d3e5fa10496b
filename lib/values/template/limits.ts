import { fail } from './errors';

/** The limits at which rendering a template is stopped. */
export const TEMPLATE_LIMITS = Object.freeze({
  /** Actions, calls and elements visited. Handling 32 bytes of text counts as one step. */
  steps: 2_000_000,
  /** The size of the output and of any one string. */
  bytes: 4 * 1024 * 1024,
  /** Levels of blocks, template calls, parentheses and data inside each other. */
  depth: 600,
  /** Limits work that steps do not measure, such as searches by regular expression. */
  milliseconds: 1500,
});

const STEPS_BETWEEN_CLOCK_CHECKS = 20_000;

// One global meter is enough, because rendering is synchronous and never nested.
let steps = 0;
let depth = 0;
let nextClockCheck = 0;
let started: number | undefined;

export function resetMeter(): void {
  [steps, depth, nextClockCheck, started] = [0, 0, STEPS_BETWEEN_CLOCK_CHECKS, undefined];
}

export function spend(count: number): void {
  steps += count;
  if (steps < nextClockCheck) return;
  if (steps > TEMPLATE_LIMITS.steps) exceed(`${TEMPLATE_LIMITS.steps} steps`);
  nextClockCheck = Math.min(steps + STEPS_BETWEEN_CLOCK_CHECKS, TEMPLATE_LIMITS.steps);
  checkClock();
}

/** Uses processor time and not wall time, so that a busy machine does not fail a valid template. */
export function checkClock(): void {
  const now = process.cpuUsage().user / 1000;
  started ??= now;
  if (now - started > TEMPLATE_LIMITS.milliseconds) exceed(`${TEMPLATE_LIMITS.milliseconds} ms of processor time`);
}

export function checkSize(bytes: number): void {
  if (bytes > TEMPLATE_LIMITS.bytes) exceed(`${TEMPLATE_LIMITS.bytes} bytes of text`);
}

/** Counts text against the limits. If the text can be far larger than its inputs, call this before building it. */
export function spendText(bytes: number): void {
  checkSize(bytes);
  spend(bytes >> 5);
}

export function enter(): void {
  if (++depth > TEMPLATE_LIMITS.depth) exceed(`${TEMPLATE_LIMITS.depth} levels of nesting`);
}

export function leave(): void {
  depth--;
}

export function nested<T>(work: () => T): T {
  enter();
  try {
    return work();
  } finally {
    leave();
  }
}

/** Maps items to text and joins them, stopping as soon as the whole is too large. */
export function joinText<T>(items: Iterable<T>, separator: string, print: (item: T) => string): string {
  const parts: string[] = [];
  let size = 0;
  for (const item of items) {
    const part = print(item);
    checkSize((size += part.length + separator.length));
    spend(1 + ((part.length + separator.length) >> 5));
    parts.push(part);
  }
  return parts.join(separator);
}

function exceed(limit: string): never {
  fail(`the template exceeds the limit of ${limit}. Look for a loop or a recursion that does not end`);
}
