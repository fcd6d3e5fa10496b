import type { TerraformProvider } from 'cdktf';
import type { Problem } from '../../core/validation/findings';
import { pairs } from '../../values/collections';
import { getPath, listAt } from '../../values/json';
import { resolve } from '../hcl/tokens';
import type { Registry } from '../resources/logins';
import type { Resource } from '../resources/types';
import type { StackContents } from './contents';

export interface Providers {
  readonly helmProvider?: TerraformProvider;
  readonly kubernetesProvider?: TerraformProvider;
}

const CLASSES = { helm: 'HelmProvider', kubernetes: 'KubernetesProvider' };
type ProviderType = keyof typeof CLASSES;

export function providerTypeOf({ type }: Resource): ProviderType {
  return type === 'helm_release' ? 'helm' : 'kubernetes';
}

export function providerProblems(contents: StackContents, given: Providers, resources: readonly Resource[]): Problem[] {
  const problems = duplicateProviderProblems(contents.providers);
  const used: Partial<Record<ProviderType, TerraformProvider>> = {};
  for (const type of new Set(resources.map(providerTypeOf))) {
    const candidates = contents.providers.filter((provider) => provider.terraformResourceType === type);
    const provider = providerOf(type, contents, given);
    const problem = problemWith(provider, type, candidates);
    if (problem) problems.push(problem);
    else used[type] = provider;
  }

  const { helm, kubernetes } = used;
  if (helm && kubernetes && mayDiffer(helm, kubernetes, given)) {
    const missing = given.helmProvider ? 'kubernetesProvider' : 'helmProvider';
    problems.push({
      // The finding names a check, so that it can be skipped: different settings may still mean the same cluster.
      check: 'destination',
      message: `\`${missing}\` is left to the stack's default, which has other cluster settings than the provider that is given.`,
      fix: `Pass \`${missing}\` too, even if the default is meant. Releases and objects must go to one cluster.`,
    });
  }
  return problems;
}

/** The Kubernetes provider for the cluster that the target's releases go to, if the stack has one. */
export function readingProvider(contents: StackContents, given: Providers): TerraformProvider | undefined {
  const [helm, kubernetes] = (['helm', 'kubernetes'] as const).map((type) => providerOf(type, contents, given));
  return helm && kubernetes && mayDiffer(helm, kubernetes, given) ? undefined : kubernetes;
}

const ADDED = new WeakMap<TerraformProvider, Map<string, Registry>>();

/** Several targets may share the provider, and it may have registries of its own. */
export function addRegistries(registries: readonly Registry[], contents: StackContents, given: Providers): void {
  const provider = registries.length > 0 && providerOf('helm', contents, given);
  if (!provider) return;
  const added = ADDED.get(provider) ?? new Map<string, Registry>();
  for (const registry of registries) added.set(registry.url, registry);
  ADDED.set(provider, added);
  provider.addOverride('registries', [...listAt((provider as { registries?: unknown }).registries), ...added.values()]);
}

function providerOf(type: ProviderType, { providers }: StackContents, given: Providers): TerraformProvider | undefined {
  return given[`${type}Provider`] ?? providers.find((each) => each.terraformResourceType === type && !each.alias);
}

/** Whether one provider is given, and the other is a default that seems to be for another cluster. */
function mayDiffer(helm: TerraformProvider, kubernetes: TerraformProvider, given: Providers): boolean {
  const onlyOneGiven = !given.helmProvider !== !given.kubernetesProvider;
  return onlyOneGiven && helm.alias !== kubernetes.alias && clusterOf(helm) !== clusterOf(kubernetes);
}

function duplicateProviderProblems(providers: readonly TerraformProvider[]): Problem[] {
  return pairs(providers.filter((provider) => provider.terraformResourceType in CLASSES))
    .filter(([a, b]) => a.terraformResourceType === b.terraformResourceType && a.alias === b.alias)
    .map(([a, b]) => ({
      message: `Terraform cannot tell the providers ${a.node.path} and ${b.node.path} apart.`,
      fix: 'Remove one, or give each its own `alias`. A ClusterStack has its providers already.',
    }));
}

function problemWith(
  provider: TerraformProvider | undefined,
  type: ProviderType,
  candidates: readonly TerraformProvider[],
): Problem | undefined {
  const prop = `\`${type}Provider\``;
  if (!provider && candidates.length === 0) {
    return {
      message: `it needs a ${type} provider, and the stack has none.`,
      fix: `Add a ${CLASSES[type]} from @cdktf/provider-${type} to the stack, or use a ClusterStack, which has one.`,
    };
  }
  if (!provider) {
    return {
      message: `every ${type} provider of the stack has an alias, so Terraform would use one without settings.`,
      fix: `Pass one of them as ${prop}.`,
    };
  }
  if (!candidates.includes(provider))
    return { message: `${prop} is not a ${type} provider of this stack.`, fix: 'Pass one that is.' };

  const { providerVersion, providerVersionConstraint } = provider.terraformGeneratorMetadata ?? {};
  const version = providerVersion ?? providerVersionConstraint ?? '';
  if (type !== 'helm' || !/^(~> *)?[0-2]\./.test(version)) return undefined;
  return {
    message: `the stack has Helm provider ${version}, and keelson writes resources for Helm provider 3.`,
    fix: 'Use @cdktf/provider-helm 12 or later.',
  };
}

/** The settings that choose a provider's cluster, as text to compare. */
function clusterOf(provider: TerraformProvider): string {
  const type = provider.terraformResourceType;
  const [settings] = getPath(resolve(provider.toTerraform(), provider.cdktfStack), 'provider', type) as unknown[];
  const cluster = type === 'helm' ? getPath(settings, 'kubernetes') : settings;
  return JSON.stringify(['host', 'config_path', 'config_paths', 'config_context'].map((key) => getPath(cluster, key)));
}
