// Writes a route as objects of Gateway API.
import type { Construct } from 'constructs';
import { dependsOn, PlainObject, type Problem } from '../../extend';
import { compact, unlessEmpty } from '../../values/collections';
import { GATEWAY_GROUP } from '../gateway-api/gateway-api';
import { addGateway, GATEWAY_API_VERSION, GATEWAY_NAME, httpsListener, type SharedGateway } from './gateway';
import { constructsOf, type Link, type RouteParts } from './route-parts';

export function httpRouteProblems({ service, chain, tls }: RouteParts, gateway: SharedGateway | undefined): Problem[] {
  const cannot = (what: string, fix: string): Problem => ({ message: `an HTTPRoute cannot ${what}.`, fix });
  const isForeign = (link: Link): boolean =>
    typeof link === 'string' || (link.namespace ?? service.namespace) !== service.namespace;
  return compact<Problem>([
    !gateway && cannot('be served without a Gateway', 'Give the Traefik `gateway: true`.'),
    typeof service.port === 'string' && cannot("name the Service's port", 'Give its number.'),
    chain.some(isForeign) &&
      cannot(
        'use a middleware of another namespace or provider',
        "Wrap it in a `chain` Middleware in the Service's namespace.",
      ),
    tls?.certResolver &&
      cannot("get its certificate from Traefik's resolver", 'Give `tls` an `issuer` or a `secretName`.'),
    tls !== undefined &&
      !tls.secretName &&
      !tls.certResolver &&
      gateway?.hasCertificate === false &&
      cannot(
        "use Traefik's default certificate",
        'Give `tls` an `issuer` or a `secretName`, or give the Traefik `gateway.certificate`.',
      ),
  ]);
}

export function addHttpRoutes(route: Construct, parts: RouteParts, shared: SharedGateway): void {
  const { name, hosts, path, service, chain, tls, annotations, settings } = parts;
  const { namespace } = service;
  const add = (id: string, routeName: string, parent: object, rule: () => object, own?: object): PlainObject =>
    new PlainObject(route, id, {
      ...{ apiVersion: GATEWAY_API_VERSION, kind: 'HTTPRoute', name: routeName, namespace },
      body: () => ({
        metadata: { annotations: own },
        spec: {
          parentRefs: [{ group: GATEWAY_GROUP, kind: 'Gateway', ...parent }],
          hostnames: hosts,
          rules: [{ matches: [{ path: { type: 'PathPrefix', value: path } }], ...rule() }],
        },
      }),
    });
  const listener = (sectionName: string): object => ({ name: GATEWAY_NAME, namespace: shared.namespace, sectionName });

  // Traefik drops a whole listener if one of its certificates is missing. So a route with a certificate of its own gets a
  // Gateway of its own, beside that Secret, and cannot take other routes down.
  const { secretName } = tls ?? {};
  if (secretName)
    addGateway(route, { name, namespace }, settings, (current) => [
      httpsListener(current, { name: secretName }, 'Same'),
    ]);
  const filters = chain.map((link) => ({
    type: 'ExtensionRef',
    extensionRef: { group: 'traefik.io', kind: 'Middleware', name: typeof link === 'string' ? link : link.name },
  }));
  const backendRefs = [{ group: '', kind: 'Service', name: service.name, port: service.port, weight: 1 }];
  const parent = secretName ? { name } : listener(tls ? 'websecure' : 'web');
  const main = add('route', name, parent, () => ({ filters: unlessEmpty(filters), backendRefs }), annotations);
  dependsOn(main, ...constructsOf(chain));
  if (!tls) return;
  add('redirect-route', `${name}-redirect`, listener('web'), () => {
    const { httpsPort } = settings();
    const requestRedirect = { scheme: 'https', statusCode: 301, port: httpsPort && (Number(httpsPort) || httpsPort) };
    return { filters: [{ type: 'RequestRedirect', requestRedirect }] };
  });
}
