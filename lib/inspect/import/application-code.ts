// Writes the addons and folders of an ArgoCdTarget. Those that one ApplicationSet made become a loop.
import { checkDelivery } from '../../core/constructs/delivery-rules';
import { checkChartSource } from '../../core/constructs/release-rules';
import { append, unlessEmpty } from '../../values/collections';
import { same } from '../../values/json';
import { mergeAll } from '../../values/merge';
import { parseDocuments } from '../../values/yaml/reader';
import type { Release } from './addons';
import { call, Code, comment, loop, statement } from './code';
import type { Block, Program } from './program';
import { ownSettings, type Settings } from './settings';

type Props = Readonly<Record<string, unknown>>;

export function writeApplications(
  program: Program,
  scope: Code,
  settings: Settings,
  releases: readonly Release[],
): Block[] {
  const groups = new Map<unknown, Release[]>();
  for (const release of releases) {
    const { set } = release.item.origin ?? {};
    append(groups, set === undefined || release.patches?.length ? release : `${constructOf(release)} ${set}`, release);
  }
  return [...groups.values()].map((group) => {
    const [first] = group as [Release];
    const create = (id: string | Code, props: object): Code => program.use(constructOf(first), scope, id, props);
    const rows = group.map((release) => propsOf(program, release, settings, group.length > 1));
    if (group.length > 1) {
      const keys = [...new Set(rows.flatMap((row) => Object.keys(row)))];
      const isShared = (key: string): boolean => rows.every((row) => same(row[key], rows[0]?.[key]));
      const only = (row: Props, shared: boolean): Props =>
        Object.fromEntries(keys.filter((key) => isShared(key) === shared).map((key) => [key, row[key]]));
      const body = create(new Code('id'), { ...only(rows[0] as Props, true), '': new Code('...own') });
      const text = loop(
        '{ id, ...own }',
        rows.map((row) => only(row, false)),
        body,
      );
      return {
        about: first.item,
        text: `${comment(`What the ApplicationSet ${first.item.origin?.set} made.`)}\n${text}`,
      };
    }
    const { id, parameters, ...props } = rows[0] as Props;
    const constant = parameters || first.patches?.length ? program.constant(first.name, 'addon') : undefined;
    const layer = parameters ? [statement(call(`${constant}.addLayer`, 'parameters', { values: parameters }))] : [];
    const patches = (first.patches ?? []).map(({ target, patch }) =>
      statement(call(`${constant}.patch`, target, parseDocuments(patch)[0]?.value)),
    );
    return {
      about: first.item,
      text: [statement(create(id as string, props), constant), ...layer, ...patches].join('\n\n'),
    };
  });
}

function constructOf({ folder }: Release): string {
  return folder ? 'new Manifests' : 'new Addon';
}

/** @param merged Whether parameters join the values, and get no layer of their own. */
function propsOf(program: Program, release: Release, settings: Settings, merged: boolean): Props {
  const { item, spec, props, values = {}, parameters = {}, folder, more } = release;
  checkChartSource({ chart: spec.chart, repoUrl: spec.repoURL, version: spec.version }, program.tolerate);
  checkDelivery(props, program.tolerate);
  const id = program.ids.take(props.name);
  const common = { id, ...props, name: id === props.name ? undefined : props.name, ...ownSettings(props, settings) };
  for (const note of item.origin?.resolved.notes ?? []) program.note(item.given, note);
  if (folder) return { ...common, releaseName: undefined, ...folder, ...more };

  const { pathOf = (file: string): string => file } = program.options;
  const valueFiles = item.origin?.resolved.valueFiles.map(pathOf) ?? [];
  const all = mergeAll([values, parameters]);
  const aside = program.setAside(item.given, id, all);
  if (aside !== undefined) return { ...common, ...more, valueFiles: [...valueFiles, aside] };
  const layers = merged
    ? { values: unlessEmpty(all) }
    : { values: unlessEmpty(values), parameters: unlessEmpty(parameters) };
  return { ...common, ...more, valueFiles: unlessEmpty(valueFiles), ...layers };
}
