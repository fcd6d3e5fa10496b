// Reduces the CRDs that keelson has bindings for to what validation needs. scripts/imports.mjs writes the result.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { CRDS } from './upstream.mjs';

/** A controller writes the status, and an exported object may have that of any version. */
const ANY_STATUS = { 'x-kubernetes-preserve-unknown-fields': true };

function reduce({ scope, versions }) {
  return {
    scope,
    versions: versions.map(({ name, served, subresources, schema: { openAPIV3Schema: root } }) => {
      const properties = { ...root.properties, ...(root.properties.status && { status: ANY_STATUS }) };
      return { name, served, subresources, schema: { openAPIV3Schema: { ...root, properties } } };
    }),
  };
}

/** Such as "metallb v0.16.1" or "traefik-helm-chart v41.3.0". */
function releaseOf({ repo, ref }) {
  return `${repo.split('/')[1]} ${ref.replace(/^([\da-f]{7})[\da-f]{33}$/, '$1')}`;
}

/** The source of a TypeScript module. Each CRD is JSON text, so that loading the module parses none of them. */
export async function crdTable(upstream) {
  const [groups, wholeGroups] = [{}, {}];
  for (const [name, source] of Object.entries(CRDS)) {
    const text = await readFile(join(upstream, 'crds', `${name}.yaml`), 'utf8');
    for (const document of parseAllDocuments(text, { version: '1.1' })) {
      const { spec } = document.toJS();
      const json = JSON.stringify(reduce(spec)).replace(/[\\']/g, '\\$&');
      (groups[spec.group] ??= []).push(`    ${spec.names.kind}: ['${releaseOf(source)}', '${json}'],\n`);
      if (source.wholeGroup) wholeGroups[spec.group] = releaseOf(source);
    }
  }
  return `
/** The API groups of which every kind is below, each with the release that it comes from. */
export const WHOLE_GROUPS: Record<string, string> = ${JSON.stringify(wholeGroups)};

/** By API group and kind: the release that a CRD comes from, and its \`spec\` as JSON. */
export const BOUND_CRDS: Record<string, Record<string, readonly [release: string, spec: string]>> = {
${Object.entries(groups)
  .map(([group, kinds]) => `  '${group}': {\n${kinds.join('')}  },\n`)
  .join('')}};
`;
}
