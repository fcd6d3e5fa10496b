// A rollout for people: as lines of text, and as a Mermaid flowchart.
import type { Step } from '../../operator/rollout-types';
import { append, remember } from '../../values/collections';
import type { RolloutReport, Stuck } from '.';

interface Event {
  readonly addon: string;
  readonly verb: 'install' | 'upgrade' | 'switch';
  readonly text: string;
}

function eventsOf({ installed, upgraded, switchedOn, switchedOff }: Step): Event[] {
  const switches = new Map<string, string[]>();
  for (const { addon, rule } of switchedOn) append(switches, addon, `${rule} on`);
  for (const { addon, rule } of switchedOff) append(switches, addon, `${rule} off`);
  const event = (verb: Event['verb']) => (addon: string) => {
    const layers = switches.get(addon)?.join(', ');
    return { addon, verb, text: layers === undefined ? addon : `${addon}: ${layers}` };
  };
  const applied = new Set([...installed, ...upgraded]);
  return [
    ...installed.map(event('install')),
    ...upgraded.map(event('upgrade')),
    ...[...switches.keys()].filter((addon) => !applied.has(addon)).map(event('switch')),
  ];
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [];
}

function stuckLines({ addon, waitsFor, error, rootCause }: Stuck): string[] {
  return [
    ...(waitsFor ? [`${addon} waits for ${waitsFor.criterion}, but ${waitsFor.saw}`] : []),
    ...(error === undefined ? [] : [`${addon} fails: ${error}`]),
    ...(rootCause.addon === addon ? [] : [`  root cause: ${rootCause.addon} ${rootCause.reason}`]),
  ];
}

export function rolloutLines(report: RolloutReport): string[] {
  const { alreadyInstalled, steps, stuck, cycles, errors, flipping, off } = report;
  const installed = steps.reduce((sum, step) => sum + step.installed.length, alreadyInstalled.length);
  const ending =
    flipping.length > 0 ? 'Never settles' : `Settles after ${steps.length} step${steps.length === 1 ? '' : 's'}`;
  return [
    ...section('Installed already', alreadyInstalled),
    ...steps.flatMap((step, index) =>
      section(
        `Step ${index + 1}`,
        eventsOf(step).map(({ verb, text }) => `${verb.padEnd(7)} ${text}`),
      ),
    ),
    ...section('Never installs', stuck.flatMap(stuckLines)),
    ...section(
      'Cycles',
      cycles.map((cycle) => cycle.join(' -> ')),
    ),
    ...section(
      'Installed, but fails',
      errors.map(({ addon, error }) => `${addon}: ${error}`),
    ),
    ...section(
      'Flips without end',
      flipping.map(({ addon, rule }) => `${addon}: ${rule}`),
    ),
    ...section(
      'Stays off',
      off.map(({ addon, rule, criterion, saw }) => `${addon}: ${rule} needs ${criterion}, but ${saw}`),
    ),
    `${ending}, with ${installed} of ${installed + stuck.length} addons installed.`,
  ];
}

/** Mermaid reads quotes, backticks, HTML and `%%` even inside a label. Its own entities are safe. */
function label(text: string): string {
  return `"${text.replace(/[^\p{L}\p{N} .,:/-]|:(?! )/gu, (char) => `#${char.codePointAt(0)};`)}"`;
}

export function mermaidLines({ alreadyInstalled, steps, stuck, errors, flipping }: RolloutReport): string[] {
  // Ids are numbers, since a name may be a keyword such as `end`.
  let count = 0;
  const node = (text: string, id = `n${++count}`): string => `${id}[${label(text)}]`;
  const group = (id: string, title: string, nodes: readonly string[]): string[] =>
    nodes.length > 0 ? [...section(`subgraph ${id}[${label(title)}]`, nodes), 'end'] : [];
  const ids = new Map<string, string>();
  const idOf = (addon: string): string => remember(ids, addon, () => `w${ids.size + 1}`);
  const blocked = new Set<string | undefined>(stuck.map(({ addon }) => addon));

  const waits = stuck.flatMap(({ addon, waitsFor, error }) => {
    const own = node(error === undefined ? addon : `${addon} fails: ${error}`, idOf(addon));
    if (!waitsFor) return own;
    const { addon: other = '', criterion, saw } = waitsFor;
    return `${own} -. waits for .-> ${blocked.has(other) ? idOf(other) : node(`${criterion}, but ${saw}`)}`;
  });
  const first = alreadyInstalled.length > 0 ? 0 : 1;
  return section('flowchart LR', [
    ...group(
      'step0',
      'Installed already',
      alreadyInstalled.map((addon) => node(addon)),
    ),
    ...steps.flatMap((step, index) => [
      ...group(
        `step${index + 1}`,
        `Step ${index + 1}`,
        eventsOf(step).map(({ verb, text }) => node(`${verb} ${text}`)),
      ),
      ...(index >= first ? [`step${index} --> step${index + 1}`] : []),
    ]),
    ...group('stuck', 'Never installs', waits),
    ...group(
      'failing',
      'Installed, but fails',
      errors.map(({ addon, error }) => node(`${addon}: ${error}`)),
    ),
    ...group(
      'flipping',
      'Flips without end',
      flipping.map(({ addon, rule }) => node(`${addon}: ${rule}`)),
    ),
    ...(alreadyInstalled.length + steps.length + stuck.length === 0 ? [node('No addons')] : []),
  ]);
}
