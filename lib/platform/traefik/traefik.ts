import type { Construct } from 'constructs';
import type { TraefikValues as ChartValues } from '../../../imports/traefik-values';
import type { Values } from '../../core/constructs/addon';
import {
  CHART_FIELDS,
  ChartComponent,
  type ChartDefinition,
  type ChartProps,
  type OpenValues,
  type Settled,
} from '../../core/constructs/chart-component';
import type { Draft } from '../../core/model/draft';
import { dependsOn } from '../../core/constructs/component';
import { object } from '../../core/validation/shapes';
import { remember } from '../../values/collections';
import { getPath, isMap, type TreeMap } from '../../values/json';
import { chartServices } from '../metallb/address-rules';
import { reservation, type Reservation } from '../metallb/reservation';
import { Route, ROUTE_NAME, type RouteProps } from './route';
import { changedSettingProblems, missingClassProblems, resolverProblems, routingProblems } from './route-rules';
import { annotationProblems, type Service } from '../metallb/service-rules';
import { ingressControllers } from './object-rules';
import { extraObjectProblems, lostAddressProblems, spreadProblems, whyNoLoadBalancer } from './value-rules';
import { podLabels, settingsOf, type TraefikSettings } from './settings';
import { majorOf, TRAEFIK_VERSION, versionProblems, versionRequirements } from './versions';

export { TRAEFIK_VERSION };

export type TraefikValues = OpenValues<ChartValues>;

export interface TraefikProps extends ChartProps<TraefikValues> {
  /**
   * The Service's address, from `metallb.reserve`. Traefik is then deployed after that MetalLB and its pools.
   * @default whichever the load balancer assigns
   */
  readonly address?: Reservation;
}

const TRAEFIK = Symbol.for('keelson.Traefik');

const CHART: ChartDefinition<TraefikProps> = {
  chart: 'traefik',
  repoUrl: 'https://traefik.github.io/charts',
  version: TRAEFIK_VERSION,
  namespace: 'traefik',
  props: object<TraefikProps>({ ...CHART_FIELDS, address: reservation }),
  configure: (props) => ({
    namespaceLabels: {},
    apiGroups: ['traefik.io', 'hub.traefik.io'],
    values: defaultValues(props),
  }),
};

function defaultValues({ name, releaseName, namespace, version, address }: Settled<TraefikProps>): Values {
  // Each key is wrong for some versions. Where the version is not known, the chart's default is the same type.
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
  /** @internal */
  static _isTraefik(value: unknown): value is Traefik {
    return typeof value === 'object' && value !== null && TRAEFIK in value;
  }

  private readonly routes: Route[] = [];

  constructor(scope: Construct, id: string, props?: TraefikProps) {
    super(scope, id, props, CHART);
    Object.defineProperty(this, TRAEFIK, { value: true });
    if (this._props.address) dependsOn(this, this._props.address.source);
    this._atSynthesis((draft) => {
      this.checkValues(draft);
      draft.checks.add(() => this.checkRoutes(draft));
    });
  }

  /** Serves a Service at a host. `id` names the Ingress. Returns the route, for others to depend on. */
  expose(id: string, props: RouteProps): Construct {
    const name = this._read(ROUTE_NAME, id, 'route id');
    // A sibling, not a child: a route waits for its Service, and Traefik itself may be what that Service waits for.
    const scope = this.node.scope as Construct;
    let routeId = `${this.node.id}-${name}`;
    for (let count = 2; scope.node.tryFindChild(routeId); count++) routeId = `${this.node.id}-${name}-${count}`;
    const route = new Route(scope, routeId, name, props, () => this.settings());
    dependsOn(route, this.addon);
    this.routes.push(route);
    return route;
  }

  private settings(values = this._mergedValues()): TraefikSettings {
    return settingsOf(values, this.addon.releaseName);
  }

  private service({ service }: TreeMap): Service {
    const spec = getPath(service, 'spec');
    // Before chart 40, the class may be beside `spec`.
    const loadBalancerClass = (majorOf(this.version) ?? 0) < 40 ? getPath(service, 'loadBalancerClass') : undefined;
    return {
      construct: this,
      annotations: getPath(service, 'annotations'),
      tcpAnnotations: getPath(service, 'annotationsTCP'),
      spec: isMap(spec) ? { loadBalancerClass, ...spec } : { loadBalancerClass },
    };
  }

  private checkValues(draft: Draft): void {
    const { version, namespace, addon } = this;
    const layers = this._activeLayers();
    for (const requirement of versionRequirements(version, layers)) draft.require(this, requirement);
    const valueProblems = this._possibleValues().flatMap((values) => [
      ...annotationProblems(this.service(values), []),
      ...lostAddressProblems(values, this._props.address),
      ...extraObjectProblems(values),
      ...spreadProblems(values, podLabels(values, addon.releaseName, namespace)),
    ]);
    for (const problem of [...versionProblems(version, layers), ...valueProblems]) draft.report(this, problem);

    const values = this._mergedValues();
    ingressControllers.add(draft, { construct: this, values, ...this.settings(values) });
    if (!whyNoLoadBalancer(values)) chartServices.add(draft, this.service(values));
  }

  private checkRoutes(draft: Draft): void {
    if (this.routes.length === 0) return;
    const settings = this.settings();
    const possibleValues = this._possibleValues();
    const problems = possibleValues.flatMap((values) => [
      ...routingProblems(values, settings, this.routes),
      ...changedSettingProblems(settings, this.settings(values)),
    ]);
    problems.push(...missingClassProblems(draft, this._mergedValues(), settings));
    for (const problem of problems) draft.report(this, problem);

    // A template or someone else's values may define a resolver, and neither has been read yet.
    const allRead = this._activeLayers().every(({ content, select }) => content.template === undefined && !select);
    const byHost = new Map<string, Route>();
    for (const route of this.routes) {
      const { host, certResolver } = route;
      if (certResolver && allRead) {
        for (const problem of resolverProblems(certResolver, possibleValues)) draft.report(route, problem);
      }
      const first = remember(byHost, host, () => route);
      // That text stands in for a host that has been reported already.
      if (first === route || host === 'invalid') continue;
      draft.report(route, {
        message: `host ${host} is served by ${first.node.path} too, and only one of them would answer.`,
        fix: 'Give each route a host of its own.',
      });
    }
  }
}
