// Longhorn's dashboard can delete volumes, and has no login of its own.
import type { Problem } from '../../extend';
import { titleOf, type KubeObject } from '../../kubernetes/kinds';
import { getPath, isMap, listAt, Placeholder, type TreeMap } from '../../values/json';

export const DASHBOARD_SERVICE = { name: 'longhorn-frontend', port: 80 };

function open(what: string): Problem {
  return {
    check: 'open-dashboard',
    message: `${what} serves Longhorn's dashboard without a login, and the dashboard can delete volumes.`,
    fix: 'Remove it, and call `exposeDashboard`.',
  };
}

/** A login in front of an Ingress is set through its annotations. */
function hasLogin(annotations: unknown): boolean {
  if (annotations instanceof Placeholder) return true;
  return isMap(annotations) && Object.keys(annotations).some((key) => /auth|middlewares/.test(key));
}

export function openDashboardProblems(values: TreeMap): Problem[] {
  const { ingress, httproute } = values;
  const type = getPath(values, 'service', 'ui', 'type');
  const ways = {
    'ingress.enabled': getPath(ingress, 'enabled') === true && !hasLogin(getPath(ingress, 'annotations')),
    'httproute.enabled': getPath(httproute, 'enabled') === true,
    'service.ui.type': type === 'LoadBalancer' || type === 'NodePort',
  };
  return Object.entries(ways).flatMap(([key, isOpen]) => (isOpen ? open(key) : []));
}

interface Backend {
  readonly name: unknown;
  readonly namespace: unknown;
  readonly port: unknown;
  readonly hasLogin: boolean;
}

/** Of an Ingress or an HTTPRoute. */
function backendsOf({ metadata, spec }: KubeObject): Backend[] {
  return listAt(spec, 'rules').flatMap((rule) => [
    ...listAt(rule, 'http', 'paths').map((path) => ({
      name: getPath(path, 'backend', 'service', 'name'),
      namespace: metadata.namespace,
      port: getPath(path, 'backend', 'service', 'port', 'number'),
      hasLogin: hasLogin(metadata.annotations),
    })),
    ...listAt(rule, 'backendRefs').map((ref) => ({
      name: getPath(ref, 'name'),
      namespace: getPath(ref, 'namespace') ?? metadata.namespace,
      port: getPath(ref, 'port'),
      hasLogin: listAt(rule, 'filters').some((filter) => /Extension|Auth/.test(String(getPath(filter, 'type')))),
    })),
  ]);
}

/** @param namespaces The namespaces of the target's Longhorns. */
export function dashboardRouteProblems(route: KubeObject, namespaces: readonly unknown[]): Problem[] {
  const { name, port } = DASHBOARD_SERVICE;
  const backend = backendsOf(route).find((each) => each.name === name);
  if (!backend) return [];
  if (!namespaces.includes(backend.namespace) || (typeof backend.port === 'number' && backend.port !== port)) {
    const message = `${titleOf(route)} misses Longhorn's dashboard, which is Service ${String(namespaces[0])}/${name}, port ${port}.`;
    return [{ check: 'route-namespace', message, fix: 'Call `exposeDashboard` instead.' }];
  }
  return backend.hasLogin ? [] : [open(titleOf(route))];
}
