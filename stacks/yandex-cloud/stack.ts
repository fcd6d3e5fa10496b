import { TerraformOutput, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { addRule, checkScope, readProps } from '../../lib/core/constructs/component';
import { isComplete, reporter } from '../../lib/core/model/construct-state';
import type { RuleContext } from '../../lib/core/model/rules';
import { matching, secret, text } from '../../lib/core/validation/shapes';
import { addBackend } from '../../lib/terraform/stack/backend';
import { ClusterStack, type ClusterStackCredentialProps } from '../../lib/terraform/stack/cluster-stack';
import { escapeTemplate } from '../../lib/terraform/hcl/syntax';
import { isDeferred } from '../../lib/core/tokens/deferred';
import { isMap } from '../../lib/values/json';
import { suggest } from '../../lib/values/suggest';
import { YandexCluster } from '../../lib/yandex/cluster/cluster';
import type { YandexClusterProps } from '../../lib/yandex/cluster/cluster-props';
import { addAccount } from './accounts';
import { Provider, Resource } from './elements';
import { addJumpHost } from './jump-host';
import { addManagement, type Management } from './management';
import { addNetwork, type Network } from './network';
import { CLOUD_NAME, PROPS, type CloudSettings, type YandexCloudStackProps } from './props';
import { cloudProblems, placementRequirements, portProblems, unlistedZone } from './rules';

/** The props that put a `YandexCluster` in one zone of a cloud. A worker pool takes its `subnet`. */
export type YandexPlacement = Pick<YandexClusterProps, 'folderId' | 'networkId' | 'subnet' | 'jumpHost'>;

/** `credentials` replaces the login through `yc`, for a machine that lacks that program. */
export type ManagementStackProps = Omit<ClusterStackCredentialProps, 'credentials'> & {
  readonly credentials?: Omit<ClusterStackCredentialProps['credentials'], 'host' | 'clusterCaCertificate'>;
};

// A token from the provider's data source would be kept in state.
const LOGIN = { exec: { command: 'yc', args: ['managed-kubernetes', 'create-token'] } };
// ClusterStack checks what is in it.
const AN_OBJECT = secret(matching('an object', isMap));

/** All that clusters need in a Yandex Cloud folder: a network, service accounts and a management cluster. */
export class YandexCloudStack extends TerraformStack {
  readonly networkId: string;
  /** For roles of your own. The stack's outputs say how to make a key for each. */
  readonly serviceAccountIds: { readonly provider: string; readonly cloudController: string };

  private readonly settings: CloudSettings;
  private readonly network: Network;
  private readonly management?: Management;
  private readonly jumpHost?: string;
  private readonly images = new Map<string, string>();

  constructor(scope: Construct, id: string, props: YandexCloudStackProps) {
    super(checkScope(scope, id, new.target.name), id);
    const checked = readProps(this, PROPS, props);
    const name = checked.name ?? readProps(this, text(CLOUD_NAME), id, 'id');
    const settings = (this.settings = { ...checked, name, existing: checked.existing ?? {} });
    cloudProblems(settings).forEach(reporter(this));
    addRule(this.node.root, (context) => this.checkClusters(context));
    addBackend(this, settings, reporter(this));
    new Provider(this, settings.folderId);

    this.network = addNetwork(this, settings);
    this.networkId = this.network.id;
    this.serviceAccountIds = {
      provider: addAccount(this, settings, 'provider').id,
      cloudController: addAccount(this, settings, 'cloudController').id,
    };
    if (settings.management !== false) this.management = addManagement(this, settings, this.network);
    this.jumpHost = settings.jumpHost
      ? addJumpHost(this, settings, settings.jumpHost, this.network)
      : settings.existing.jumpHost;
    for (const [image, url] of Object.entries(settings.images ?? {})) {
      const attributes = { name: `${name}-${image}`, source_url: isDeferred(url) ? url : escapeTemplate(url) };
      this.images.set(image, new Resource(this, 'compute_image', image, attributes).id);
    }
    this.addOutputs();
  }

  placement(zone: string): YandexPlacement {
    const { networkId, jumpHost, settings, network } = this;
    const checked = readProps(this, text(), zone, 'zone');
    unlistedZone('`placement`', checked, settings).forEach(reporter(this));
    const [first = ''] = settings.zones;
    const known = network.subnets.has(checked) ? checked : first;
    const subnet = { id: network.subnets.get(known)?.id ?? '', zone: known };
    return { folderId: settings.folderId, networkId, subnet, ...(jumpHost && { jumpHost }) };
  }

  /** The id of one of `images`. */
  imageId(name: string): string {
    const checked = readProps(this, text(), name, 'name');
    const id = this.images.get(checked);
    if (id !== undefined) return id;
    const fix = this.images.size > 0 ? suggest(checked, [...this.images.keys()]) : 'Add it there.';
    reporter(this)({ message: `\`images\` has no "${checked}".`, fix });
    return 'unknown';
  }

  /** A stack for what runs in the management cluster. It is deployed after this one, and destroyed before it. */
  managementStack(id: string, props: ManagementStackProps = {}): ClusterStack {
    const { host = 'https://unknown', caCertificate, version } = this.management ?? {};
    if (!this.management)
      reporter(this)({
        message: 'it has `management: false`, so there is no cluster for `managementStack`.',
        fix: 'Remove that, or create a ClusterStack for your own management cluster.',
      });
    const given = readProps(this, AN_OBJECT, props, 'managementStack') ?? {};
    const login = readProps(
      this,
      AN_OBJECT,
      given.credentials === undefined ? LOGIN : given.credentials,
      'credentials',
    );
    const stack = new ClusterStack(this.node.scope as Construct, id, {
      kubernetesVersion: version,
      allowNamespaceDeletion: this.settings.allowDeletion,
      ...given,
      credentials: { host, clusterCaCertificate: caCertificate, ...login },
    });
    stack.addDependency(this);
    return stack;
  }

  /** A key that Terraform made would be kept in its state, so a person makes them with these commands. */
  private addOutputs(): void {
    const keyCommand = (account: string, file: string): string =>
      `yc iam key create --service-account-id ${account} --output ${file}`;
    const outputs = {
      provider_key_command: keyCommand(this.serviceAccountIds.provider, 'provider-key.json'),
      cloud_controller_key_command: keyCommand(this.serviceAccountIds.cloudController, 'controller-key.json'),
      kubeconfig_command: this.management?.kubeconfigCommand,
      jump_host: this.jumpHost,
      // For an app that takes no tokens, such as one for Argo CD.
      placements: Object.fromEntries([...this.network.subnets.keys()].map((zone) => [zone, this.placement(zone)])),
    };
    for (const [name, value] of Object.entries(outputs)) if (value) new TerraformOutput(this, name, { value });
  }

  private checkClusters({ components, report, require }: RuleContext): void {
    if (!isComplete(this)) return;
    for (const cluster of components) {
      if (!(cluster instanceof YandexCluster) || cluster._settings.networkId !== this.networkId) continue;
      report(cluster, portProblems(cluster._settings, this.settings));
      require(cluster, placementRequirements(cluster._settings, this.network));
    }
  }
}
