// Helm installs a chart's `crds/` and never upgrades them, so the cluster drops each field that a later version adds.
// So each addon waits for an extra release that upgrades its CRDs.
import { skipsCrds } from '../../core/model/installer-settings';
import type { Release } from '../../core/model/release';
import { shortHash } from '../../kubernetes/names';
import { listAt } from '../../values/json';
import { blockName } from '../hcl/blocks';
import { inlineYaml, interpolate, quote } from '../hcl/syntax';
import { referencesIn } from '../hcl/templates';
import { CARRIER_CHART, CARRIER_VERSION } from './carrier';
import type { ClusterReader } from './cluster-reader';
import { settingBlocks } from './secret-values';
import type { NamedResource } from './types';

/** The arguments from `overrides` that pulling or rendering the chart may need. */
const ALSO_RENDERED_WITH = /^(repository_\w+|pass_credentials|devel|dependency_update|set|set_list|set_sensitive)$/;

export interface Installation {
  readonly release: Release;
  readonly resource: NamedResource;
  readonly provider: { readonly provider?: string };
}

export function upgradeCrds(installations: readonly Installation[], reader: ClusterReader): void {
  const wanted = installations.filter(({ release }) => release.upgradeCrds !== false && !skipsCrds(release));
  if (wanted.length === 0) return;
  // Listing APIs needs an extra permission, so a plain addon does not do it until it is upgraded.
  const needsApisAtOnce = wanted.some(({ release }) => release.apiGroups.length > 0 || release.upgradeCrds);
  const identity = needsApisAtOnce ? '' : 'once an addon is upgraded';
  const due = reader.name('crds_due', identity);
  const services = reader.read('kubernetes_resources', 'apis', identity, {
    count: needsApisAtOnce ? 1 : interpolate(`anytrue(values(local.${due})) ? 1 : 0`),
    api_version: 'apiregistration.k8s.io/v1',
    kind: 'APIService',
  });
  const specs = `flatten(${services}[*].objects)[*].spec`;
  const apis = reader.blocks.local(
    reader.name('apis', services),
    interpolate(`[for api in ${specs} : api.group == null ? api.version : "\${api.group}/\${api.version}"]`),
  );
  const version = `${reader.read('kubernetes_server_version', 'version', '')}.git_version`;

  for (const installation of wanted) {
    const name = blockName('crds', installation.resource.identity);
    reader.blocks.add(['locals', due, name], isDue(installation, apis, reader));
    addRelease(installation, name, { due: `local.${due}.${name}`, apis, version }, reader);
  }
}

/**
 * Whether the CRD release is needed yet. It renders the chart, which may fail if an API is installed by the same apply.
 * So it starts only after the addon's first version, or if the chart's API groups already existed.
 */
function isDue({ release, resource }: Installation, apis: string, reader: ClusterReader): unknown {
  const current = resource.version as string;
  if (release.upgradeCrds || !isKnownDuringPlan([current])) return true;
  const groups = release.apiGroups.map(quote).join(', ');
  const served = `anytrue([for api in ${apis} : contains([${groups}], split("/", api)[0])])`;
  const first = reader.blocks.resource('terraform_data', blockName('first_version', resource.identity), {
    input: interpolate(groups && reader.readsDuringPlan ? `${served} ? "unknown" : (${current})` : current),
    lifecycle: { ignore_changes: ['input'] },
  });
  // `!=` would be unknown during `terraform import` if the record is not in state, and an unknown `count` is an error.
  // Looking up an unknown key does not fail, so that case counts as the first version.
  return interpolate(`!can(length([{ (${current}) = true }[${first}.input]]))`);
}

/** The rendering is kept in state, so it gets no secret. */
function standIns({ secretSettings = [] }: NamedResource): unknown[] {
  return settingBlocks(secretSettings, 'stand-in-for-a-secret');
}

function isKnownDuringPlan(expressions: readonly string[]): boolean {
  return expressions.flatMap(referencesIn).every((reference) => reference.startsWith('var.'));
}

/** Adds the release that upgrades one addon's CRDs. Each of `inputs` is a Terraform expression. */
function addRelease(
  { release, resource, provider }: Installation,
  name: string,
  inputs: Record<'due' | 'apis' | 'version', string>,
  reader: ClusterReader,
): void {
  const { name: releaseName, namespace, repository, chart, version, values, create_namespace } = resource.attributes;
  const rendering = reader.blocks.data('helm_template', name, {
    ...provider,
    count: interpolate(`${inputs.due} ? 1 : 0`),
    ...{ name: releaseName, namespace, repository, chart, version, values },
    ...Object.fromEntries(Object.entries(resource.attributes).filter(([key]) => ALSO_RENDERED_WITH.test(key))),
    ...(resource.secretSettings && { set: [...listAt(resource.attributes, 'set'), ...standIns(resource)] }),
    kube_version: interpolate(inputs.version),
    api_versions: interpolate(inputs.apis),
  });
  const crds = `flatten(${rendering}[*].crds)`;
  const isCountable = reader.readsDuringPlan && isKnownDuringPlan(resource.tokens);
  const address = reader.blocks.resource('helm_release', name, {
    ...provider,
    count: interpolate(`${inputs.due} ? ${isCountable ? `min(1, length(${crds}))` : 1} : 0`),
    name: `crds-${release.releaseName.slice(0, 38).replace(/-$/, '')}-${shortHash(release.releaseName)}`,
    ...{ namespace, create_namespace, chart: CARRIER_CHART, version: CARRIER_VERSION },
    ...{ take_ownership: true, replace: true, max_history: 2 },
    // `sensitive` and the write-only revision both keep hundreds of kilobytes of values out of the plan's output.
    values: [interpolate(`sensitive(${inlineYaml(`{ crds = ${crds} }`)})`)],
    set_wo_revision: 1,
    ...(resource.dependsOn.size > 0 && { depends_on: [...resource.dependsOn].sort() }),
  });
  resource.dependsOn.add(address);
}
