// A route once its props are checked, from which either an Ingress or an HTTPRoute is written.
import type { Construct, IConstruct } from 'constructs';
import { PlainObject } from '../../extend';
import type { RouteService } from './route-rules';
import type { TraefikSettings } from './settings';

/** A middleware in a route's chain: its full name, or its object. */
export type Link = string | { readonly name: string; readonly namespace?: string; readonly construct?: IConstruct };

export interface RouteParts {
  readonly name: string;
  readonly hosts: readonly string[];
  readonly path: string;
  readonly service: RouteService;
  readonly chain: readonly Link[];
  readonly annotations?: object;
  /** It is empty for the default certificate. */
  readonly tls?: { readonly secretName?: string; readonly certResolver?: string };
  /** Call it at synthesis, when Traefik has all its layers. */
  settings(): TraefikSettings;
}

export function addMiddleware(
  route: Construct,
  id: string,
  place: { readonly name: string; readonly namespace: string },
  spec: () => object,
): Exclude<Link, string> & { readonly construct: IConstruct } {
  const type = { apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware' };
  return {
    name: place.name,
    construct: new PlainObject(route, id, { ...type, ...place, body: () => ({ spec: spec() }) }),
  };
}

export function constructsOf(chain: readonly Link[]): IConstruct[] {
  return chain.flatMap((link) => (typeof link === 'string' ? [] : (link.construct ?? [])));
}
