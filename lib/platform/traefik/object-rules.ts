// Objects that a target's Traefiks would ignore or confuse.
import type { IConstruct } from 'constructs';
import { duplicate, type Problem, type RuleContext } from '../../extend';
import { DEFAULT_INGRESS_CLASS, groupOf, isKind, titleOf, type KubeObject } from '../../kubernetes/kinds';
import { pairs, remember } from '../../values/collections';
import { getPath, listAt, type TreeMap } from '../../values/json';
import { literalAt, objectsOf } from '../value-lookup';
import { middlewareName, ROUTER, setsOption, type TraefikSettings } from './settings';

export interface Controller extends TraefikSettings {
  readonly construct: IConstruct;
  readonly values: TreeMap;
}

/** @param controllers The target's Traefiks. */
export function checkTraefikObjects(context: RuleContext, controllers: readonly Controller[]): void {
  checkClasses(context, controllers);
  checkGatewayClasses(context, controllers);
  if (controllers.some(({ safeNaming }) => !safeNaming)) checkMiddlewareNames(context);

  const middlewares = objectsOf(context, 'traefik.io', 'Middleware').map(({ manifest }) => manifest);
  const namings = controllers.map(({ safeNaming }) => safeNaming);
  const mayCross = controllers.some(
    ({ values }) =>
      setsOption(values, 'providers.kubernetescrd.allowcrossnamespace') ||
      getPath(values, 'providers', 'kubernetesCRD', 'allowCrossNamespace'),
  );
  for (const { construct, manifest } of context.objects) {
    context.report(construct, [
      ...oldGroupProblems(manifest),
      ...loginProblems(context, manifest),
      ...chainProblems(manifest, middlewares, namings),
      ...(mayCross ? [] : crossNamespaceProblems(manifest)),
    ]);
  }
}

/** A Traefik serves the Gateways of every Traefik's class, whatever its name, unless a selector limits it. */
function checkGatewayClasses(context: RuleContext, controllers: readonly Controller[]): void {
  const setting = ({ values }: Controller, key: string): unknown =>
    getPath(values, 'providers', 'kubernetesGateway', key);
  const serving = controllers.filter((each) => setting(each, 'enabled') === true);
  for (const each of serving.filter((controller) => !setting(controller, 'labelSelector'))) {
    const other = serving.find((controller) => controller !== each);
    if (!other) continue;
    context.report(each.construct, {
      check: 'service-value',
      severity: 'warning',
      message: `it would also serve the HTTPRoutes of ${other.construct.node.path}, at its own address.`,
      fix: 'Give each its own gatewayClass.name and gatewayClass.labels, and select those in providers.kubernetesGateway.labelSelector.',
    });
  }
}

function checkClasses(context: RuleContext, controllers: readonly Controller[]): void {
  const classes = [
    ...controllers
      .filter(({ values }) => getPath(values, 'ingressClass', 'enabled') === true)
      .map(({ construct, values, ingressClass }) => ({
        construct,
        name: ingressClass,
        isDefault: getPath(values, 'ingressClass', 'isDefaultClass') === true,
      })),
    ...objectsOf(context, 'networking.k8s.io', 'IngressClass').map(({ construct, manifest: { metadata } }) => ({
      construct,
      name: metadata.name,
      isDefault: metadata.annotations?.[DEFAULT_INGRESS_CLASS] === 'true',
    })),
  ];
  for (const [earlier, { construct, name, isDefault }] of pairs(classes)) {
    if (name === earlier.name) {
      context.report(construct, {
        ...duplicate(`IngressClass ${name}`, earlier.construct.node.path),
        fix: "Give each its own name, with ingressClass.name in Traefik's values.",
      });
    } else if (isDefault && earlier.isDefault) {
      context.report(construct, {
        message: `it is the default ingress class, and so is ${earlier.construct.node.path}.`,
        fix: "Keep one default: set ingressClass.isDefaultClass to false in the other's values.",
      });
    }
  }
}

function nameOf({ metadata }: KubeObject, safeNaming: boolean): string {
  return middlewareName(metadata.namespace ?? 'default', metadata.name, safeNaming);
}

/** If two middlewares have the same name, Traefik keeps only one, and a route could get another route's login. */
function checkMiddlewareNames(context: RuleContext): void {
  const owners = new Map<string, string>();
  for (const { construct, manifest: object } of objectsOf(context, 'traefik.io', 'Middleware')) {
    const name = nameOf(object, false);
    const first = remember(owners, name, () => titleOf(object));
    if (first === titleOf(object)) continue;
    context.report(construct, {
      message: `${titleOf(object)} and ${first} are both ${name} to Traefik, which would keep only one.`,
      fix: "Rename one of them, or set providers.kubernetesCRD.safeNaming in Traefik's values.",
    });
  }
}

/** Traefik drops a login whose Secret it cannot read, and its routes then answer 404. */
function loginProblems(context: RuleContext, middleware: KubeObject): Problem[] {
  if (!isKind(middleware, 'traefik.io', 'Middleware')) return [];
  const names = ['basicAuth', 'digestAuth'].map((key) => getPath(middleware.spec, key, 'secret'));
  const secret = objectsOf(context, '', 'Secret').find(
    ({ manifest: { metadata } }) =>
      names.includes(metadata.name) && metadata.namespace === middleware.metadata.namespace,
  );
  if (!secret) return [];
  const { manifest, keys = ['data', 'stringData'].flatMap((key) => Object.keys(manifest[key] ?? {})) } = secret;
  const isPair = manifest.type === 'kubernetes.io/basic-auth';
  if (keys.length === 0 || (isPair ? ['username', 'password'].every((key) => keys.includes(key)) : keys.length === 1))
    return [];
  return [
    {
      check: 'route-backend',
      message: `${titleOf(middleware)} cannot use ${titleOf(manifest)}, which has the keys ${keys.join(', ')}.`,
      fix: 'Give it one key with htpasswd lines, or the type kubernetes.io/basic-auth with `username` and `password`.',
    },
  ];
}

function oldGroupProblems(object: KubeObject): Problem[] {
  if (groupOf(object) !== 'traefik.containo.us') return [];
  const message = `${titleOf(object)} is in traefik.containo.us, which Traefik 3 ignores.`;
  return [{ message, fix: 'Use traefik.io/v1alpha1.' }];
}

/** `namings` has each Traefik's safeNaming. A middleware that is not in the target may well be in the cluster. */
function chainProblems(object: KubeObject, middlewares: readonly KubeObject[], namings: readonly boolean[]): Problem[] {
  const chain = literalAt(object.metadata.annotations, `${ROUTER}.middlewares`);
  if (chain === undefined) return [];
  const names = chain.split(',').map((name) => name.trim());
  const message = `${titleOf(object)} names the middlewares "${chain}", which Traefik would not find.`;
  if (names.some((name) => !/^[^/]+@\w+$/.test(name))) {
    return [{ message, fix: 'Write each as NAMESPACE-NAME@kubernetescrd.' }];
  }
  const rightNames = (middleware: KubeObject): string[] => namings.map((safe) => nameOf(middleware, safe));
  return names.flatMap((name): Problem[] => {
    if (middlewares.some((each) => rightNames(each).includes(name))) return [];
    const meant = middlewares.find((each) =>
      [`${each.metadata.name}@kubernetescrd`, nameOf(each, true), nameOf(each, false)].includes(name),
    );
    return meant ? [{ check: 'route-namespace', message, fix: `Did you mean "${rightNames(meant)[0]}"?` }] : [];
  });
}

function crossNamespaceProblems(object: KubeObject): Problem[] {
  if (groupOf(object) !== 'traefik.io') return [];
  return listAt(object, 'spec', 'routes')
    .flatMap((route) => [...listAt(route, 'services'), ...listAt(route, 'middlewares')])
    .flatMap((ref): Problem | [] => {
      const [name, namespace] = [getPath(ref, 'name'), getPath(ref, 'namespace')];
      if (typeof namespace !== 'string' || namespace === (object.metadata.namespace ?? namespace)) return [];
      return {
        check: 'route-namespace',
        message: `${titleOf(object)} refers to ${namespace}/${String(name)}, and Traefik refuses references to another namespace.`,
        fix: "Put them in one namespace, or set providers.kubernetesCRD.allowCrossNamespace in Traefik's values.",
      };
    });
}
