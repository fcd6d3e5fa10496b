// Reads a schedule as robfig/cron does, which the API server and Longhorn both use.
const SHORT_FORMS =
  /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every [-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+))$/;

const PARTS = [
  { title: 'minute', min: 0, max: 59, names: [] },
  { title: 'hour', min: 0, max: 23, names: [] },
  { title: 'day of the month', min: 1, max: 31, names: [] },
  { title: 'month', min: 1, max: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { title: 'day of the week', min: 0, max: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

const RANGE = /^(?:[*?](?:-\w*)?|(\+?\w+)(?:-(\+?\w+))?)(?:\/(\+?\d+))?$/;

function isRange(text: string, { min, max, names }: (typeof PARTS)[number]): boolean {
  const [matched, from, to, step = '1'] = RANGE.exec(text) ?? [];
  const numberOf = (word: string): number => {
    const index = names.findIndex((name) => name === word.toLowerCase());
    return index >= 0 ? min + index : /^\+?\d+$/.test(word) ? Number(word) : NaN;
  };
  const [first, last] = from === undefined ? [min, max] : [numberOf(from), numberOf(to ?? from)];
  return matched !== undefined && min <= first && first <= last && last <= max && Number(step) > 0;
}

export function scheduleProblem(text: string): { problem: string; fix: string } | undefined {
  const schedule = text.replace(/^(CRON_)?TZ=\S+ +/, '');
  if (SHORT_FORMS.test(schedule)) return undefined;
  const words = schedule.trim().split(/\s+/);
  if (words.length !== PARTS.length) {
    return {
      problem: 'must have five fields: minute, hour, day of the month, month and day of the week',
      fix: 'Write it as "0 3 * * *", or use a short form such as @daily.',
    };
  }
  const wrong = PARTS.find((part, index) =>
    words[index]?.split(',').some((range) => range !== '' && !isRange(range, part)),
  );
  return (
    wrong && { problem: `has an invalid ${wrong.title}`, fix: `Use *, or numbers from ${wrong.min} to ${wrong.max}.` }
  );
}
