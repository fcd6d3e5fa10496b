import type { Construct } from 'constructs';
import type { TraefikValues as ChartValues } from '../../imports/traefik-values';
import type { Values } from '../core/addon';
import {
  CHART_FIELDS,
  ChartComponent,
  type ChartDefinition,
  type ChartProps,
  type OpenValues,
  type Settled,
} from '../core/chart-component';
import type { Draft } from '../core/draft';
import { dependsOn } from '../core/member';
import { object } from '../core/shapes';
import { reservation, type Reservation } from './reservation';
import { Route, ROUTE_NAME, type RouteProps } from './route';
import { checkWithOthers, extraObjectProblems, serviceProblems } from './traefik-rules';
import { checkMiddlewareNames, routingProblems, settingsOf, type TraefikSettings } from './traefik-settings';
import { majorOf, NEWEST, versionRequirements } from './traefik-versions';

export type TraefikValues = OpenValues<ChartValues>;

export interface TraefikProps extends ChartProps<TraefikValues> {
  /**
   * The Service's address, from `metallb.reserve`. Traefik is then deployed after that MetalLB and its pools.
   * @default whichever the load balancer assigns
   */
  readonly address?: Reservation;
}

export const TRAEFIK_VERSION = '41.3.0';

const TRAEFIK = Symbol.for('keelson.Traefik');
const HOLDERS = new WeakMap<Reservation, Traefik>();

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
  const instance = `${releaseName}-${namespace}`.slice(0, 63).replace(/-$/, '');
  return {
    deployment: { replicas: 2 },
    topologySpreadConstraints: [
      {
        maxSkew: 1,
        topologyKey: 'kubernetes.io/hostname',
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: { 'app.kubernetes.io/name': 'traefik', 'app.kubernetes.io/instance': instance } },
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
    if (this._props.address) this.claim(this._props.address);
    this._atSynthesis((draft) => {
      this.checkVersion(draft);
      this.checkValues(draft);
      this.checkRoutes(draft);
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

  private settings(): TraefikSettings {
    return settingsOf(this._mergedValues(), this.addon.releaseName);
  }

  private claim(address: Reservation): void {
    dependsOn(this, address.source);
    const holder = HOLDERS.get(address);
    if (!holder) HOLDERS.set(address, this);
    else {
      this._report({
        message: `address ${address.address} is already that of ${holder.node.path}.`,
        fix: 'Reserve an address for each Service.',
      });
    }
  }

  private checkVersion(draft: Draft): void {
    for (const requirement of versionRequirements(this.version, this._activeLayers())) draft.require(this, requirement);
    if ((majorOf(this.version) ?? 0) <= NEWEST) return;
    draft.report(this, {
      severity: 'warning',
      check: 'chart-version',
      message: `Traefik chart ${this.version} is newer than ${NEWEST}, the last major version that keelson knows.`,
      fix: "Read the chart's changelog for values that moved.",
    });
  }

  private checkValues(draft: Draft): void {
    checkWithOthers(draft, { construct: this, values: this._mergedValues() });
    for (const values of this._possibleValues()) {
      const problems = [...serviceProblems(values, this._props.address), ...extraObjectProblems(values)];
      for (const problem of problems) draft.report(this, problem);
    }
  }

  private checkRoutes(draft: Draft): void {
    const settings = this.settings();
    if (!settings.safeNaming) draft.checks.add(checkMiddlewareNames);
    if (this.routes.length === 0) return;
    const usesMiddlewares = this.routes.some((route) => route.usesMiddlewares);
    for (const problem of routingProblems(this._mergedValues(), settings, usesMiddlewares)) draft.report(this, problem);

    const byHost = new Map<string, Route>();
    for (const route of this.routes) {
      const first = byHost.get(route.host);
      if (!first) byHost.set(route.host, route);
      // That text stands in for a host that has been reported already.
      else if (route.host !== 'invalid') {
        draft.report(route, {
          message: `host ${route.host} is served by ${first.node.path} too, and only one of them would answer.`,
          fix: 'Give each route a host of its own.',
        });
      }
    }
  }
}
