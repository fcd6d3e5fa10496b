// Formats a rollout as lines of text, or as a Mermaid flowchart.
import type { InstallStage } from '../../kubernetes/readiness/describe';
import type { Step } from '../../operator/rollout-types';
import { append, remember } from '../../values/collections';
import type { RolloutReport, Stuck } from '.';
import type { OrderReport } from './order';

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

function problemsOf({ errors, flipping }: RolloutReport): { failures: string[]; flips: string[] } {
  return {
    failures: errors.map(({ addon, error }) => `${addon}: ${error}`),
    flips: flipping.map(({ addon, rule }) => `${addon}: ${rule}`),
  };
}

export function hasAddons({ alreadyInstalled, steps, stuck }: RolloutReport): boolean {
  return alreadyInstalled.length + steps.length + stuck.length > 0;
}

function titleOfStage({ name, sync }: InstallStage): string {
  return `${name.charAt(0).toUpperCase()}${name.slice(1)}${sync === undefined ? '' : ` of ${sync}`}`;
}

function stageLines(stage: InstallStage): string[] {
  const lines = stage.items.flatMap(({ title, waitsUntil, after, chart }) => [
    `${title}${waitsUntil === undefined ? '' : `, awaited until it ${waitsUntil}`}`,
    ...after.map((edge) => `  follows ${edge.title}: ${edge.reason}`),
    ...(chart?.needs ?? []).map((need) => `  needs ${need.title}: ${need.reason}`),
    ...(chart?.waitsFor ?? []).map((object) => `  waits for its ${object}`),
  ]);
  return section(titleOfStage(stage), lines);
}

export function rolloutLines(report: RolloutReport & OrderReport): string[] {
  const order = [...report.order.flatMap(stageLines), ...report.deadlocks.flatMap((waits) => section('Stuck', waits))];
  if (order.length === 0) return addonLines(report);
  return hasAddons(report) ? [...order, '', 'The addons alone, with their layers:', ...addonLines(report)] : order;
}

function addonLines(report: RolloutReport): string[] {
  const { alreadyInstalled, steps, stuck } = report;
  const { failures, flips } = problemsOf(report);
  const cycles = report.cycles.map((cycle) => cycle.join(' -> '));
  const off = report.off.map(({ addon, rule, criterion, saw }) => `${addon}: ${rule} needs ${criterion}, but ${saw}`);
  const events = steps.map((step) => eventsOf(step).map(({ verb, text }) => `${verb.padEnd(7)} ${text}`));
  const installed = steps.reduce((sum, step) => sum + step.installed.length, alreadyInstalled.length);
  const ending =
    flips.length > 0 ? 'Never settles' : `Settles after ${steps.length} step${steps.length === 1 ? '' : 's'}`;
  return [
    ...section('Installed already', alreadyInstalled),
    ...events.flatMap((lines, index) => section(`Step ${index + 1}`, lines)),
    ...section('Never installs', stuck.flatMap(stuckLines)),
    ...section('Cycles', cycles),
    ...section('Installed, but fails', failures),
    ...section('Flips without end', flips),
    ...section('Stays off', off),
    `${ending}, with ${installed} of ${installed + stuck.length} addons installed.`,
  ];
}

/** Escapes with Mermaid's entities, because Mermaid interprets quotes, backticks, HTML and `%%` inside a label. */
function label(text: string): string {
  return `"${text.replace(/[^\p{L}\p{N} .,:/-]|:(?! )/gu, (char) => `#${char.codePointAt(0)};`)}"`;
}

export function mermaidLines(report: RolloutReport & OrderReport): string[] {
  const { alreadyInstalled, steps, stuck } = report;
  const { failures, flips } = problemsOf(report);
  // Nodes get numbered ids, because an addon's name may be a Mermaid keyword such as `end`.
  let count = 0;
  const node = (text: string, id = `n${++count}`): string => `${id}[${label(text)}]`;
  const nodes = (texts: readonly string[]): string[] => texts.map((text) => node(text));
  const group = (id: string, title: string, members: readonly string[]): string[] =>
    members.length > 0 ? [...section(`subgraph ${id}[${label(title)}]`, members), 'end'] : [];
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
  const events = steps.map((step) => eventsOf(step).map(({ verb, text }) => `${verb} ${text}`));
  return section('flowchart LR', [
    ...report.order.flatMap((stage, index) => [
      ...group(`stage${index}`, titleOfStage(stage), nodes(stage.items.map(({ title }) => title))),
      ...(index > 0 && report.order[index - 1]?.sync === stage.sync ? [`stage${index - 1} --> stage${index}`] : []),
    ]),
    ...group('deadlocks', 'Stuck', nodes(report.deadlocks.flat())),
    ...group('step0', 'Installed already', nodes(alreadyInstalled)),
    ...events.flatMap((texts, index) => [
      ...group(`step${index + 1}`, `Step ${index + 1}`, nodes(texts)),
      ...(index >= first ? [`step${index} --> step${index + 1}`] : []),
    ]),
    ...group('stuck', 'Never installs', waits),
    ...group('failing', 'Installed, but fails', nodes(failures)),
    ...group('flipping', 'Flips without end', nodes(flips)),
    ...(hasAddons(report) || report.order.length > 0 ? [] : [node('No addons')]),
  ]);
}
