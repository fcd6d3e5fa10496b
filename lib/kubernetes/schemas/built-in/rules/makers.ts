// The parts from which the rules are made. A rule states what Kubernetes validates in Go, beyond a field's type.
import { suggest } from '../../../../values/suggest';
import { isUnknown } from '../../../../values/unknown';
import { fits, type Format } from '../../../names';
import { attempt, type Field, type Rule } from '../field';
import { LAST_MINOR } from '../generated/kinds';
import { COVERED, isSlipFor } from '../versions';

/** The rules of each type, by its name in the table of types. */
export type Rules = Readonly<Record<string, readonly Rule[]>>;

/** A format stands for the rule that a text has it. */
export type RuleOrFormat = Rule | Format;

export function toRule(given: RuleOrFormat): Rule {
  if (typeof given === 'function') return given;
  return (field) => {
    if (!fits(field.text, given)) field.refuseText(`must be ${given.expected}`, 'Change it to fit.');
  };
}

export function all(...given: RuleOrFormat[]): Rule {
  const rules = given.map(toRule);
  return (field) => {
    for (const rule of rules) attempt(rule, field);
  };
}

/** Applies each rule to the field of that name, unless the field is absent or is the empty text. */
export function fields(table: Readonly<Record<string, RuleOrFormat>>): Rule {
  const rules = new Map(Object.entries(table).map(([name, rule]) => [name, toRule(rule)]));
  return (parent) => {
    for (const field of parent.items) {
      const rule = rules.get(field.key as string);
      if (rule && !field.open && field.raw !== '') attempt(rule, field);
    }
  };
}

/** Applies rules to each item of a list, or to each value of a map. */
export function each(...rules: RuleOrFormat[]): Rule {
  const rule = all(...rules);
  return (list) => list.items.forEach(rule);
}

/** The keys of a map. */
export function keys(...formats: Format[]): Rule {
  return (map) => {
    for (const entry of map.items) {
      const key = String(entry.key);
      if (isUnknown(key)) continue;
      const format = formats.find((each) => !fits(key, each));
      if (!format) continue;
      // A key is wrong even if its value is a token.
      entry.open = false;
      entry.refuse('has a key that is not valid', `A key must be ${format.expected}.`);
    }
  };
}

function named(names: readonly string[], rule: Rule): Rule {
  return (parent) => {
    for (const name of names) attempt(rule, parent.at(name));
  };
}

export const nonEmpty: Rule = (field) => {
  if (field.isSet) return;
  if (field.exists) field.refuse('must not be empty', 'Give it a value.');
  else field.refuse('is required', 'Set it.');
};

export function required(...names: string[]): Rule {
  return named(names, nonEmpty);
}

/** For optional fields in which the empty text does not stand for the default, as it does in most. */
export function notBlank(...names: string[]): Rule {
  return (parent) => {
    for (const field of parent.items) {
      if (field.raw === '' && names.includes(field.key as string)) field.refuse('must not be empty', 'Leave it out.');
    }
  };
}

/** @param reason Continues "it is not allowed". */
export function forbidden(reason: string, ...names: string[]): Rule {
  return named(names, (field) => {
    if (field.isSet) field.refuse(`is not allowed ${reason}`, 'Remove it.');
  });
}

export function must(test: (field: Field) => boolean, problem: string, fix = 'Change it to fit.'): Rule {
  return (field) => {
    if (!test(field)) field.refuse(problem, fix);
  };
}

export function when(test: (field: Field) => boolean, ...rules: Rule[]): Rule {
  const rule = all(...rules);
  return (field) => {
    if (test(field)) rule(field);
  };
}

/** A test of a text field. The empty text stands for an absent one. */
export function is(name: string, ...values: string[]): (parent: Field) => boolean {
  return (parent) => values.includes(parent.at(name).text);
}

export function isNot(name: string, ...values: string[]): (parent: Field) => boolean {
  return (parent) => !values.includes(parent.at(name).text);
}

export function has(name: string): (parent: Field) => boolean {
  return (parent) => parent.at(name).isSet;
}

export function oneOf(...values: string[]): Rule {
  return (field) => {
    const { text, review } = field;
    if (values.includes(text)) return;
    const fix = suggest(text, values);
    // A version that is newer than the tables may have more values.
    if (review.cluster.last > LAST_MINOR && text !== '' && !values.some((value) => isSlipFor(text, value))) {
      field.warn(`is not an allowed value in Kubernetes ${COVERED}`, fix);
      field.leaveOpen();
    } else field.refuseText('must be one of the allowed values', fix);
  };
}

export function between(min: number, max: number): Rule {
  const problem = max === Infinity ? `must be ${min} or more` : `must be from ${min} to ${max}`;
  return must(({ number }) => number >= min && number <= max, problem, 'Give a number in that range.');
}

export function atLeast(min: number): Rule {
  return between(min, Infinity);
}

export function notNegative(...names: string[]): Rule {
  return fields(Object.fromEntries(names.map((name) => [name, atLeast(0)])));
}

export function maxItems(max: number): Rule {
  return must(({ items }) => items.length <= max, `has more than ${max} items`, 'Remove some.');
}

export function atMostOne(...names: string[]): Rule {
  return (parent) => {
    const [first, second] = parent.items.filter((field) => names.includes(field.key as string) && field.isSet);
    second?.refuse(`cannot be given together with \`${first?.key}\``, 'Remove one of them.');
  };
}

export function atLeastOne(...names: string[]): Rule {
  return must(
    (parent) => names.some((name) => parent.find(name)?.isSet),
    `needs one of: ${names.join(', ')}`,
    'Set one.',
  );
}

export function exactlyOne(...names: string[]): Rule {
  return all(atMostOne(...names), atLeastOne(...names));
}

/** Refuses each field whose identity an earlier one has too. The empty text is no identity. */
export function refuseRepeats(list: readonly Field[], identityOf = (field: Field): string => field.text): void {
  if (list.length < 2) return;
  const seen = new Set<string>();
  const rule: Rule = (field) => {
    const identity = identityOf(field);
    if (identity !== '' && seen.has(identity)) field.refuse('repeats an earlier item', 'Remove or change one of them.');
    seen.add(identity);
  };
  list.forEach((field) => attempt(rule, field));
}

/** The items of a list differ, or else their field of this name does. */
export function unique(name?: string): Rule {
  return ({ items }) =>
    refuseRepeats(name === undefined ? items : items.flatMap((item) => (item.open ? [] : item.at(name))));
}

/** A rule that Kubernetes dropped or relaxed in this minor version. */
export function before(minor: number, ...rules: RuleOrFormat[]): Rule {
  return when(({ review }) => review.cluster.last < minor, all(...rules));
}

/** A rule that came with this minor version. It gives warnings if the cluster may also be older. */
export function since(minor: number, ...rules: RuleOrFormat[]): Rule {
  const rule = all(...rules);
  return (field) => {
    const { review } = field;
    const { cluster, lenient } = review;
    if (cluster.last < minor) return;
    review.lenient ||= cluster.first < minor;
    rule(field);
    review.lenient = lenient;
  };
}

/** Makes a rule run before those of the fields below it. */
export function early(rule: Rule): Rule {
  return Object.assign((field: Field) => rule(field), { early: true });
}

/**
 * Before this minor version, the API server takes anything in a field: a feature gate is off by default and the field is
 * dropped, or only a controller fails on it later. What the rules find there is then a warning.
 */
export function enforcedSince(minor: number, name: string): Rule {
  return early((parent) => {
    const field = parent.find(name);
    if (field && parent.review.cluster.first < minor) field.unenforced = true;
  });
}
