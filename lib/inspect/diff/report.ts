// Formats a diff as lines for a terminal, or as Markdown for a pull request.
import { titleOf } from '../../kubernetes/kinds';
import type { Json } from '../../values/json';
import { escapeForTerminal } from '../terminal-escape';
import type { Change, ClusterDiff, Diff } from './types';

const SIGNS = { added: '+', changed: '~', removed: '-' } as const;
const NO_DIFFERENCE = 'No differences.';
const MAX_VALUE = 300;
const MAX_MARKDOWN_LINE = 800;
/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_MARKDOWN = 60_000;

function clip(text: string, length: number, from = 0): string {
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

function changeLines(changes: readonly Change[], lead: string): string[] {
  return changes.map(({ path, before, after }) => {
    const sign = before === undefined ? '+' : after === undefined ? '-' : '~';
    return `${sign}     ${lead}${path || '(a key)'}: ${excerpts([before, after].filter((value) => value !== undefined))}`;
  });
}

/** Every line starts with "+", "-" or "~". */
function clusterLines({ addons, objects }: ClusterDiff): string[] {
  return [
    ...addons.flatMap(({ name, status, settings, values, offLayers }) => [
      `${SIGNS[status]} addon ${name}`,
      ...changeLines(settings, ''),
      ...changeLines(values, 'values: '),
      ...offLayers.flatMap((layer) => changeLines(layer.values, `layer ${layer.name} (off): `)),
    ]),
    ...objects.flatMap(({ status, kind, changes, ...metadata }) => [
      `${SIGNS[status]} ${titleOf({ kind, metadata })}`,
      ...changeLines(changes, ''),
    ]),
  ].map(escapeForTerminal);
}

function summary({ clusters, destructive }: Diff): string {
  const count = ({ length }: readonly unknown[], noun: string): string => `${length} ${noun}${length === 1 ? '' : 's'}`;
  const addons = clusters.flatMap((cluster) => cluster.addons);
  const objects = clusters.flatMap((cluster) => cluster.objects);
  const changed = `${count(addons, 'addon')} and ${count(objects, 'other object')}`;
  return `Changes to ${changed} in ${count(clusters, 'cluster')}; ${destructive.length} destructive.`;
}

function dangerLines({ destructive }: Diff, quote: (text: string) => string): string[] {
  return destructive.map(({ cluster, subject, message, detail }) => {
    return `${cluster && `${quote(cluster)}: `}${quote(subject)}: ${message}${detail ? `: ${quote(detail)}` : '.'}`;
  });
}

export function toLines(diff: Diff): string[] {
  if (!diff.different) return [NO_DIFFERENCE];
  const dangers = dangerLines(diff, escapeForTerminal).map((line) => `! ${line}`);
  return [
    ...diff.clusters.flatMap((cluster) => [
      ...(cluster.name ? [`Cluster ${escapeForTerminal(cluster.name)}`] : []),
      ...clusterLines(cluster),
      '',
    ]),
    ...(dangers.length > 0 ? ['Destructive', ...dangers, ''] : []),
    summary(diff),
  ];
}

/** Puts text in a code span, so that it cannot become markup, a link or a mention. */
function code(text: string): string {
  const content = clip(escapeForTerminal(text), MAX_MARKDOWN_LINE);
  const fence = '`'.repeat(Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${content} ${fence}` : `\`${content || ' '}\``;
}

/** Destructive changes come first, so that they are the last to be cut when the text is too long. */
export function toMarkdown(diff: Diff): string {
  const parts = [`**${diff.different ? summary(diff) : NO_DIFFERENCE}**`];
  let room = MAX_MARKDOWN;
  let omitted = 0;
  const section = (head: string, lines: readonly string[], foot = ''): void => {
    room -= head.length + foot.length + 4;
    const fitting = lines.filter((line) => (room -= line.length + 1) >= 0);
    omitted += lines.length - fitting.length;
    if (fitting.length > 0) parts.push(`${head}\n${fitting.join('\n')}${foot}`);
  };
  const bullet = (line: string): string => `- ${line}`;
  section('### Destructive\n', dangerLines(diff, code).map(bullet));
  section('### Not compared\n', diff.warnings.map(code).map(bullet));
  for (const cluster of diff.clusters) {
    // No line can close the code block, because every line starts with a sign.
    const lines = clusterLines(cluster).map((line) => clip(line, MAX_MARKDOWN_LINE));
    section(`### ${cluster.name ? `Cluster ${code(cluster.name)}` : 'Changes'}\n\n\`\`\`diff`, lines, '\n```');
  }
  if (omitted > 0) parts.push(`${omitted} more lines do not fit. Run \`keelson diff\` for all of them.`);
  return `${parts.join('\n\n')}\n`;
}
