import { conditional, Fn, TerraformOutput, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { reporter } from '../lib/core/model/construct-state';
import type { Problem } from '../lib/core/validation/findings';
import { anyMap, anyText, either, flag, listOf, matching, object, oneOf } from '../lib/core/validation/shapes';
import { read, screened, type Fields } from '../lib/core/validation/shapes';
import { TRAEFIK_VERSION } from '../lib/platform/traefik/versions';
import type { ConsulProps } from '../lib/terraform/stack/backend';
import { ClusterStack, STACK_FIELDS, type ClusterStackProps } from '../lib/terraform/stack/cluster-stack';
import { declareVariable } from '../lib/terraform/stack/variables';
import { getKey } from '../lib/values/json';
import { addPlatform, DEFAULT_LONGHORN_HOST, type Platform, type PlatformOptions } from './platform';

export interface TalosPlatformStackProps
  extends PlatformOptions, Omit<ClusterStackProps, 'kubeconfigPath' | 'chartMirror' | 'consul'> {
  /** Overrides for the backend. Its path is `terraform/states/talos_platform` unless given. */
  readonly consul?: ConsulProps;
}

const STATE_PATH = 'terraform/states/talos_platform';

/** The stack's variables, by the names that a user would try as props, in lower case and without "_". */
const VARIABLES = {
  kubeconfigpath: 'kubeconfig_path',
  chartmirror: 'chart_mirror',
  traefiklbip: 'traefik_lb_ip',
  traefikchartversion: 'traefik_chart_version',
  longhornhost: 'longhorn_host',
  longhornbasicauth: 'longhorn_basic_auth',
};

const { kubeconfigPath, chartMirror, ...INHERITED } = STACK_FIELDS;
const checkedByService = matching('anything', () => true);
const switchOrProps = either((value) => typeof value === 'boolean', flag, anyMap);
const OPTIONS: Fields<PlatformOptions> = {
  existing: listOf(oneOf('metallb', 'longhorn')),
  addresses: listOf(anyText, 1),
  allowDeletion: flag,
  tls: checkedByService,
  talosVersion: checkedByService,
  diskSelector: checkedByService,
  cilium: switchOrProps,
  issuer: either((value) => typeof value === 'string', oneOf('private-ca'), anyMap),
  externalSecrets: switchOrProps,
  gateway: switchOrProps,
  peers: anyMap,
  backup: anyMap,
};
const KNOWN = object<TalosPlatformStackProps>({ ...OPTIONS, ...INHERITED });

const PROPS = screened(KNOWN, (name, value, _, report) => {
  const variable = getKey(VARIABLES, name.toLowerCase().replaceAll('_', ''));
  if (variable && value !== undefined)
    report({ message: `\`${name}\` would be ignored.`, fix: `Set the Terraform variable ${variable}.` });
  return variable !== undefined;
});

/** MetalLB, Traefik and Longhorn on a Talos cluster, set through Terraform variables. Props add further services. */
export class TalosPlatformStack extends ClusterStack implements Platform {
  readonly metallb: Platform['metallb'];
  readonly traefik: Platform['traefik'];
  readonly longhorn: Platform['longhorn'];
  readonly issuer: Platform['issuer'];

  constructor(scope: Construct, id: string, props: TalosPlatformStackProps = {}) {
    // There is no stack to report to before `super`.
    const problems: Problem[] = [];
    const options = read(PROPS, props, '', (problem) => problems.push(problem));
    const { existing, allowDeletion, consul } = options;
    const cluster = Object.fromEntries(Object.entries(options).filter(([name]) => !(name in OPTIONS)));
    super(scope, id, (stack) => ({
      allowNamespaceDeletion: allowDeletion,
      ...cluster,
      consul: { path: STATE_PATH, ...consul },
      kubeconfigPath: declareVariable(stack, 'kubeconfig_path', {
        description: "The cluster's kubeconfig. A relative path starts at the project folder.",
        default: './talos_kubeconfig',
      }).stringValue,
      chartMirror: declareVariable(stack, 'chart_mirror', {
        description: "One Helm repository for every chart. Empty for each chart's own.",
        default: '',
      }).stringValue,
    }));
    problems.forEach(reporter(this));

    const traefikAddress = declareVariable(this, 'traefik_lb_ip', {
      description: "Traefik's address: a free one on the nodes' network.",
    }).stringValue;
    const traefikVersion = declareVariable(this, 'traefik_chart_version', {
      description: "The version of Traefik's chart, from 34 to 41.",
      // If another part exists already, Traefik may exist too, and a default version would upgrade it by surprise.
      default: existing?.length ? undefined : TRAEFIK_VERSION,
    }).stringValue;
    const longhornHost = declareVariable(this, 'longhorn_host', {
      description: "The host name of Longhorn's dashboard.",
      default: DEFAULT_LONGHORN_HOST,
    }).stringValue;
    const addressBits = Token.asString(conditional(Fn.strcontains(traefikAddress, ':'), 128, 32));

    const platform = addPlatform(this.target, { traefikAddress, addressBits, traefikVersion, longhornHost }, options);
    this.metallb = platform.metallb;
    this.traefik = platform.traefik;
    this.longhorn = platform.longhorn;
    this.issuer = platform.issuer;

    new TerraformOutput(this, 'traefik_lb_ip', { value: traefikAddress });
  }
}
