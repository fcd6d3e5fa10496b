// The data sources that read the cluster during a plan.
import type { TerraformProvider } from 'cdktf';
import type { Plan } from '../../core/fleet/plan';
import { blockName, type Blocks } from '../hcl/blocks';
import { addressIn, referencesIn } from '../hcl/templates';
import { fromTemplates, resolve } from '../hcl/tokens';
import { addressOf, isTeamResource, type StackContents } from '../stack/contents';
import { readingProvider, type Providers } from '../stack/providers';

export interface ReadProps {
  /**
   * Whether a plan reads the cluster, to find drift, to adopt a namespace that exists and to upgrade CRDs. That needs
   * the right to list CRDs, APIServices and namespaces. `true` also says that the cluster exists before the plan.
   * @default it does, but only after any resource of the stack that may be what creates the cluster
   */
  readonly readCluster?: boolean;
}

export class ClusterReader {
  /** Undefined if the target does not read its cluster, or has no Kubernetes provider for it. */
  static of(
    plan: Plan,
    contents: StackContents,
    settings: Providers & ReadProps,
    blocks: Blocks,
  ): ClusterReader | undefined {
    const provider = settings.readCluster === false ? undefined : readingProvider(contents, settings);
    if (!provider) return undefined;
    const prerequisites = settings.readCluster ? [] : [...inputsOf(provider), ...awaitedResources(plan, contents)];
    return new ClusterReader(blocks, provider.alias, [...new Set(prerequisites)].sort());
  }

  private constructor(
    readonly blocks: Blocks,
    private readonly alias: string | undefined,
    private readonly prerequisites: readonly string[],
  ) {}

  /** Whether the data is certain to be known during the plan, which `count` and `import` require. */
  get readsDuringPlan(): boolean {
    return this.prerequisites.length === 0;
  }

  name(purpose: string, identity = ''): string {
    return blockName(purpose, [identity, this.alias ?? '', ...this.prerequisites].join('\n'));
  }

  /** Adds a data source of the Kubernetes provider, and returns its address. */
  read(type: string, purpose: string, identity: string, body: object = {}): string {
    return this.blocks.data(type, this.name(purpose, identity), {
      ...body,
      ...(this.alias && { provider: `kubernetes.${this.alias}` }),
      ...(!this.readsDuringPlan && { depends_on: this.prerequisites }),
    });
  }
}

/** The addresses that the provider's settings depend on, except those that are always known during a plan. */
function inputsOf(provider: TerraformProvider): string[] {
  return referencesIn(fromTemplates(resolve(provider.toTerraform(), provider.cdktfStack)))
    .filter((reference) => !/^(var|path|terraform|data\.terraform_remote_state)\./.test(reference))
    .map(addressIn);
}

/** The team's resources that the target's constructs wait for. One of them may write the kubeconfig. */
function awaitedResources({ outsideEdges }: Plan, { stack }: StackContents): string[] {
  // If a user's resource waits for one of the target's, making the data sources wait for it would create a cycle.
  if (outsideEdges.some(({ first }) => first === 'units')) return [];
  return outsideEdges
    .flatMap(({ outside }) => outside.node.findAll())
    .filter(isTeamResource)
    .filter((resource) => resource.cdktfStack === stack)
    .map(addressOf);
}
