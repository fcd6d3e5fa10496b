// A CronJob's schedule and time zone. The API server reads the schedule with robfig/cron.
import { unlessThrows } from '../../../../values/catch-error';
import type { Rule } from '../field';
import { must, since } from './makers';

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

const withoutZone = since(
  29,
  must(({ text }) => !text.includes('TZ'), 'cannot name a time zone', 'Give the zone in `timeZone`.'),
);

export const SCHEDULE: Rule = (field) => {
  withoutZone(field);
  const schedule = field.text.replace(/^(CRON_)?TZ=\S+ +/, '');
  if (SHORT_FORMS.test(schedule)) return;
  const words = schedule.trim().split(/\s+/);
  if (words.length !== PARTS.length) {
    return field.refuse(
      'must have five fields: minute, hour, day of the month, month and day of the week',
      'Write it as "0 3 * * *", or use a short form such as @daily.',
    );
  }
  const wrong = PARTS.find((part, index) =>
    words[index]?.split(',').some((range) => range !== '' && !isRange(range, part)),
  );
  if (wrong) field.refuse(`has an invalid ${wrong.title}`, `Use *, or numbers from ${wrong.min} to ${wrong.max}.`);
};

/** The zones of three letters that the IANA database has. Intl knows more, such as PST. */
const SHORT_ZONES = /^(CET|EET|EST|GMT|HST|MET|MST|PRC|ROC|ROK|UCT|UTC|WET)$/;

function isZone(timeZone: string): boolean {
  if (timeZone.length === 3) return SHORT_ZONES.test(timeZone);
  if (!/^[A-Z]/.test(timeZone)) return false;
  const known = unlessThrows(() => new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone);
  // Intl ignores case, and the API server does not.
  return known !== undefined && (known === timeZone || known.toLowerCase() !== timeZone.toLowerCase());
}

export const TIME_ZONE = must(
  ({ text }) => isZone(text),
  'is not a known time zone',
  'Give a name such as Europe/Berlin or UTC.',
);
