// Writes a route as Ingresses.
import type { Construct } from 'constructs';
import { dependsOn, PlainObject } from '../../extend';
import { unlessEmpty } from '../../values/collections';
import { addMiddleware, constructsOf, type RouteParts } from './route-parts';
import { middlewareName, ROUTER } from './settings';

export function addIngresses(route: Construct, parts: RouteParts): void {
  const { name, service, chain, tls, annotations, settings } = parts;
  if (!tls) return addIngress(route, 'ingress', parts);
  const secure = {
    [`${ROUTER}.entrypoints`]: 'websecure',
    [`${ROUTER}.tls`]: 'true',
    ...(tls.certResolver && { [`${ROUTER}.tls.certresolver`]: tls.certResolver }),
  };
  addIngress(route, 'ingress', { ...parts, annotations: { ...secure, ...annotations } });
  const redirect = addMiddleware(route, 'redirect', { name: `${name}-redirect`, namespace: service.namespace }, () => ({
    redirectScheme: { scheme: 'https', permanent: true, port: settings().httpsPort },
  }));
  addIngress(route, 'redirect-ingress', {
    ...parts,
    name: redirect.name,
    // The redirect lets a request through if a trusted proxy calls it HTTPS, so the whole chain has to be here too.
    chain: [redirect, ...chain],
    annotations: { [`${ROUTER}.entrypoints`]: 'web' },
    tls: undefined,
  });
}

function addIngress(route: Construct, id: string, parts: RouteParts): void {
  const { name, hosts, path, chain, annotations, settings } = parts;
  const { namespace, port } = parts.service;
  const { secretName } = parts.tls ?? {};
  const service = { name: parts.service.name, port: typeof port === 'number' ? { number: port } : { name: port } };
  const ingress = new PlainObject(route, id, {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    name,
    namespace,
    body: () => {
      const { ingressClass, safeNaming } = settings();
      const middlewares = chain
        .map((link) =>
          typeof link === 'string' ? link : middlewareName(link.namespace ?? namespace, link.name, safeNaming),
        )
        .join(',');
      return {
        metadata: {
          annotations: unlessEmpty({ ...annotations, ...(middlewares && { [`${ROUTER}.middlewares`]: middlewares }) }),
        },
        spec: {
          ingressClassName: ingressClass,
          tls: secretName && [{ hosts, secretName }],
          rules: hosts.map((host) => ({ host, http: { paths: [{ path, pathType: 'Prefix', backend: { service } }] } })),
        },
      };
    },
  });
  dependsOn(ingress, ...constructsOf(chain));
}
