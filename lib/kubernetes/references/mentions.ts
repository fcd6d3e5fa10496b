// Finds the names that an object holds.
import { append } from '../../values/collections';
import { isMap, type KeyPath } from '../../values/json';
import { lazy } from '../../values/lazy';
import { isCustom, qualifiedKind, type KubeObject } from '../kinds';
import { parseField, visitFields } from './fields';
import { GUESSES, REFERENCES } from './table';
import { HELM_VALUES, type Holder, type Reference, type ReferenceRow } from './types';

export interface Mention {
  readonly row: Omit<ReferenceRow, 'kind' | 'field'>;
  /** The kinds that it may name. */
  readonly kinds: readonly string[];
  readonly holder: Holder;
  readonly path: KeyPath;
  readonly name: string;
  /** Set if only the field's key suggests that it names something. */
  readonly isGuess?: boolean;
}

interface ParsedRow {
  readonly row: ReferenceRow;
  readonly steps: readonly string[];
  readonly kinds: readonly string[];
}

const ownRows = lazy(() => byKind(REFERENCES));

export interface MentionFinder {
  mentionsIn(object: KubeObject): Mention[];
  /** Whether no row knows the object's kind, so that it may use anything in its namespace. */
  isOpaque(object: KubeObject): boolean;
}

/** A team's rows come first, so that they decide where two rows read one field. */
export function mentionFinder(teamRows: readonly Reference[]): MentionFinder {
  const theirs = byKind(teamRows);
  const isOpaque = (object: KubeObject): boolean =>
    object.kind === HELM_VALUES || (isCustom(object) && !ownRows().has(qualifiedKind(object)));
  const mentionsIn = (object: KubeObject): Mention[] => {
    const kind = qualifiedKind(object);
    const found: Mention[] = [];
    const read = (parsed: ParsedRow): void => readRow(object, parsed, found);
    theirs.get(kind)?.forEach(read);
    ownRows().get(kind)?.forEach(read);
    if (isOpaque(object)) guessIn(object.spec, ['spec'], [], found);
    return found;
  };
  return { mentionsIn, isOpaque };
}

function byKind(rows: readonly ReferenceRow[]): Map<string, ParsedRow[]> {
  const table = new Map<string, ParsedRow[]>();
  for (const row of rows)
    append(table, row.kind, { row, steps: parseField(row.field), kinds: [row.names ?? []].flat() });
  return table;
}

function readRow(object: KubeObject, { row, steps, kinds }: ParsedRow, found: Mention[]): void {
  const { toNames, when } = row;
  visitFields(object, steps, (value, holder, path) => {
    const text = typeof value === 'string' ? value : undefined;
    // A field that holds a token names something, but nobody can tell what.
    if (text === undefined && (!toNames || (value ?? undefined) !== undefined)) return;
    if (when && !when(object, holder)) return;
    (toNames ? toNames(text, object, holder) : [text]).forEach((name) => {
      if (name) found.push({ row, kinds, holder, path: path.slice(), name });
    });
  });
}

/** @param guesses Those that a key on the path has matched. */
function guessIn(value: unknown, path: (string | number)[], guesses: typeof GUESSES, found: Mention[]): void {
  if (typeof value === 'string') {
    guesses.forEach((row) =>
      found.push({ row, kinds: [row.names], holder: {}, path: path.slice(), name: value, isGuess: true }),
    );
  } else if (isMap(value) || Array.isArray(value)) {
    for (const key in value) {
      const more = GUESSES.filter((guess) => guess.key.test(key) && !guesses.includes(guess));
      path.push(Array.isArray(value) ? Number(key) : key);
      guessIn((value as Holder)[key], path, more.length > 0 ? [...guesses, ...more] : guesses, found);
      path.pop();
    }
  }
}
