// Finds the reasons why Traefik would start but not serve a route.
import { Deferred, type Problem, type RuleContext, type TargetView } from '../../extend';
import { titleOf, type KubeObject } from '../../kubernetes/kinds';
import { compact } from '../../values/collections';
import { getPath, isMap, listAt, type TreeMap } from '../../values/json';
import { suggest } from '../../values/suggest';
import { holdsPlaceholder, leavesOf, literalAt, objectsOf } from '../value-lookup';
import { optionsOf, setsOption, type TraefikSettings } from './settings';

export interface RouteService {
  /** The Service's own name, not its DNS name. */
  readonly name: string;
  /** The Service's namespace. The route's own objects are created there too. */
  readonly namespace: string;
  /** The Service's port, by number or by name. */
  readonly port: number | string;
}

/** What a route asks of its Traefik. */
export interface RouteNeeds {
  readonly kind: 'Ingress' | 'HTTPRoute';
  readonly namespace: string;
  readonly usesMiddlewares: boolean;
  readonly usesTls: boolean;
}

/** Finds values with which the routes are not served. `settings` are those that the routes were written for. */
export function routingProblems(values: TreeMap, settings: TraefikSettings, routes: readonly RouteNeeds[]): Problem[] {
  const ingresses = routes.filter(({ kind }) => kind === 'Ingress');
  const withMiddlewares = routes.filter(({ usesMiddlewares }) => usesMiddlewares);
  const watched = literalAt(values, 'providers', 'kubernetesIngress', 'ingressClass') ?? settings.ingressClass;
  const safeNaming = getPath(values, 'providers', 'kubernetesCRD', 'safeNaming');
  const namesAreUnknown = withMiddlewares.length > 0 && safeNaming instanceof Deferred;
  const hasHttps =
    getPath(values, 'ports', 'websecure') !== null || setsOption(values, 'entrypoints.websecure.address');
  const lacksHttps = !hasHttps && routes.some(({ usesTls }) => usesTls);
  return compact<Problem>([
    ...providerProblems(values, 'kubernetesIngress', ingresses),
    ...providerProblems(
      values,
      'kubernetesGateway',
      routes.filter(({ kind }) => kind === 'HTTPRoute'),
    ),
    ...providerProblems(values, 'kubernetesCRD', withMiddlewares),
    ingresses.length > 0 &&
      watched !== settings.ingressClass && {
        message: `providers.kubernetesIngress.ingressClass is "${watched}", so the routes, of class "${settings.ingressClass}", are ignored.`,
        fix: 'Set ingressClass.name to the same name.',
      },
    getPath(values, 'rbac', 'namespaced') === true && {
      message: 'with rbac.namespaced Traefik cannot read ingress classes, so the routes, which name one, are ignored.',
      fix: 'Remove it. To limit Traefik to some namespaces, list them in providers.kubernetesIngress.namespaces.',
    },
    namesAreUnknown && {
      message: 'providers.kubernetesCRD.safeNaming is a Terraform token, and the names of middlewares depend on it.',
      fix: 'Set it to true or false.',
    },
    lacksHttps && {
      message: 'a layer removes ports.websecure, the entry point of the routes with `tls`.',
      fix: 'Keep that port. To serve HTTPS on another number, set its exposedPort.',
    },
  ]);
}

function providerProblems(values: TreeMap, provider: string, routes: readonly RouteNeeds[]): Problem[] {
  if (routes.length === 0) return [];
  const settings = getPath(values, 'providers', provider);
  if (!getPath(settings, 'enabled')) {
    const message = `a layer switches providers.${provider} off, and the routes need it.`;
    return [{ message, fix: 'Leave the provider on, or remove the routes.' }];
  }
  const watched = listAt(settings, 'namespaces');
  if (watched.length === 0 || holdsPlaceholder(watched)) return [];
  return routes
    .filter(({ namespace }) => !watched.includes(namespace))
    .map(({ namespace }) => ({
      check: 'route-namespace',
      message: `providers.${provider}.namespaces lacks "${namespace}", so the routes there are not served.`,
      fix: 'Add it to that list.',
    }));
}

/** Traefik serves an Ingress only if the class that it names exists. */
export function missingClassProblem(
  view: TargetView,
  values: TreeMap,
  { ingressClass }: TraefikSettings,
): Problem | [] {
  if (getPath(values, 'ingressClass', 'enabled') !== false) return [];
  const classes = objectsOf(view, 'networking.k8s.io', 'IngressClass');
  if (classes.some(({ manifest }) => manifest.metadata.name === ingressClass)) return [];
  return {
    // This is only a warning, because the cluster may have the IngressClass already.
    severity: 'warning',
    message: `a layer switches ingressClass off, and the routes are not served without an IngressClass "${ingressClass}".`,
    fix: 'Remove ingressClass.enabled. To keep the class from being the default, set isDefaultClass to false.',
  };
}

/** The routes are written once, so they cannot follow a layer that switches on later. */
export function changedSettingProblems(first: TraefikSettings, later: TraefikSettings): Problem[] {
  const keys: [keyof TraefikSettings, string][] = [
    ['ingressClass', 'ingressClass.name'],
    ['safeNaming', 'providers.kubernetesCRD.safeNaming'],
    ['httpsPort', 'ports.websecure.exposedPort'],
  ];
  return keys
    .filter(([setting]) => first[setting] !== later[setting])
    .map(([, key]) => ({
      message: `a conditional layer changes ${key}, which the routes cannot follow.`,
      fix: 'Set it in a layer without `when`.',
    }));
}

/** With a resolver that it does not know, Traefik serves its self-signed certificate. */
export function resolverProblem(resolver: string, possibleValues: readonly TreeMap[]): Problem | [] {
  const names = new Set<string>();
  for (const values of possibleValues) {
    const { certificatesResolvers, envFrom } = values;
    const options = optionsOf(values);
    // Traefik may get options from a source that synthesis cannot read.
    if (listAt(envFrom).length > 0 || holdsPlaceholder(options)) return [];
    if (isMap(certificatesResolvers)) for (const name in certificatesResolvers) names.add(name);
    else if (certificatesResolvers) return [];
    for (const option of options.map(String)) {
      if (/^--?configfile/i.test(option)) return [];
      const flag = /^--?certificatesresolvers\.([^.=]+)/i.exec(option)?.[1];
      const name = flag ?? /^TRAEFIK_CERTIFICATESRESOLVERS_([^_]+)/.exec(option)?.[1]?.toLowerCase();
      if (name) names.add(name);
    }
  }
  if (names.has(resolver)) return [];
  return {
    // This check can be skipped, because Traefik may read a configuration file from a volume or from its image.
    check: 'route-namespace',
    message: `\`tls.certResolver\` is "${resolver}", which Traefik's values do not define.`,
    fix: names.size > 0 ? suggest(resolver, [...names]) : `Add certificatesResolvers.${resolver} to them.`,
  };
}

/** Checks the route's Service and Secret if the target defines them. They may also come from elsewhere. */
export function backendProblems(view: TargetView, service: RouteService, secretName: string | undefined): Problem[] {
  const { namespace, port } = service;
  const problems: Problem[] = [];
  const find = (kind: string, name: string | undefined): KubeObject | undefined => {
    const named = objectsOf(view, '', kind).flatMap(({ manifest }) =>
      manifest.metadata.name === name ? manifest : [],
    );
    const here = named.find(({ metadata }) => metadata.namespace === namespace);
    if (named[0] && !here) {
      problems.push({
        check: 'route-namespace',
        message: `the route is in namespace "${namespace}", and cannot use ${titleOf(named[0])} from another namespace.`,
        fix: 'Put the Service and its certificate in the namespace that `service.namespace` names.',
      });
    }
    return here;
  };
  find('Secret', secretName);
  const field = typeof port === 'number' ? 'port' : 'name';
  const ports = listAt(find('Service', service.name), 'spec', 'ports').map((each) => getPath(each, field));
  if (ports.length > 0 && !ports.some((each) => each === port || each instanceof Deferred)) {
    problems.push({
      message: `Service ${namespace}/${service.name} has no port ${port}.`,
      fix: "Give the number or the name of one of the Service's own ports, not of the container's.",
    });
  }
  return problems;
}

/** Traefik speaks plain HTTP to a backend. Unless told otherwise, Argo CD answers that with a redirect to HTTPS. */
export function redirectLoopProblem({ addons }: RuleContext, { name, namespace, port }: RouteService): Problem | [] {
  if (!/argocd(-\w+)?-server$/.test(name) || /(repo|dex|commit)-server$/.test(name) || (port !== 80 && port !== 'http'))
    return [];
  const { values } = addons.find((addon) => addon.chart === 'argo-cd' && addon.namespace === namespace) ?? {};
  const settings = [
    getPath(values, 'configs', 'params', 'server.insecure'),
    getPath(values, 'configs', 'params', 'server', 'insecure'),
  ];
  const options = leavesOf([getPath(values, 'server', 'extraArgs'), getPath(values, 'server', 'env')]);
  const isInsecure =
    settings.some((each) => each && each !== 'false') || options.some((each) => /insecure/i.test(String(each)));
  if (!values || isInsecure) return [];
  return {
    check: 'route-backend',
    severity: 'warning',
    message:
      'Argo CD redirects the plain HTTP that it gets from Traefik to HTTPS, so a browser would be redirected without end.',
    fix: "Give Argo CD the values `{ configs: { params: { 'server.insecure': true } } }`.",
  };
}
