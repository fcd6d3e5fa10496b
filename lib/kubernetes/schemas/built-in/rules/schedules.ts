// A CronJob's schedule and time zone.
import { unlessThrows } from '../../../../values/catch-error';
import { scheduleProblem } from '../../../cron';
import type { Rule } from '../field';
import { must, since } from './makers';

const withoutZone = since(
  29,
  must(({ text }) => !text.includes('TZ'), 'cannot name a time zone', 'Give the zone in `timeZone`.'),
);

export const SCHEDULE: Rule = (field) => {
  withoutZone(field);
  const wrong = scheduleProblem(field.text);
  if (wrong) field.refuse(wrong.problem, wrong.fix);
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
