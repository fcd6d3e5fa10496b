// Formats a diff as a comment for a pull request.
import { append } from '../../values/collections';
import { escapeForTerminal } from '../terminal-escape';
import { linesOf, type Row } from './groups';
import { calloutSections, changeGroups, clip, clustersHeading, NO_DIFFERENCE, summary } from './report';
import type { Diff } from './types';

const MAX_LINE = 800;
/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_MARKDOWN = 60_000;

/** Lines between a head and a foot. If no line fits, the head and the foot are left out too. */
interface Block {
  readonly head: string;
  readonly lines: readonly string[];
  readonly foot?: string;
}

/** Puts text in a code span, so that it cannot become markup, a link or a mention. */
function code(text: string, length = MAX_LINE): string {
  const content = clip(escapeForTerminal(text), length);
  const fence = '`'.repeat((content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1);
  return fence.length > 1 ? `${fence} ${content} ${fence}` : `\`${content || ' '}\``;
}

function sizeOf({ head, lines, foot = '' }: Block): number {
  return lines.reduce((sum, line) => sum + line.length + 1, head.length + foot.length + 4);
}

/** Call-outs come first, so that they are the last to be cut when the text is too long. */
export function toMarkdown(diff: Diff): string {
  const isRendered = diff.cautions !== undefined;
  let room = MAX_MARKDOWN;
  let omitted = 0;
  const fit = ({ head, lines, foot = '' }: Block, share = room): string[] => {
    let left = share - head.length - foot.length - 4;
    const fitting = lines.filter((line) => (left -= line.length + 1) >= 0);
    omitted += lines.length - fitting.length;
    if (fitting.length === 0) return [];
    room -= sizeOf({ head, lines: fitting, foot });
    return [`${head}\n${fitting.join('\n')}${foot}`];
  };

  // The details of call-outs are shortened before any call-out is dropped.
  const attempts = (isRendered ? [Infinity, MAX_LINE, 150] : [MAX_LINE]).map((length) => calloutBlocks(diff, length));
  const callouts = attempts.find((blocks) => blocks.reduce((sum, block) => sum + sizeOf(block), 0) <= room);
  const parts = [
    `**${diff.different ? summary(diff) : NO_DIFFERENCE}**`,
    ...(callouts ?? attempts.at(-1) ?? []).flatMap((block) => fit(block)),
  ];
  if (!isRendered) parts.push(...plainBlocks(diff).flatMap((block) => fit(block)));
  else {
    // The small blocks take their share first, so that one large upgrade does not push the other addons out.
    const blocks = foldedBlocks(diff);
    const bySize = blocks.map((block) => ({ block, size: sizeOf(block) })).sort((a, b) => a.size - b.size);
    const share = (at: number): number => Math.min(room, Math.max(2000, room / (blocks.length - at)));
    const texts = new Map(bySize.map(({ block }, at) => [block, fit(block, share(at))]));
    parts.push(...blocks.flatMap((block) => texts.get(block) ?? []));
  }
  const command = isRendered ? 'keelson diff --rendered' : 'keelson diff';
  if (omitted > 0) parts.push(`${omitted} more lines do not fit. Run \`${command}\` for all of them.`);
  return `${parts.join('\n\n')}\n`;
}

function calloutBlocks(diff: Diff, length: number): Block[] {
  const sections = calloutSections(diff, (text) => code(text, length)).map(({ title, groups }) => ({
    head: `### ${title}\n`,
    lines: groups.flatMap(({ heading, lines }) =>
      heading ? [`- In ${heading}`, ...lines.map((line) => `  - ${line}`)] : lines.map((line) => `- ${line}`),
    ),
  }));
  return [...sections, { head: '### Not compared\n', lines: diff.warnings.map((warning) => `- ${code(warning)}`) }];
}

/** No line can close the code block, because every line starts with a sign. */
function fenced(head: string, rows: readonly Row[], foot = ''): Block {
  const lines = linesOf(rows).map((line) => clip(line, MAX_LINE));
  return { head: `${head}\n\n\`\`\`diff`, lines, foot: `\n\`\`\`${foot}` };
}

function plainBlocks(diff: Diff): Block[] {
  return changeGroups(diff).map(({ clusters, items }) =>
    fenced(`### ${clustersHeading(clusters, code) || 'Changes'}`, items),
  );
}

/** One folded block for each addon of each group of clusters, and one for the group's other objects. */
function foldedBlocks(diff: Diff): Block[] {
  return changeGroups(diff).flatMap(({ clusters, items }) => {
    const byAddon = new Map<string, Row[]>();
    for (const row of items) append(byAddon, /^. (addon .*)/.exec(row[0] ?? '')?.[1] ?? 'other objects', row);
    const where =
      clusters.length > 1 ? ` in ${clusters.length} clusters` : clusters[0] ? ` in ${html(clusters[0])}` : '';
    const names = clusters.length > 1 ? `\n\n${clustersHeading(clusters, code)}` : '';
    return Array.from(byAddon, ([title, rows]) =>
      fenced(
        `<details><summary>${html(title)}${where}, ${linesOf(rows).length} lines</summary>${names}`,
        rows,
        '\n\n</details>',
      ),
    );
  });
}

/** A summary takes HTML, and no Markdown. */
function html(text: string): string {
  return `<code>${clip(text, 200).replace(/[^\w ./-]/gu, (char) => `&#${char.codePointAt(0)};`)}</code>`;
}
