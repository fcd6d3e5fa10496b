// Regenerates the tables of Kubernetes's own kinds and types from the OpenAPI documents of real API servers.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { transformSync } from '@swc/core';

/** One release of each minor version, without a gap, as conda-forge's kubernetes-server has them. */
const RELEASES = ['1.29.4', '1.30.3', '1.31.4', '1.32.3', '1.33.4', '1.34.3'];
const MINORS = RELEASES.map((release) => Number(release.split('.')[1]));
const EVERY_API = { 'runtime-config': 'api/all=true', 'feature-gates': 'AllAlpha=true,AllBeta=true' };

/**
 * conda-forge has no server of 1.28, so that version gets the tables of 1.29 without these entries. They are what the
 * bindings of cdk8s-plus-28, which are generated from the OpenAPI document of 1.28, do not have.
 */
const NEW_IN_29 = {
  'flowcontrol.apiserver.k8s.io/v1': ['FlowSchema', 'PriorityLevelConfiguration'],
  'networking.k8s.io/v1alpha1': ['ServiceCIDR'],
  'storage.k8s.io/v1alpha1': ['VolumeAttributesClass'],
  'apiextensions.ValidationRule': ['optionalOldSelf'],
  LifecycleHandler: ['sleep'],
  PersistentVolumeClaimSpec: ['volumeAttributesClassName'],
  PersistentVolumeSpec: ['volumeAttributesClassName'],
  PodAffinityTerm: ['matchLabelKeys', 'mismatchLabelKeys'],
  VolumeProjection: ['clusterTrustBundle'],
};

/** The types that have a JSON decoder of their own. */
const SCALARS = {
  Quantity: 'quantity',
  IntOrString: 'intOrText',
  Time: 'time',
  MicroTime: 'time',
  RawExtension: 'any',
  FieldsV1: 'any',
  JSON: 'any',
  JSONSchemaPropsOrArray: '~apiextensions.JSONSchemaProps',
  JSONSchemaPropsOrBool: '~apiextensions.JSONSchemaProps',
  JSONSchemaPropsOrStringArray: 'any',
};

// The servers are started by the code of the end-to-end tests, which is TypeScript.
const require = createRequire(import.meta.url);
require.extensions['.ts'] = (module, filename) => {
  const options = { filename, swcrc: false, jsc: { target: 'es2022' }, module: { type: 'commonjs' } };
  module._compile(transformSync(readFileSync(filename, 'utf8'), options).code, filename);
};
const { prepareCluster } = require('../test/e2e/support/cluster.ts');
const { Sandbox } = require('../test/e2e/support/sandbox.ts');
const { installPackages, installTools } = require('../test/e2e/support/tools.ts');

async function documentsOf(release, minor) {
  const server = await installPackages(`kubernetes-1.${minor}`, [`kubernetes-server=${release}`]);
  const sandbox = await Sandbox.create();
  try {
    sandbox.addToPath(join(await installTools('main'), 'bin'));
    const { etcd, apiserver, api } = await prepareCluster(sandbox, join(server, 'bin'), [], EVERY_API);
    await etcd.up();
    await apiserver.up();
    const get = async (path) => JSON.parse(await api('GET', path));
    const { groups } = await get('/apis');
    const paths = groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => `apis/${groupVersion}`));
    const documents = [];
    for (const path of ['api/v1', ...paths]) documents.push(await get(`/openapi/v3/${path}`));
    return documents;
  } finally {
    await sandbox.dispose();
  }
}

/** io.k8s.api.apps.v1.Deployment becomes apps.Deployment. The groups core and meta, and the version v1, are implied. */
function shortName(reference) {
  const parts = reference.split('.').slice(-3);
  return parts.filter((part) => !['core', 'meta', 'v1'].includes(part)).join('.');
}

function typeOf(schema) {
  const reference = schema.$ref ?? schema.allOf?.[0].$ref;
  if (reference) return SCALARS[reference.split('.').at(-1)] ?? shortName(reference);
  if (schema.type === 'array') return `[${typeOf(schema.items)}]`;
  if (schema.type === 'object') return `{${typeOf(schema.additionalProperties)}}`;
  if (schema.type === 'integer') return schema.format;
  if (schema.enum) return `(${schema.enum.filter(Boolean).join('|').replaceAll(' ', '_')})`;
  return schema.format === 'byte' ? 'base64' : { string: 'text', boolean: 'flag', number: 'number' }[schema.type];
}

/** One type for two versions. An enum gets the values of both, though older documents may give it as plain text. */
function merged(older, newer) {
  const ENUM = /\((.*)\)/;
  if (older.replace(ENUM, 'text') !== newer.replace(ENUM, 'text')) return 'any';
  const values = [older, newer].flatMap((type) => ENUM.exec(type)?.[1].split('|') ?? []);
  return newer.replace(ENUM, `(${[...new Set(values)].sort().join('|')})`);
}

/** Notes that a minor version has the entry `name` in the row `row` of a table. */
function note(table, row, name, type, minor) {
  const first = minor === 29 && !NEW_IN_29[row]?.includes(name) ? 28 : minor;
  const entry = ((table[row] ??= {})[name] ??= { type, first });
  Object.assign(entry, { type: merged(entry.type, type), last: minor });
}

function addDocument({ paths, components }, minor, kinds, types) {
  const seen = new Set();
  const addType = (schema) => {
    const reference = (schema.$ref ?? schema.allOf?.[0].$ref)?.split('/').at(-1);
    const inner = schema.items ?? schema.additionalProperties;
    if (inner) return addType(inner);
    if (!reference || seen.has(reference) || reference.split('.').at(-1) in SCALARS) return;
    seen.add(reference);
    types[shortName(reference)] ??= {};
    for (const [name, field] of Object.entries(components.schemas[reference].properties ?? {})) {
      note(types, shortName(reference), name, typeOf(field), minor);
      addType(field);
    }
  };
  for (const [path, { post }] of Object.entries(paths)) {
    // A path with a name in it is a subresource.
    if (!post || path.includes('{name}')) continue;
    const { group, version, kind } = post['x-kubernetes-group-version-kind'];
    const { schema } = Object.values(post.requestBody.content)[0];
    note(kinds, group ? `${group}/${version}` : version, kind, typeOf(schema), minor);
    addType(schema);
  }
}

/** `spanOf` gives the versions that go without saying in a row. */
function formatTable(table, spanOf) {
  const sorted = (map) => Object.entries(map).sort(([a], [b]) => (a < b ? -1 : 1));
  const rows = sorted(table).map(([row, entries]) => {
    const lines = [];
    const span = spanOf(Object.values(entries));
    for (const [name, { type, first, last }] of sorted(entries)) {
      const range = `@${first > span.first ? first : ''}-${last < span.last ? last : ''}`;
      const word = `${name}:${type}${range === '@-' ? '' : range}`;
      if (lines.length > 0 && lines.at(-1).length + word.length < 114) lines.push(`${lines.pop()} ${word}`);
      else lines.push(word);
    }
    return `  '${row}': \`${lines.map((line) => `\n    ${line}`).join('')}\`,\n`;
  });
  return `Readonly<Record<string, string>> = {\n${rows.join('')}};`;
}

const [kinds, types] = [{}, {}];
for (const [index, release] of RELEASES.entries()) {
  console.log(`Asking Kubernetes ${release}.`);
  for (const document of await documentsOf(release, MINORS[index])) addDocument(document, MINORS[index], kinds, types);
}

function write(file, ...parts) {
  const header =
    '// Generated, do not edit. Run `npm run schemas` to regenerate. ../notation.ts describes the notation.';
  const path = new URL(`../lib/kubernetes/schemas/built-in/generated/${file}`, import.meta.url);
  writeFileSync(path, `${[header, ...parts].join('\n\n')}\n`);
}

const everyVersion = { first: 28, last: MINORS.at(-1) };
const lifeOfType = (fields) => ({
  first: Math.min(...fields.map(({ first }) => first)),
  last: Math.max(...fields.map(({ last }) => last)),
});
write(
  'kinds.ts',
  `export const FIRST_MINOR = ${everyVersion.first};\nexport const LAST_MINOR = ${everyVersion.last};`,
  `export const KINDS: ${formatTable(kinds, () => everyVersion)}`,
);
write('types.ts', `export const TYPES: ${formatTable(types, lifeOfType)}`);
