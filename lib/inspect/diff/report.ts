// Formats a diff as lines. A rendered diff has each line once, under all the clusters that it applies to.
import { titleOf } from '../../kubernetes/kinds';
import { textAt, type Json } from '../../values/json';
import { escapeForTerminal } from '../terminal-escape';
import { groupedByClusters, linesOf, type Group, type Row } from './groups';
import type { AddonDiff, Callout, Change, ClusterDiff, Diff, ObjectDiff, RenderedDiff } from './types';

const SIGNS = { added: '+', changed: '~', removed: '-' } as const;
export const NO_DIFFERENCE = 'No differences.';
const MAX_VALUE = 300;
const MAX_LINES_OF_TEXT = 40;

export function clip(text: string, length: number, from = 0): string {
  return `${from > 0 ? '…' : ''}${text.slice(from, from + length)}${text.length > from + length ? '…' : ''}`;
}

/** Shortens long values to the part where they start to differ. */
function excerpts(values: readonly Json[]): string {
  const texts = values.map((value) => JSON.stringify(value));
  const [a = '', b = ''] = texts;
  let common = 0;
  if (Math.max(a.length, b.length) > MAX_VALUE) while (common < a.length && a[common] === b[common]) common++;
  return texts.map((text) => clip(text, MAX_VALUE, Math.max(0, common - 40))).join(' -> ');
}

function changeRows(changes: readonly Change[], lead: string, indent = '     '): Row[] {
  const counts = new Map<string, number>();
  return changes.flatMap(({ path, before, after, section, summary }): Row[] => {
    const field = `${indent}${lead}${path || '(a key)'}:`;
    if (summary !== undefined) return [[`~${field} ${summary}`]];
    const sign = before === undefined ? '+' : after === undefined ? '-' : '~';
    if (section === undefined)
      return [[`${sign}${field} ${excerpts([before, after].filter((value) => value !== undefined))}`]];
    const nth = counts.set(path, (counts.get(path) ?? 0) + 1).get(path) as number;
    const more = changes.filter((other) => nth === MAX_LINES_OF_TEXT + 1 && other.path === path).length - nth + 1;
    if (nth > MAX_LINES_OF_TEXT)
      return more > 0 ? [[`~${field}`, `#${indent}  ${more} more lines, which --json has.`]] : [];
    const line = `${sign}${indent}  ${clip(textAt(before ?? after).replaceAll('\t', '  '), MAX_VALUE)}`;
    return [[`~${field}`, ...(section ? [`@${indent}  ${clip(section, MAX_VALUE)}`] : []), line]];
  });
}

function under(head: string, rows: readonly Row[]): Row[] {
  return rows.length > 0 ? rows.map((row) => [head, ...row]) : [[head]];
}

function objectRows({ status, kind, changes, movedFrom, movedTo, ...metadata }: ObjectDiff, indent = ''): Row[] {
  const owner = (addon: string): string => (addon ? `addon ${addon}` : 'the plain objects');
  const move =
    movedFrom !== undefined
      ? `, moved from ${owner(movedFrom)}`
      : movedTo !== undefined
        ? `, moved to ${owner(movedTo)}`
        : '';
  return under(
    `${SIGNS[status]} ${indent}${titleOf({ kind, metadata })}${move}`,
    changeRows(changes, '', `     ${indent}`),
  );
}

function renderedRows({ objects, hidden, restarts }: RenderedDiff): Row[] {
  const notes = [
    ...(objects.length + hidden.length === 0 ? ['The chart renders the same objects as before.'] : []),
    ...(hidden.length > 0 ? [`Not shown: ${hidden.join(', ')}.`] : []),
    ...(restarts.length > 0 ? [`Pods restart: ${restarts.join(', ')}.`] : []),
  ];
  return [...objects.flatMap((object) => objectRows(object, '  ')), ...notes.map((note) => [`#   ${note}`])];
}

function addonRows({ name, status, settings, values, offLayers, rendered }: AddonDiff): Row[] {
  const rendersNothing = status !== 'changed' && rendered?.objects.length === 0;
  return under(`${SIGNS[status]} addon ${name}`, [
    ...changeRows(settings, ''),
    ...changeRows(values, 'values: '),
    ...offLayers.flatMap((layer) => changeRows(layer.values, `layer ${layer.name} (off): `)),
    ...(rendered && !rendersNothing ? renderedRows(rendered) : []),
  ]);
}

/** Every line starts with a sign, and has no line break or control character. */
export function changeGroups({ clusters, cautions }: Diff): Group<Row>[] {
  const rowsOf = ({ addons, objects }: ClusterDiff): Row[] =>
    [...addons.flatMap(addonRows), ...objects.flatMap((object) => objectRows(object))].map((row) =>
      row.map(escapeForTerminal),
    );
  const groups = clusters.map((cluster) => ({ clusters: [cluster.name], items: rowsOf(cluster) }));
  return cautions ? groupedByClusters(groups) : groups;
}

export function summary({ clusters, destructive, cautions, notRendered = [] }: Diff): string {
  const count = ({ length }: readonly unknown[], noun: string): string => `${length} ${noun}${length === 1 ? '' : 's'}`;
  const addons = clusters.flatMap((cluster) => cluster.addons);
  const objects = clusters.flatMap((cluster) => cluster.objects);
  const rendered = cautions
    ? `, ${count(
        addons.flatMap((addon) => addon.rendered?.objects ?? []),
        'rendered object',
      )}`
    : '';
  const changed = `${count(addons, 'addon')}${rendered} and ${count(objects, 'other object')}`;
  const callouts = [
    `${destructive.length} destructive`,
    ...(cautions?.length ? [count(cautions, 'warning')] : []),
    ...(notRendered.length > 0 ? [`${notRendered.length} not rendered`] : []),
  ];
  return `Changes to ${changed} in ${count(clusters, 'cluster')}; ${callouts.join(', ')}.`;
}

/** The heading of some clusters. It is empty if the input does not name its only cluster. */
export function clustersHeading(clusters: readonly string[], quote: (text: string) => string): string {
  if (clusters.length === 1) return clusters[0] ? `Cluster ${quote(clusters[0])}` : '';
  return `${clusters.length} clusters: ${clusters.map((name) => quote(name || '(unnamed)')).join(', ')}`;
}

export interface CalloutSection {
  readonly title: string;
  /** Each heading is empty, or else names the clusters of its lines. */
  readonly groups: readonly { readonly heading: string; readonly lines: readonly string[] }[];
}

/** The call-outs, the most urgent first. `quote` is applied to all text from the input. */
export function calloutSections(diff: Diff, quote: (text: string) => string): CalloutSection[] {
  const lineOf = ({ subject, message, detail }: Callout): string =>
    `${quote(subject)}: ${message}${detail ? `: ${quote(detail)}` : '.'}`;
  const section = (title: string, callouts: readonly Callout[] = []): CalloutSection[] => {
    const single = callouts.map((callout) => ({ clusters: [callout.cluster], items: [lineOf(callout)] }));
    const groups = (diff.cautions ? groupedByClusters(single) : single).map(({ clusters, items }) =>
      clusters.length > 1
        ? { heading: clustersHeading(clusters, quote), lines: items }
        : { heading: '', lines: items.map((line) => (clusters[0] ? `${quote(clusters[0])}: ${line}` : line)) },
    );
    return groups.length > 0 ? [{ title, groups }] : [];
  };
  return [
    ...section('Not rendered', diff.notRendered),
    ...section('Destructive', diff.destructive),
    ...section('Warnings', diff.cautions),
  ];
}

export function toLines(diff: Diff): string[] {
  if (!diff.different) return [NO_DIFFERENCE];
  const changes = changeGroups(diff).flatMap(({ clusters, items }) => {
    const heading = clustersHeading(clusters, escapeForTerminal);
    return [...(heading ? [heading] : []), ...linesOf(items), ''];
  });
  const callouts = calloutSections(diff, escapeForTerminal).flatMap(({ title, groups }) => [
    title,
    ...groups.flatMap(({ heading, lines }) =>
      heading ? [`! In ${heading}`, ...lines.map((line) => `!   ${line}`)] : lines.map((line) => `! ${line}`),
    ),
    '',
  ]);
  return [...changes, ...callouts, summary(diff)];
}
