import type { Construct } from 'constructs';
import { addRule, CHART_VERSION, Component, isComplete, Manifests, object, oneOf, withoutFallback } from '../../extend';
import { ExistingComponent, readProps, REPO_URL, text, type SynthesisContext, type TargetView } from '../../extend';
import { singleInstall } from '../single-install';

export interface GatewayApiProps {
  /**
   * A tag of its repository.
   * @default 'v1.6.1'
   */
  readonly version?: string;
  /** @default 'standard' */
  readonly channel?: 'standard' | 'experimental';
  /** @default its own Git repository */
  readonly repoUrl?: string;
}

export const GATEWAY_GROUP = 'gateway.networking.k8s.io';

const PROPS = object<GatewayApiProps>({
  version: text(CHART_VERSION),
  channel: oneOf('standard', 'experimental'),
  repoUrl: withoutFallback(text(REPO_URL)),
});

const ONE_INSTALL = singleInstall('Gateway API', 'Keep one.', (other) => other instanceof GatewayApi);

/** The CRDs of Gateway API, from its Git repository. Under Terraform they come from `keelson lock`. */
export class GatewayApi extends Component {
  /** Refers to CRDs that someone else installed. Nothing is deployed. */
  static existing(scope: Construct, id: string): Construct {
    return new ExistingGatewayApi(scope, id);
  }

  readonly version: string;
  readonly channel: 'standard' | 'experimental';

  constructor(scope: Construct, id: string, props: GatewayApiProps = {}) {
    super(scope, id);
    const { version = 'v1.6.1', channel = 'standard', ...given } = readProps(this, PROPS, props);
    const { repoUrl = 'https://github.com/kubernetes-sigs/gateway-api.git' } = given;
    this.version = version;
    this.channel = channel;
    addRule(this, ONE_INSTALL);
    const path = channel === 'standard' ? 'config/crd' : 'config/crd/experimental';
    if (isComplete(this)) new Manifests(this, id, { repoUrl, version, path });
  }
}

class ExistingGatewayApi extends ExistingComponent {}

export function gatewayApiOf({ components }: TargetView): GatewayApi | undefined {
  return components.find((each) => each instanceof GatewayApi);
}

/** Whether the model installs the CRDs, or says that they exist. */
export function hasGatewayApi(view: TargetView): boolean {
  return view.components.some((each) => each instanceof GatewayApi || each instanceof ExistingGatewayApi);
}

/** A controller that is told to serve Gateway API does not start without its CRDs. */
export function deployAfterGatewayApi(context: SynthesisContext, addon: Construct): void {
  context.deployAfter([addon], gatewayApiOf(context)?.node.findAll() ?? []);
}
