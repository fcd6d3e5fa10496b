import type { Construct } from 'constructs';
import type { TraefikValues as GeneratedValues } from '../../../imports/traefik-values';
import { addRule, CHART_FIELDS, ChartComponent, chartValues, dependsOn, object, onSynthesis } from '../../extend';
import type { ChartDefinition, ChartProps, CheckedProps, OpenValues, RuleContext, Values } from '../../extend';
import { DEFAULT_INGRESS_CLASS, type KubeObject } from '../../kubernetes/kinds';
import { compact } from '../../values/collections';
import { getPath, isMap, type TreeMap } from '../../values/json';
import { deployAfterGatewayApi } from '../gateway-api/gateway-api';
import { checkAddresses } from '../metallb/address-rules';
import { reservation, type Reservation } from '../metallb/reservation';
import { annotationProblems, type Service } from '../metallb/service-rules';
import { ExistingTraefik, type ExistingTraefikProps } from './existing-traefik';
import {
  addSharedGateway,
  GATEWAY,
  GATEWAY_VALUES,
  gatewayProblems,
  sharedGatewayOf,
  type GatewayProps,
} from './gateway';
import { checkTraefikObjects } from './object-rules';
import type { RouteProps } from './route';
import { Routes, type KnownValues } from './routes';
import { podLabels, settingsOf, type TraefikSettings } from './settings';
import {
  acmeProblems,
  extraObjectProblems,
  lostAddressProblems,
  spreadProblems,
  trafficPolicyProblem,
  whyNoLoadBalancer,
} from './value-rules';
import { majorOf, TRAEFIK_VERSION, versionProblems, versionRequirements } from './versions';

export type TraefikValues = OpenValues<GeneratedValues>;

export interface TraefikProps extends ChartProps<TraefikValues> {
  /**
   * The Service's address, from `metallb.reserve`. Traefik is then deployed after that MetalLB and its pools.
   * @default whichever the load balancer assigns
   */
  readonly address?: Reservation;
  /**
   * Serves Gateway API beside Ingresses, with a Gateway that takes routes from every namespace.
   * @default false
   */
  readonly gateway?: boolean | GatewayProps;
}

const CHART: ChartDefinition<TraefikProps> = {
  chart: 'traefik',
  repoUrl: 'https://traefik.github.io/charts',
  version: TRAEFIK_VERSION,
  namespace: 'traefik',
  props: object<TraefikProps>({ ...CHART_FIELDS, address: reservation, gateway: GATEWAY }),
  configure: (props) => ({
    namespaceLabels: {},
    apiGroups: ['traefik.io', 'hub.traefik.io'],
    values: defaultValues(props),
  }),
};

function defaultValues({ name, releaseName, namespace, version, address }: CheckedProps<TraefikProps>): Values {
  // Chart 40 moved the Service's type into `spec`. For an unknown version neither key is set: the default is the same.
  const major = majorOf(version);
  const type = major === undefined ? {} : { type: 'LoadBalancer' };
  const [inService, inSpec] = (major ?? 0) < 40 ? [type, {}] : [{}, type];
  return {
    deployment: { replicas: 2 },
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: 'kubernetes.io/hostname',
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: podLabels({}, releaseName, namespace) },
      },
    ],
    service: { ...inService, annotations: address?.annotations, spec: { ...inSpec, externalTrafficPolicy: 'Local' } },
    ingressClass: { enabled: true, isDefaultClass: true, name },
    providers: { kubernetesIngress: { enabled: true }, kubernetesCRD: { enabled: true } },
  };
}

/** Traefik as the cluster's default ingress controller. */
export class Traefik extends ChartComponent<TraefikValues, TraefikProps> {
  /** Refers to a Traefik that someone else installed, to serve this target's routes. Nothing is deployed for it. */
  static existing(scope: Construct, id: string, props?: ExistingTraefikProps): ExistingTraefik {
    const traefik = new ExistingTraefik(scope, id, props);
    addRule(traefik, Traefik.checkObjects);
    return traefik;
  }

  private readonly routes = new Routes(
    this,
    () => this.knownValues(),
    (values) => this.settings(values),
    sharedGatewayOf(this.checkedProps.gateway, this.namespace),
  );

  constructor(scope: Construct, id: string, props?: TraefikProps) {
    super(scope, id, props, CHART);
    if (this.checkedProps.address) dependsOn(this, this.checkedProps.address.source);
    const { gateway } = this.checkedProps;
    if (gateway) {
      this.addLayer('gateway', { priority: 0, values: GATEWAY_VALUES });
      for (const each of addSharedGateway(this, this.namespace, gateway === true ? {} : gateway, () => this.settings()))
        dependsOn(each, this.addon);
    }
    onSynthesis(this, (context) => {
      context.addChartObjects(this.addon, this.chartObjects());
      const { merged } = chartValues(this.addon);
      if (getPath(merged, 'providers', 'kubernetesGateway', 'enabled')) deployAfterGatewayApi(context, this.addon);
    });
    addRule(this, (context) => this.checkValues(context));
    addRule(this, (context) => this.routes.check(context));
    addRule(this, Traefik.checkObjects);
    addRule(this, checkAddresses);
  }

  /** Serves a Service at a host. `id` names the route's objects. Returns the route, for others to depend on. */
  expose(id: string, props: RouteProps): Construct {
    const route = this.routes.add(id, props);
    dependsOn(route, this.addon);
    return route;
  }

  /** @internal */
  _loadBalancer(): Service | undefined {
    const { merged } = chartValues(this.addon);
    return whyNoLoadBalancer(merged) ? undefined : this.service(merged);
  }

  /** The IngressClass, which Ingresses wait for, and the Service, which waits for an address. */
  private chartObjects(): KubeObject[] {
    const { merged } = chartValues(this.addon);
    const service = whyNoLoadBalancer(merged) ? undefined : this.service(merged);
    const isDefault = String(getPath(merged, 'ingressClass', 'isDefaultClass'));
    return compact<KubeObject>([
      getPath(merged, 'ingressClass', 'enabled') === true && {
        apiVersion: 'networking.k8s.io/v1',
        kind: 'IngressClass',
        metadata: { name: this.settings(merged).ingressClass, annotations: { [DEFAULT_INGRESS_CLASS]: isDefault } },
      },
      service && {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: {
          name: this.addon.releaseName,
          namespace: this.namespace,
          annotations: service.annotations as TreeMap,
        },
        spec: { ...(service.spec as TreeMap), type: 'LoadBalancer' },
      },
    ]);
  }

  private settings(values = chartValues(this.addon).merged): TraefikSettings {
    return settingsOf(values, this.addon.releaseName);
  }

  private service({ service }: TreeMap): Service {
    const spec = getPath(service, 'spec');
    // Before chart 40, the class may be beside `spec`.
    const loadBalancerClass = (majorOf(this.version) ?? 0) < 40 ? getPath(service, 'loadBalancerClass') : undefined;
    return {
      construct: this,
      namespace: this.namespace,
      annotations: getPath(service, 'annotations'),
      tcpAnnotations: getPath(service, 'annotationsTCP'),
      spec: isMap(spec) ? { loadBalancerClass, ...spec } : { loadBalancerClass },
    };
  }

  private checkValues(context: RuleContext): void {
    const { report, require } = context;
    const { version, namespace, addon } = this;
    const { layers, possible } = chartValues(addon);
    require(this, versionRequirements(version, layers));
    report(this, versionProblems(version, layers));
    for (const values of possible) {
      report(this, [
        ...annotationProblems(this.service(values), []),
        ...lostAddressProblems(values, this.checkedProps.address),
        ...extraObjectProblems(values),
        ...acmeProblems(values),
        ...[trafficPolicyProblem(values)].flat(),
        ...gatewayProblems(context, values, sharedGatewayOf(this.checkedProps.gateway, namespace), version),
        ...spreadProblems(values, podLabels(values, addon.releaseName, namespace)),
      ]);
    }
  }

  private static checkObjects(context: RuleContext): void {
    const controllers = context.components.flatMap((construct) => {
      if (construct instanceof ExistingTraefik) return construct._controller();
      if (!(construct instanceof Traefik)) return [];
      const values = chartValues(construct.addon).merged;
      return { construct, values, ...construct.settings(values) };
    });
    checkTraefikObjects(context, controllers);
  }

  private knownValues(): KnownValues {
    const { layers, merged, possible } = chartValues(this.addon);
    // A template or someone else's values may define a resolver too.
    return { merged, possible, hasAllResolvers: layers.every(({ values }) => values) };
  }
}
