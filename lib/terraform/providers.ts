import { TerraformProvider, type TerraformStack } from 'cdktf';
import type { Problem } from '../core/findings';
import type { Providers } from './emit';
import type { NamedResource } from './lower';

/** What is wrong with the providers of a team's own stack. CDKTF itself reports one that is missing. */
export function providerProblems(
  stack: TerraformStack,
  given: Providers,
  resources: readonly NamedResource[],
): Problem[] {
  const all = stack.node.findAll().filter(TerraformProvider.isTerraformProvider);
  return (['helm', 'kubernetes'] as const).flatMap((type): Problem | [] => {
    const prop = `${type}Provider` as const;
    if (!resources.some((resource) => resource.type.startsWith(type))) return [];
    const candidates = all.filter((provider) => provider.terraformResourceType === type);
    const provider = given[prop] ?? candidates.find(({ alias }) => !alias);
    if (!provider) {
      const message = `every ${type} provider of the stack has an alias, so Terraform would use one without settings.`;
      return candidates.length > 0 ? { message, fix: `Pass one of them as \`${prop}\`.` } : [];
    }
    if (!candidates.includes(provider)) {
      return { message: `\`${prop}\` is not a ${type} provider of this stack.`, fix: 'Pass one that is.' };
    }
    const { providerVersion, providerVersionConstraint } = provider.terraformGeneratorMetadata ?? {};
    const version = providerVersion ?? providerVersionConstraint ?? '';
    if (type !== 'helm' || !/^(~> *)?[0-2]\./.test(version)) return [];
    return {
      message: `the stack has Helm provider ${version}, and keelson writes resources for Helm provider 3.`,
      fix: 'Use @cdktf/provider-helm 12 or later.',
    };
  });
}
