// The routes of one Traefik, whether the model installs it or not.
import type { Construct } from 'constructs';
import { isComplete, type RuleContext } from '../../extend';
import { repeats } from '../../values/collections';
import type { TreeMap } from '../../values/json';
import type { SharedGateway } from './gateway';
import { Route, type RouteProps } from './route';
import { changedSettingProblems, missingClassProblem, resolverProblem, routingProblems } from './route-rules';
import type { TraefikSettings } from './settings';

export interface KnownValues {
  readonly merged: TreeMap;
  /** `merged`, and the same with each conditional layer switched on. */
  readonly possible: readonly TreeMap[];
  /** Whether these values have every certificate resolver. */
  readonly hasAllResolvers: boolean;
}

export class Routes {
  private readonly all: Route[] = [];

  constructor(
    private readonly traefik: Construct,
    private readonly values: () => KnownValues,
    private readonly settingsOf: (values: TreeMap) => TraefikSettings,
    private readonly gateway: SharedGateway | undefined,
  ) {}

  add(id: string, props: RouteProps): Route {
    // The route is a sibling of Traefik, not a child: it waits for its Service, which may itself depend on Traefik.
    const scope = this.traefik.node.scope as Construct;
    const stem = `${this.traefik.node.id}-${typeof id === 'string' ? id : 'route'}`;
    let routeId = stem;
    for (let count = 2; scope.node.tryFindChild(routeId); count++) routeId = `${stem}-${count}`;
    const route = new Route(scope, routeId, id, props, () => this.settingsOf(this.values().merged), this.gateway);
    this.all.push(route);
    return route;
  }

  check(context: RuleContext): void {
    const routes = this.all.filter(isComplete);
    if (routes.length === 0) return;
    const { merged, possible, hasAllResolvers } = this.values();
    const settings = this.settingsOf(merged);
    for (const values of possible) {
      context.report(this.traefik, routingProblems(values, settings, routes));
      context.report(this.traefik, changedSettingProblems(settings, this.settingsOf(values)));
    }
    if (routes.some(({ kind }) => kind === 'Ingress'))
      context.report(this.traefik, missingClassProblem(context, merged, settings));

    for (const route of hasAllResolvers ? routes : [])
      if (route.certResolver) context.report(route, resolverProblem(route.certResolver, possible));
    const served = routes.flatMap((route) =>
      route.hosts.map((host) => ({ route, place: host + route.path.replace(/^\/$/, '') })),
    );
    for (const [{ route, place }, first] of repeats(served, (each) => each.place)) {
      const message = `host ${place} is served by ${first.route.node.path} too, and only one of them would answer.`;
      context.report(route, { message, fix: 'Give each route a host or a `path` of its own.' });
    }
  }
}
