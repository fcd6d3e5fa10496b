// The routes of one Traefik, whether the model installs it or not.
import type { Construct } from 'constructs';
import { isComplete, type RuleContext } from '../../extend';
import type { TreeMap } from '../../values/json';
import type { SharedGateway } from './gateway';
import { Route, type RouteProps } from './route';
import { overlapProblems } from './route-overlaps';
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
    // An HTTPRoute without a Gateway has reported that already.
    const written = routes.filter(({ kind }) => kind === 'Ingress' || this.gateway);
    for (const values of possible) {
      context.report(this.traefik, routingProblems(values, settings, written));
      context.report(this.traefik, changedSettingProblems(settings, this.settingsOf(values)));
    }
    if (routes.some(({ kind }) => kind === 'Ingress'))
      context.report(this.traefik, missingClassProblem(context, merged, settings));

    for (const route of hasAllResolvers ? routes : [])
      if (route.certResolver) context.report(route, resolverProblem(route.certResolver, possible));
    for (const [route, problem] of overlapProblems(routes)) context.report(route, problem);
  }
}
