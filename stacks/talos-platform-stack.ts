import { conditional, Fn, TerraformOutput, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { reporter } from '../lib/core/notes';
import { anyMap, anyText, flag, listOf, matching, object, oneOf, read } from '../lib/core/shapes';
import { TRAEFIK_VERSION } from '../lib/platform/traefik';
import { ClusterStack, type ClusterStackProps, type ConsulProps } from '../lib/terraform';
import { requiredVariable } from '../lib/terraform/variables';
import { isMap } from '../lib/values/json';
import { addPlatform, DEFAULT_LONGHORN_HOST, type Platform, type PlatformOptions } from './platform';

export interface TalosPlatformStackProps
  extends PlatformOptions, Omit<ClusterStackProps, 'kubeconfigPath' | 'chartMirror' | 'consul'> {
  /** Overrides for the backend. Its path is `terraform/states/talos_platform` unless given. */
  readonly consul?: ConsulProps;
}

const STATE_PATH = 'terraform/states/talos_platform';
const VARIABLES = { kubeconfigPath: 'kubeconfig_path', chartMirror: 'chart_mirror' };

const checkedLater = matching('anything', () => true);
const OPTIONS = object<PlatformOptions>({
  existing: listOf(oneOf('metallb', 'longhorn')),
  addresses: listOf(anyText, 1),
  allowDeletion: flag,
  tls: checkedLater,
  talosVersion: checkedLater,
  diskSelector: checkedLater,
});

/** MetalLB, Traefik and Longhorn on a Talos cluster, set through Terraform variables. */
export class TalosPlatformStack extends ClusterStack implements Platform {
  readonly metallb: Platform['metallb'];
  readonly traefik: Platform['traefik'];
  readonly longhorn: Platform['longhorn'];

  constructor(scope: Construct, id: string, props?: TalosPlatformStackProps) {
    const {
      existing,
      addresses,
      allowDeletion,
      tls,
      talosVersion,
      diskSelector,
      consul = {},
      ...cluster
    } = props ?? {};
    super(scope, id, (stack) => ({
      allowNamespaceDeletion: allowDeletion === true,
      ...cluster,
      consul: isMap(consul) ? { ...consul, path: (consul as ConsulProps).path ?? STATE_PATH } : consul,
      kubeconfigPath: requiredVariable(stack, 'kubeconfig_path', {
        description: "The cluster's kubeconfig. A relative path starts at the project folder.",
        default: './talos_kubeconfig',
      }),
      chartMirror: requiredVariable(stack, 'chart_mirror', {
        description: "One Helm repository for every chart. Empty for each chart's own.",
        default: '',
      }),
    }));
    if (props !== undefined) read(anyMap, props, 'props', reporter(this));
    for (const [prop, variable] of Object.entries(VARIABLES).filter(([name]) => name in cluster)) {
      reporter(this)({ message: `\`${prop}\` would be ignored.`, fix: `Set the Terraform variable ${variable}.` });
    }
    const given = { existing, addresses, allowDeletion, tls, talosVersion, diskSelector };
    const options = read<PlatformOptions>(OPTIONS, given, '', reporter(this));

    const traefikAddress = requiredVariable(this, 'traefik_lb_ip', {
      description: "Traefik's address: a free one on the nodes' network.",
    });
    const traefikVersion = requiredVariable(this, 'traefik_chart_version', {
      description: "The version of Traefik's chart, from 34 to 41.",
      // Where something exists already, so may Traefik, and a default would upgrade it unasked.
      default: options.existing?.length ? undefined : TRAEFIK_VERSION,
    });
    const longhornHost = requiredVariable(this, 'longhorn_host', {
      description: "The host name of Longhorn's dashboard.",
      default: DEFAULT_LONGHORN_HOST,
    });
    const addressBits = Token.asString(conditional(Fn.strcontains(traefikAddress, ':'), 128, 32));

    const platform = addPlatform(this.target, { traefikAddress, addressBits, traefikVersion, longhornHost }, options);
    this.metallb = platform.metallb;
    this.traefik = platform.traefik;
    this.longhorn = platform.longhorn;

    new TerraformOutput(this, 'traefik_lb_ip', { value: traefikAddress });
  }
}
