// `PATH...`: the Kubernetes objects in files, folders and standard input.
import { existsSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { stagesFolder } from '../gitops/output/files';
import { OPERATOR_API, OPERATOR_KINDS } from '../operator/types';
import { isMap, type Json, type JsonMap } from '../values/json';
import { nearest, suggest } from '../values/suggest';
import { parseDocuments, type KeyPath, type YamlDocument } from '../values/yaml/reader';
import { CliError } from './errors';
import { listFiles, withReadErrors, readText, shown, type InputFile } from './files';
import { isLocalConfig, kustomizationsAmong } from './kustomize';
import { complain } from './output';

export interface Manifest {
  readonly object: JsonMap;
  /** The file's path, formatted for messages. */
  readonly file: string;
  /** The line of a key, or of the object itself. Call it only when needed, because it parses a JSON file again. */
  lineOf(path?: KeyPath): number;
}

export function placeOf(manifest: Manifest, path?: KeyPath): string {
  return `${manifest.file}:${manifest.lineOf(path)}`;
}

/**
 * Reports every file that cannot be read, and not only the first.
 * @param exact Whether to refuse input from which kustomize would build other objects, and not only warn of it.
 */
export function readManifests(paths: readonly string[], exact = false): Manifest[] {
  // The folder of a FluxTarget holds only its Kustomizations.
  const stages = paths.map((path) => stagesFolder(resolve(path))).filter((path) => existsSync(path));
  const files = listFiles([...paths, ...stages]);
  const kustomizations = kustomizationsAmong(files);
  const problems = kustomizations.flatMap(({ problem }) => problem ?? []);
  if (exact && problems.length > 0) throw new CliError(problems.join('\n'));
  const others = problems.length > 1 ? ` The same goes for ${problems.length - 1} more.` : '';
  if (problems[0]) complain('warning', problems[0] + others);
  const ofKustomize = new Set(kustomizations.flatMap(({ ownFiles }) => ownFiles));
  const failures: string[] = [];
  const manifests = files.flatMap((file) => {
    try {
      return ofKustomize.has(resolve(file.path)) ? [] : readFile(file);
    } catch (error) {
      if (!(error instanceof CliError)) throw error;
      failures.push(error.message);
      return [];
    }
  });
  if (failures.length === 0) return manifests;
  throw new CliError(
    failures.length === 1 ? failures.join() : `${failures.length} files cannot be read:\n${failures.join('\n')}`,
  );
}

/** An object with a misspelt kind or version would be taken for cluster state, and its values silently ignored. */
function warnIfMisspelt(manifest: Manifest): void {
  const [apiVersion, kind] = [String(manifest.object.apiVersion), String(manifest.object.kind)];
  const ignored = (key: string, value: string, fix: string): void =>
    complain('warning', `${placeOf(manifest, [key])}: The operator has no ${key} "${value}". ${fix}`);
  if (apiVersion === OPERATOR_API) {
    if (!OPERATOR_KINDS.includes(kind)) ignored('kind', kind, suggest(kind, OPERATOR_KINDS));
  } else if (OPERATOR_KINDS.includes(kind) && nearest(apiVersion, [OPERATOR_API])) {
    ignored('apiVersion', apiVersion, `Did you mean "${OPERATOR_API}"?`);
  }
}

export function readFile(file: InputFile): Manifest[] {
  if (!file.named && isChartTemplate(file.path)) return [];
  const text = readText(file.path);
  // Other tools' files, such as a tsconfig.json with comments, need not be valid YAML.
  if (!file.named && !/\b(apiVersion|kind)["']?\s*:/.test(text)) return [];
  return parseManifests(text, file);
}

/** The two sides of a diff have most files in common. */
const parsed = new Map<string, YamlDocument[]>();

export function parseManifests(text: string, file: InputFile): Manifest[] {
  const again = parsed.get(text)?.map((document) => ({ ...document, value: structuredClone(document.value) }));
  const documents = again ?? withReadErrors(file.path, () => parseDocuments(text));
  parsed.set(text, documents);
  const manifests = documents.flatMap((document) => objectsIn(document.value, [], document, file));
  manifests.forEach(warnIfMisspelt);
  return manifests;
}

function isChartTemplate(path: string): boolean {
  const at = `${sep}${dirname(path)}${sep}`.lastIndexOf(`${sep}templates${sep}`);
  return at >= 0 && existsSync(join(path.slice(0, at), 'Chart.yaml'));
}

function objectsIn(value: Json, at: KeyPath, document: YamlDocument, file: InputFile): Manifest[] {
  const lineOf = (path: KeyPath = []): number =>
    at.length + path.length === 0 ? document.line : document.lineOf([...at, ...path]);
  const refuse = (message: string): never => {
    throw new CliError(`${shown(file.path)}:${lineOf()}: ${message}`);
  };
  if (value === null || (isMap(value) && isLocalConfig(value))) return [];
  if (Array.isArray(value)) return value.flatMap((item, index) => objectsIn(item, [...at, index], document, file));
  if (isMap(value) && typeof value.kind === 'string' && value.kind.endsWith('List') && 'items' in value) {
    if (value.items !== null && !Array.isArray(value.items)) refuse(`The \`items\` of a ${value.kind} must be a list.`);
    return objectsIn(typedItems(value, value.kind.slice(0, -4)), [...at, 'items'], document, file);
  }
  const missing = ['apiVersion', 'kind'].filter((key) => !isMap(value) || typeof value[key] !== 'string');
  if (isMap(value) && missing.length === 0) return [{ object: value, file: shown(file.path), lineOf }];
  // In a folder, values files and other tools' settings are skipped. Only a nearly complete object is an error.
  if (!file.named && !(missing.length === 1 && isMap(value) && 'metadata' in value)) return [];
  return refuse(
    `This is not a Kubernetes object: it needs ${missing.map((key) => `\`${key}\``).join(' and ')}, as text.`,
  );
}

/** In a list such as ConfigMapList, the API server names the kind once, and not on each item. */
function typedItems({ apiVersion = null, items }: JsonMap, kind: string): Json[] {
  if (!Array.isArray(items)) return [];
  return kind === '' ? items : items.map((item) => (isMap(item) ? { apiVersion, kind, ...item } : item));
}
