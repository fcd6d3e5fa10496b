// Reads Helm charts from folders, from archives, and from loose files of schemas and defaults.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar';
import type { Chart, Dependency } from '../../charts/chart';
import { remember } from '../../values/collections';
import { isMap, listAt, textAt, type JsonMap } from '../../values/json';
import { decodeText } from '../../values/text';
import { parseDocuments, parseValues } from '../../values/yaml/reader';
import { CliError } from '../errors';
import { withReadErrors, readText, shown } from '../files';

type Files = ReadonlyMap<string, () => Buffer>;

const ARCHIVE = /\.(tgz|tar\.gz)$/;
const LOOSE = /^(.+?)-(v?\d+\.\d+\.\d+.*)\.(schema|defaults)\.json$/;
/** Helm has the same limit. */
const MAX_UNPACKED = 100 * 2 ** 20;
const MAX_NESTING = 10;

export function readCharts(paths: readonly string[]): Chart[] {
  return paths.flatMap((path) => {
    const charts = chartsAt(path, 0);
    if (charts.length > 0) return charts;
    throw new CliError(
      `${shown(path)} holds no chart. Give a folder with a Chart.yaml, a .tgz, a folder of those, ` +
        'or a folder of NAME-VERSION.schema.json and NAME-VERSION.defaults.json files.',
    );
  });
}

function chartsAt(path: string, depth: number): Chart[] {
  return withReadErrors(path, () => {
    if (!statSync(path).isDirectory()) {
      return ARCHIVE.test(path) ? [chartOf(path, unpack(readFileSync(path)), 0)] : looseCharts(depth ? [] : [path]);
    }
    if (existsSync(join(path, 'Chart.yaml'))) return [chartOf(path, folderFiles(path), 0)];
    if (depth > 2) return [];
    const names = readdirSync(path).filter((name) => !name.startsWith('.') && name !== 'node_modules');
    const children = names.sort().map((name) => join(path, name));
    return [...children.flatMap((child) => chartsAt(child, depth + 1)), ...looseCharts(children)];
  });
}

function looseCharts(paths: readonly string[]): Chart[] {
  const charts = new Map<string, Chart>();
  for (const path of paths) {
    const [, name, version, part] = LOOSE.exec(basename(path)) ?? [];
    if (name === undefined || version === undefined || part === undefined) continue;
    const key = `${name} ${version}`;
    const chart = charts.get(key) ?? { name, version, defaults: {}, dependencies: [] };
    charts.set(key, { ...chart, [part]: withReadErrors(path, () => jsonMap(readText(path))) });
  }
  return [...charts.values()];
}

/** Tries JSON first, because Go's YAML rejects some of JSON's escapes. */
function jsonMap(text: string): JsonMap {
  const [document] = parseDocuments(text);
  return isMap(document?.value) ? document.value : parseValues(text);
}

function folderFiles(folder: string): Files {
  const files = new Map<string, () => Buffer>();
  const visit = (inner: string): void => {
    const path = join(folder, inner);
    if (!existsSync(path)) return;
    const stats = statSync(path);
    if (stats.isFile()) files.set(inner.replaceAll(sep, '/'), () => readFileSync(path));
    else if (stats.isDirectory()) for (const name of readdirSync(path).sort()) visit(join(inner, name));
  };
  ['Chart.yaml', 'requirements.yaml', 'values.yaml', 'values.schema.json', 'templates', 'charts'].forEach(visit);
  return files;
}

/** Unpacks in memory, so nothing from an archive is written to disk. */
export function unpack(archive: Buffer): Files {
  const files = new Map<string, () => Buffer>();
  const parser = new Parser({
    onReadEntry(entry) {
      const pieces: Buffer[] = [];
      entry.on('data', (piece) => pieces.push(piece));
      if (entry.type === 'File') files.set(entry.path.replace(/^(\.\/)?[^/]*\//, ''), () => Buffer.concat(pieces));
    },
  });
  try {
    parser.end(gunzipSync(archive, { maxOutputLength: MAX_UNPACKED }));
  } catch (cause) {
    throw new Error('It is not a whole gzip archive of at most 100 MiB unpacked. Download it again.', { cause });
  }
  return files;
}

function chartOf(place: string, files: Files, depth: number): Chart {
  if (depth > MAX_NESTING) throw new CliError(`${shown(place)}: Subcharts are nested more than ${MAX_NESTING} deep.`);
  const mapIn = (name: string, parse = parseValues): JsonMap | undefined => {
    const read = files.get(name);
    return read && withReadErrors(join(place, name), () => parse(decodeText(read())));
  };
  const manifest = mapIn('Chart.yaml');
  const name = textAt(manifest, 'name');
  const version = typeof manifest?.version === 'number' ? String(manifest.version) : textAt(manifest, 'version');
  if (!name || !version) throw new CliError(`${shown(place)}: A chart needs a Chart.yaml with a name and a version.`);
  const subcharts = subchartsOf(place, files, depth + 1);
  const declared = listAt(mapIn('requirements.yaml') ?? manifest, 'dependencies');
  const undeclared = subcharts.filter((chart) => !declared.some((entry) => textAt(entry, 'name') === chart.name));
  return {
    name,
    version,
    kubeVersion: textAt(manifest, 'kubeVersion') || undefined,
    defaults: mapIn('values.yaml') ?? {},
    valuesText: files.get('values.yaml')?.().toString(),
    schema: mapIn('values.schema.json', jsonMap),
    templates: [...files].filter(([path]) => path.startsWith('templates/')).map(([, read]) => read().toString()),
    dependencies: [...declared, ...undeclared.map((chart) => ({ name: chart.name }))].map((entry): Dependency => ({
      key: textAt(entry, 'alias') || textAt(entry, 'name'),
      conditions: textAt(entry, 'condition').match(/[^,\s]+/g) ?? [],
      tags: listAt(entry, 'tags').filter((tag) => typeof tag === 'string'),
      chart: subcharts.find((chart) => chart.name === textAt(entry, 'name')),
    })),
  };
}

function subchartsOf(place: string, files: Files, depth: number): Chart[] {
  const found = new Map<string, Map<string, () => Buffer>>();
  for (const [path, read] of files) {
    const [, name, inner] = /^charts\/([^._/][^/]*)(?:\/(.+))?$/.exec(path) ?? [];
    if (name === undefined) continue;
    if (inner !== undefined) remember(found, name, () => new Map<string, () => Buffer>()).set(inner, read);
    else if (ARCHIVE.test(name)) found.set(name, new Map(withReadErrors(join(place, path), () => unpack(read()))));
  }
  return [...found]
    .filter(([, inner]) => inner.has('Chart.yaml'))
    .map(([name, inner]) => chartOf(join(place, 'charts', name), inner, depth));
}
