// What each of Helm's template functions does with the values that it is given.
import { ANY, Flow, type Use } from './flow';

type Effect = (args: readonly Flow[]) => Flow;

const MAX_TEXTS = 50;
/** A step of a path such as "auth.password". Helpers follow those only to keys that the chart names elsewhere too. */
const PATH_STEP = `${ANY}.`;
const TYPE_NAMES: readonly (readonly [RegExp, Use])[] = [
  [/^(\[\]|slice|array)/, 'is array'],
  [/^map/, 'is object'],
  [/^string/, 'is string'],
  [/^bool/, 'is boolean'],
  [/^(int|float)/, 'is number'],
];

const unknown = (): Flow => Flow.text(ANY);
const at = (args: readonly Flow[], index: number): Flow => args.at(index) ?? new Flow();
const listOf = (items: readonly Flow[]): Flow => new Flow().set(ANY, Flow.of(items));
const follow = (start: Flow, keys: readonly Flow[]): Flow =>
  keys.reduce(
    (flow, key) => (key.texts.has(PATH_STEP) ? unknown() : Flow.of(key.asKeys().map((name) => flow.get(name)))),
    start,
  );
const marking =
  (use: Use): Effect =>
  (args) => (Flow.of(args).mark(use), unknown());

/** Text that is made from the arguments, and so holds whatever YAML they held. */
function textFrom(args: readonly Flow[], use: Use = 'printed', texts = [ANY]): Flow {
  const all = Flow.of(args).mark(use);
  const result = Flow.text(...(texts.length > MAX_TEXTS ? [ANY] : texts));
  for (const flow of all.encodes) result.encodes.add(flow);
  for (const usage of [...all.values, ...all.textOf]) result.textOf.add(usage);
  return result;
}

/** Each text that results from putting the arguments between these pieces. */
function filledIn(pieces: readonly string[], args: readonly Flow[]): string[] {
  return pieces.slice(1).reduce(
    (texts, piece, index) =>
      texts.length > MAX_TEXTS
        ? texts
        : texts.flatMap((text) =>
            at(args, index)
              .asTexts()
              .map((arg) => text + arg + piece),
          ),
    pieces.slice(0, 1),
  );
}

function askType(usages: Flow['values'], names: Flow): Flow {
  const uses = TYPE_NAMES.filter(([pattern]) => [...names.texts].some((name) => pattern.test(name)));
  for (const usage of usages) for (const [, use] of uses) usage.uses.add(use);
  return unknown();
}

function compare(args: readonly Flow[]): Flow {
  const all = Flow.of(args);
  const constants = Flow.of([all, ...(all.fields.get(ANY) ?? [])]);
  if ([...constants.texts].some((text) => text !== '' && !/^(<nil>|.*\0.*)$/.test(text))) {
    for (const usage of [...all.values, ...all.textOf]) usage.uses.add('compared with text');
  }
  return askType(all.typeOf, constants);
}

/** Where a template changes the release's values, any other template may read what it put there. */
function changing(target: Flow, added: readonly Flow[]): Flow {
  if (target.values.size > 0 && !target.isCopy) Flow.of(added).passOn();
  return target;
}

const EFFECTS: Readonly<Record<string, Effect>> = {
  'default coalesce concat': (args) => Flow.of(args),
  'and or': (args) => (Flow.of(args.slice(0, -1)).mark('tested'), Flow.of(args)),
  ternary: (args) => (at(args, 2).mark('tested'), Flow.of(args.slice(0, 2))),
  'required compact uniq sortAlpha reverse rest initial': (args) => at(args, -1),
  'omit without slice unset': (args) => at(args, 0),
  pick: ([map = new Flow(), ...keys]) =>
    keys.flatMap((key) => key.asKeys()).reduce((picked, key) => picked.set(key, map.get(key)), new Flow()),
  deepCopy: (args) => Object.assign(Flow.of(args), { isCopy: true }),
  'merge mergeOverwrite': (args) => changing(at(args, 0), args.slice(1)).add(Flow.of(args.slice(1))),
  set: (args) =>
    at(args, 1)
      .asKeys()
      .reduce((map, key) => map.set(key, at(args, 2)), changing(at(args, 0), args.slice(2))),
  'index get': (args) => follow(at(args, 0), args.slice(1)),
  dig: (args) => Flow.of([follow(at(args, -1), args.slice(0, -2)), at(args, -2)]),
  hasKey: (args) => (follow(at(args, 0), args.slice(1)), unknown()),
  pluck: (args) => listOf([follow(Flow.of(args.slice(1)), args.slice(0, 1))]),
  'first last': (args) => at(args, 0).get(ANY),
  values: (args) => listOf([at(args, 0).get(ANY)]),
  keys: (args) => (Flow.of(args).get(ANY), unknown()),
  'list tuple': listOf,
  'append prepend push': (args) => listOf(args.slice(1)).add(at(args, 0)),
  dict: (args) =>
    args.reduce((map, flow, index) => {
      for (const key of index % 2 ? at(args, index - 1).asKeys() : []) map.set(key, flow);
      return map;
    }, new Flow()),
  'split splitList': (args) => listOf([textFrom(args, 'printed', [at(args, 0).texts.has('.') ? PATH_STEP : ANY])]),
  'toYaml toYamlPretty toJson toPrettyJson toRawJson toToml': (args) => {
    const result = unknown();
    result.encodes.add(at(args, 0));
    return result;
  },
  'fromYaml fromYamlArray fromJson fromJsonArray': (args) => Flow.of([...at(args, 0).encodes, unknown()]),
  print: (args) => textFrom(args, 'printed', filledIn(['', ...args.map(() => '')], args)),
  printf: ([format = new Flow(), ...args]) =>
    textFrom(
      [format, ...args],
      'printed',
      format.asTexts().flatMap((text) => filledIn(text.split(/%[-+\d.]*[a-z]/), args)),
    ),
  'quote squote toString': (args) => textFrom(args, 'quoted'),
  'indent nindent trim trimAll trimPrefix trimSuffix trunc replace lower upper title b64enc cat': (args) =>
    textFrom(args),
  join: (args) => (at(args, -1).mark('joined').passOn(), unknown()),
  'not empty': marking('tested'),
  'int int64 float64 atoi add add1 sub mul div mod max min addf subf mulf divf': marking('converted to a number'),
  'eq ne has': compare,
  'kindIs typeIs typeIsLike': (args) => askType(at(args, 1).values, at(args, 0)),
  'kindOf typeOf': (args) => {
    const result = unknown();
    for (const usage of at(args, 0).values) result.typeOf.add(usage);
    return result;
  },
  'lt le gt ge len contains hasPrefix hasSuffix regexMatch semverCompare sha1sum sha256sum adler32sum fail': unknown,
};

const BY_NAME = new Map(Object.entries(EFFECTS).flatMap(([names, it]) => names.split(' ').map((name) => [name, it])));

/** A function that is not listed could read anything inside its arguments. */
export function callFunction(name: string, args: readonly Flow[]): Flow {
  const effect = BY_NAME.get(name.replace(/^must(.)/, (_, first: string) => first.toLowerCase()));
  if (effect) return effect(args);
  for (const flow of args) flow.passOn();
  return unknown();
}
