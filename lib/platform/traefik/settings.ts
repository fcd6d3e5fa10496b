// What a route has to know about the Traefik that serves it. Layers can change all of it.
import { Deferred } from '../../extend';
import { getPath, listAt, type TreeMap } from '../../values/json';
import { leavesOf, valueTextAt } from '../value-lookup';

export interface TraefikSettings {
  readonly ingressClass: string;
  readonly safeNaming: boolean;
  /** The exposed HTTPS port, unless it is 443. */
  readonly httpsPort?: string;
  readonly gatewayClass: string;
  /** The ports on which Traefik itself listens, which a Gateway's listeners have to name. */
  readonly entryPorts: { readonly web: unknown; readonly websecure: unknown };
}

export const ROUTER = 'traefik.ingress.kubernetes.io/router';

export function settingsOf(values: TreeMap, releaseName: string): TraefikSettings {
  const chartName = valueTextAt(values, 'nameOverride') ?? 'traefik';
  const ownName = releaseName.includes(chartName) ? releaseName : `${releaseName}-${chartName}`;
  const port = valueTextAt(values, 'ports', 'websecure', 'exposedPort');
  const entryPort = (name: string, fallback: number): unknown => {
    const given = getPath(values, 'ports', name, 'port') ?? fallback;
    return given instanceof Deferred ? given.token : given;
  };
  return {
    ingressClass: valueTextAt(values, 'ingressClass', 'name') ?? valueTextAt(values, 'fullnameOverride') ?? ownName,
    safeNaming: getPath(values, 'providers', 'kubernetesCRD', 'safeNaming') === true,
    httpsPort: port === '443' ? undefined : port,
    gatewayClass: valueTextAt(values, 'gatewayClass', 'name') ?? 'traefik',
    entryPorts: { web: entryPort('web', 8000), websecure: entryPort('websecure', 8443) },
  };
}

/** The flags that the values give Traefik, and the names of its environment variables. */
export function optionsOf({ additionalArguments, globalArguments, env }: TreeMap): unknown[] {
  return leavesOf([additionalArguments, globalArguments, listAt(env).map((variable) => getPath(variable, 'name'))]);
}

/** Whether a flag or a variable sets the option, other than to false. `name` is dotted, and in lower case. */
export function setsOption(values: TreeMap, name: string): boolean {
  return optionsOf(values).some((option) => {
    const [key = '', value] = String(option).toLowerCase().split('=');
    return key.replace(/^(--?|traefik_)/, '').replaceAll('_', '.') === name && value !== 'false';
  });
}

/** How an Ingress annotation refers to a Middleware. */
export function middlewareName(namespace: string, name: string, safeNaming: boolean): string {
  const id = safeNaming ? `${namespace}_${name}` : `${namespace}-${name}`.replace(/[^a-z0-9]+/g, '-');
  return `${id}@kubernetescrd`;
}

/** The labels by which the chart selects its pods. */
export function podLabels(values: TreeMap, releaseName: string, namespace: string): Record<string, string> {
  const fitted = (value: string): string => value.slice(0, 63).replace(/-$/, '');
  const instance = `${releaseName}-${valueTextAt(values, 'namespaceOverride') ?? namespace}`;
  return {
    'app.kubernetes.io/name': fitted(valueTextAt(values, 'nameOverride') ?? 'traefik'),
    'app.kubernetes.io/instance': fitted(valueTextAt(values, 'instanceLabelOverride') ?? instance),
  };
}
