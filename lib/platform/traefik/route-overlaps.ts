// Finds the routes of one Traefik that take each other's requests.
import type { Problem } from '../../extend';
import { repeats } from '../../values/collections';
import type { Route } from './route';

interface Served {
  readonly route: Route;
  readonly host: string;
  /** Empty for the whole host. */
  readonly path: string;
}

export function overlapProblems(routes: readonly Route[]): [Route, Problem][] {
  const served = routes.flatMap((route) =>
    route.hosts.map((host): Served => ({ route, host, path: route.path.replace(/^\/$/, '') })),
  );
  const problem = ({ route, host, path }: Served, other: Served, result: string, fix: string): [Route, Problem] => [
    route,
    { message: `host ${host}${path} is served by ${other.route.node.path} too, and ${result}.`, fix },
  ];
  const repeated = [...repeats(served, ({ host, path }) => host + path)].map(([later, first]) =>
    problem(later, first, 'only one of them would answer', 'Give each route a host or a `path` of its own.'),
  );
  const [ingresses, httpRoutes] = [
    served.filter(({ route }) => route.kind === 'Ingress'),
    served.filter(({ route }) => route.kind === 'HTTPRoute'),
  ];
  const outranked = httpRoutes.flatMap((httpRoute) =>
    ingresses.flatMap((ingress) => {
      // Traefik ranks an HTTPRoute with a path above every Ingress, and one without a path below.
      const [loser, winner] = httpRoute.path ? [ingress, httpRoute] : [httpRoute, ingress];
      if (!isNarrower(loser, winner)) return [];
      const result = `Traefik would prefer that ${winner.route.kind}, without this route's middlewares or login`;
      return [problem(loser, winner, result, 'Give both routes the same `kind`.')];
    }),
  );
  return [...repeated, ...outranked];
}

function isNarrower(a: Served, b: Served): boolean {
  const hostFits = a.host === b.host || (b.host.startsWith('*.') && a.host.endsWith(b.host.slice(1)));
  return hostFits && `${a.path}/`.startsWith(`${b.path.replace(/\/$/, '')}/`) && a.host + a.path !== b.host + b.path;
}
