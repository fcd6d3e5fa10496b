// Compares lists by their items' names and texts by line, so that one insertion is one change.
import { diffArrays } from 'diff';
import { isMap, same, textAt, type Json } from '../../../values/json';
import { changesBetween, partAt, type Compare, type Part } from '../changes';

/** Where an item may have its name. The first place that tells all items apart is used. */
const NAMES = ['name', 'metadata.name', 'mountPath', 'alert', 'record', 'containerPort', 'port', 'host', 'path', 'key'];
/** Beyond this many edits, the search for the shortest list of them takes seconds. */
const MAX_EDITS = 2000;
/** A new item that is longer than this is listed field by field. */
const MAX_WHOLE_ITEM = 200;

export const changesByItem: Compare = (before, after) => changesBetween(before, after, split);

function split(part: Part): Part[] | undefined {
  const { was = [], is = [] } = part;
  if (Array.isArray(was) && Array.isArray(is)) return byName(part, was, is) ?? bySequence(part);
  return byLine(part);
}

function byName(part: Part, was: readonly Json[], is: readonly Json[]): Part[] | undefined {
  const isUnique = (names: readonly string[]): boolean => !names.includes('') && new Set(names).size === names.length;
  for (const place of NAMES) {
    const namesOf = (items: readonly Json[]): string[] => items.map((item) => textAt(item, ...place.split('.')));
    const [from, to] = [namesOf(was), namesOf(is)];
    if (!isUnique(from) || !isUnique(to)) continue;
    const parts = [...new Set([...from, ...to])].map((name) =>
      item(partAt(part, `${part.path}[${name}]`, from.indexOf(name), to.indexOf(name))),
    );
    const [realWas, realIs] = [from.filter((name) => to.includes(name)), to.filter((name) => from.includes(name))];
    return [...parts, { path: part.path, realWas, realIs, summary: 'the order changes', whole: true }];
  }
  return undefined;
}

function item(part: Part): Part {
  const { was, is } = part;
  return { ...part, whole: is === undefined || (was === undefined && JSON.stringify(is).length <= MAX_WHOLE_ITEM) };
}

/** Each run of items that differ, as their indexes in the old and in the new list. */
function runs(was: Json[], is: Json[]): [gone: number[], added: number[]][] {
  const edits = diffArrays(was, is, { comparator: same, maxEditLength: MAX_EDITS });
  if (!edits) return [[[...was.keys()], [...is.keys()]]];
  const found: [number[], number[]][] = [[[], []]];
  let [from, to] = [0, 0];
  for (const { added, removed, count } of edits) {
    const [gone, fresh] = found.at(-1) as [number[], number[]];
    if (removed) for (let left = count; left > 0; left--) gone.push(from++);
    else if (added) for (let left = count; left > 0; left--) fresh.push(to++);
    else {
      [from, to] = [from + count, to + count];
      found.push([[], []]);
    }
  }
  return found;
}

/** Paths have no index, since the same item has another one in another cluster. */
function bySequence(part: Part): Part[] | undefined {
  const { path, was = [], is = [], realWas = [], realIs = [] } = part;
  if (!Array.isArray(realWas) || !Array.isArray(realIs)) return undefined;
  if (realWas.length !== (was as Json[]).length || realIs.length !== (is as Json[]).length) return undefined;
  // Two items are versions of one if they set the same flag, or are alone in their place.
  const flagOf = (value: Json | undefined): string | undefined => /^[^=\n]+=/.exec(textAt(value))?.[0];
  return runs(realWas, realIs).flatMap(([gone, added]) => {
    const unpaired = new Set(added);
    const parts = gone.map((from, nth) => {
      const flag = flagOf(realWas[from]);
      const inPlace = gone.length === added.length && !flag && !flagOf(realIs[added[nth] as number]);
      const to = inPlace ? added[nth] : [...unpaired].find((index) => flag && flagOf(realIs[index]) === flag);
      if (to === undefined) return item(partAt(part, path, from));
      unpaired.delete(to);
      return partAt(part, isMap(realIs[to]) ? `${path}[]` : path, from, to);
    });
    return [...parts, ...Array.from(unpaired, (to) => ({ ...partAt(part, path, undefined, to), whole: true }))];
  });
}

function byLine({ path, was, is, realWas, realIs }: Part): Part[] | undefined {
  const texts = [was ?? '', is, realWas ?? '', realIs];
  if (!texts.every((text) => typeof text === 'string') || !texts.some((text) => text.trim().includes('\n')))
    return undefined;
  // Without its first line, a part of a key cannot be recognized and masked.
  if (texts.some((text) => text.includes('PRIVATE KEY-----'))) return undefined;
  const [from = [], to = [], realFrom = [], realTo = []] = texts.map((text) => (text === '' ? [] : text.split('\n')));
  if (from.length !== realFrom.length || to.length !== realTo.length) return undefined;
  return runs(realFrom, realTo).flatMap(([gone, added]): Part[] => {
    const section = gone[0] === undefined ? sectionOf(to, added[0] ?? 0) : sectionOf(from, gone[0]);
    return [
      ...gone.map((at) => ({ path, section, whole: true, was: from[at] })),
      ...added.map((at) => ({ path, section, whole: true, is: to[at] })),
    ];
  });
}

/** The key or the INI section that a line stands under. Lines of context would differ from cluster to cluster. */
function sectionOf(lines: readonly string[], at: number): string {
  const indent = (lines[at] ?? '').search(/\S/);
  const opens = (line: string): boolean =>
    /^\[.*\]$/.test(line) || (/[:{[|]\s*$/.test(line) && line.search(/\S/) < indent);
  return lines.slice(0, at).findLast(opens)?.trim() ?? '';
}
