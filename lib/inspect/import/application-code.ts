// Writes the addons and folders of an ArgoCdTarget. Those that one ApplicationSet made become a loop.
import { posix } from 'node:path';
import { checkDelivery } from '../../core/constructs/delivery-rules';
import { checkChartSource } from '../../core/constructs/release-rules';
import { slug } from '../../kubernetes/names';
import { append, unlessEmpty } from '../../values/collections';
import { same } from '../../values/json';
import { mergeAll } from '../../values/merge';
import { parseDocuments } from '../../values/yaml/reader';
import type { Release } from './addons';
import { call, Code, comment, loop, statement } from './code';
import { Names, type Block, type Program } from './program';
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
    const { set, resolved } = release.item.origin ?? {};
    for (const note of resolved?.notes ?? []) program.note(release.item.given, note);
    append(
      groups,
      set === undefined || release.patches?.length || release.guests?.length
        ? release
        : `${constructOf(release)} ${set}`,
      release,
    );
  }
  const names = new Names(
    '-',
    releases.map(({ props }) => props.name),
  );
  return [...groups.values()].map((group) => {
    const [first] = group as [Release];
    const rows = group.map((release) => propsOf(program, release, settings, group.length > 1));
    if (group.length > 1) {
      const keys = [...new Set(rows.flatMap((row) => Object.keys(row)))];
      const isShared = (key: string): boolean => rows.every((row) => same(row[key], rows[0]?.[key]));
      const only = (row: Props, shared: boolean): Props =>
        Object.fromEntries(keys.filter((key) => isShared(key) === shared).map((key) => [key, row[key]]));
      const shared = { ...only(rows[0] as Props, true), '': new Code('...own') };
      const body = program.use(constructOf(first), scope, new Code('id'), shared);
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
    const host = first.guests?.length ? program.constant(first.name, 'addon') : undefined;
    const statements = addonStatements(program, scope, first, rows[0] as Props, host);
    for (const guest of (first.guests ?? []).map((each) => asGuest(each, first, names))) {
      const props = { ...propsOf(program, guest, {}, false), syncsWith: new Code(host as string) };
      statements.push(...addonStatements(program, scope, guest, props));
    }
    return { about: first.item, text: statements.join('\n\n') };
  });
}

/** @param wanted The constant for the addon, if later code needs one. */
function addonStatements(program: Program, scope: Code, release: Release, all: Props, wanted?: string): string[] {
  const { id, parameters, ...props } = all;
  const { name, patches = [] } = release;
  const constant = wanted ?? (parameters || patches.length > 0 ? program.constant(name, 'addon') : undefined);
  return [
    statement(program.use(constructOf(release), scope, id, props), constant),
    ...(parameters ? [statement(call(`${constant}.addLayer`, 'parameters', { values: parameters }))] : []),
    ...patches.map(({ target, patch }) =>
      statement(call(`${constant}.patch`, target, parseDocuments(patch)[0]?.value)),
    ),
  ];
}

/** A further chart gets a name of its own, and none of the Application's settings. */
function asGuest(guest: Release, host: Release, names: Names): Release {
  const { chart, path, repoURL: repoUrl, version, releaseName, targetNamespace: namespace } = guest.spec;
  const own = releaseName && releaseName !== host.name ? releaseName : (chart ?? posix.basename(path ?? ''));
  const name = names.take(slug(own.startsWith(`${host.name}-`) ? own : `${host.name}-${own}`, 50));
  const props = { name, chart, path, repoUrl, version, namespace, destination: host.props.destination };
  return { ...guest, name, props: { ...props, releaseName: releaseName === name ? undefined : releaseName } };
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
  if (folder) return { ...common, releaseName: undefined, ...folder, ...more };

  const { pathOf = (file: string): string => file } = program.options;
  const valueFiles = release.valueFiles?.map(pathOf) ?? [];
  const all = mergeAll([values, parameters]);
  const aside = program.setAside(item.given, id, all);
  if (aside !== undefined) return { ...common, ...more, valueFiles: [...valueFiles, aside] };
  const layers = merged
    ? { values: unlessEmpty(all) }
    : { values: unlessEmpty(values), parameters: unlessEmpty(parameters) };
  return { ...common, ...more, valueFiles: unlessEmpty(valueFiles), ...layers };
}
