// What a route has to know about the Traefik that serves it. Layers can change all of it.
import { Deferred } from '../core/deferred';
import type { Draft } from '../core/draft';
import type { Problem } from '../core/findings';
import { isKind, titleOf } from '../core/kinds';
import type { ObjectUnit } from '../core/plan';
import { getPath, type Tree, type TreeMap } from '../values/json';

export interface TraefikSettings {
  readonly ingressClass: string;
  readonly safeNaming: boolean;
  /** Where it is not 443. */
  readonly httpsPort?: string;
}

/** A scalar as text, with a token as its marker. Helm takes an empty one for unset. */
function textAt(values: TreeMap, ...path: string[]): string | undefined {
  const value: Tree | undefined = getPath(values, ...path);
  const scalar = value instanceof Deferred ? value.token : value;
  return scalar ? String(scalar) : undefined;
}

export function settingsOf(values: TreeMap, releaseName: string): TraefikSettings {
  const chartName = textAt(values, 'nameOverride') ?? 'traefik';
  const ownName = releaseName.includes(chartName) ? releaseName : `${releaseName}-${chartName}`;
  const port = textAt(values, 'ports', 'websecure', 'exposedPort');
  return {
    ingressClass: textAt(values, 'ingressClass', 'name') ?? textAt(values, 'fullnameOverride') ?? ownName,
    safeNaming: getPath(values, 'providers', 'kubernetesCRD', 'safeNaming') === true,
    httpsPort: port === '443' ? undefined : port,
  };
}

/** How an Ingress annotation refers to a Middleware. */
export function middlewareName(namespace: string, name: string, safeNaming: boolean): string {
  const id = safeNaming ? `${namespace}_${name}` : `${namespace}-${name}`.replace(/[^a-z0-9]+/g, '-');
  return `${id}@kubernetescrd`;
}

/** Values under which Traefik would start, and not serve the routes. */
export function routingProblems(
  values: TreeMap,
  { ingressClass }: TraefikSettings,
  usesMiddlewares: boolean,
): Problem[] {
  const problems: Problem[] = [];
  for (const provider of usesMiddlewares ? ['kubernetesIngress', 'kubernetesCRD'] : ['kubernetesIngress']) {
    if (getPath(values, 'providers', provider, 'enabled')) continue;
    problems.push({
      message: `a layer switches providers.${provider} off, and the routes need it.`,
      fix: 'Leave the provider on, or remove the routes.',
    });
  }
  const watched = getPath(values, 'providers', 'kubernetesIngress', 'ingressClass');
  if (typeof watched === 'string' && watched !== '' && watched !== ingressClass) {
    problems.push({
      message: `providers.kubernetesIngress.ingressClass is "${watched}", so the routes, of class "${ingressClass}", are ignored.`,
      fix: 'Set ingressClass.name to the same name.',
    });
  }
  if (usesMiddlewares && getPath(values, 'providers', 'kubernetesCRD', 'safeNaming') instanceof Deferred) {
    problems.push({
      message: 'providers.kubernetesCRD.safeNaming is a Terraform token, and the names of middlewares depend on it.',
      fix: 'Set it to true or false.',
    });
  }
  return problems;
}

/** Of two middlewares with one name Traefik keeps one, and a route could get another route's login. */
export function checkMiddlewareNames(draft: Draft): void {
  const owners = new Map<string, ObjectUnit>();
  for (const unit of draft.units) {
    if (unit.type !== 'object' || !isKind(unit.object, 'traefik.io', 'Middleware')) continue;
    const name = middlewareName(unit.object.metadata.namespace ?? 'default', unit.object.metadata.name, false);
    const first = owners.get(name);
    if (!first) owners.set(name, unit);
    else if (titleOf(first.object) !== titleOf(unit.object)) {
      draft.report(unit.construct, {
        message: `${titleOf(unit.object)} and ${titleOf(first.object)} are both ${name} to Traefik, which would keep only one.`,
        fix: "Rename one of them, or set providers.kubernetesCRD.safeNaming in Traefik's values.",
      });
    }
  }
}
