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

/** @param namespaces The namespaces of the target's Longhorns. */
export function dashboardIngressProblems(ingress: KubeObject, namespaces: readonly string[]): Problem[] {
  const { name, port } = DASHBOARD_SERVICE;
  const backend = listAt(ingress.spec, 'rules')
    .flatMap((rule) => listAt(rule, 'http', 'paths'))
    .map((path) => getPath(path, 'backend', 'service'))
    .find((service) => getPath(service, 'name') === name);
  if (!backend) return [];
  const number = getPath(backend, 'port', 'number');
  if (!namespaces.includes(ingress.metadata.namespace ?? '') || (typeof number === 'number' && number !== port)) {
    const message = `${titleOf(ingress)} misses Longhorn's dashboard, which is Service ${namespaces[0]}/${name}, port ${port}.`;
    return [{ check: 'route-namespace', message, fix: 'Call `exposeDashboard` instead.' }];
  }
  return hasLogin(ingress.metadata.annotations) ? [] : [open(titleOf(ingress))];
}
