import type { Criterion } from '../../lib/conditions/types';
import { OPERATOR_API, type AddonObject, type PhaseObject, type Selector } from '../../lib/operator/types';
import type { JsonMap } from '../../lib/values/json';

export const READY: Criterion = {
  jsonPath: "$.status.conditions[?(@.type=='Ready')].status",
  operator: 'Equal',
  value: 'True',
};

export function on(kind: string, name: string, criterion: Criterion): Criterion {
  return { ...criterion, source: { apiVersion: OPERATOR_API, kind, name } };
}

export function selector(addon: string, name: string): Selector {
  return { name, matchLabels: { 'addons.in-cloud.io/addon': addon, 'addons.in-cloud.io/values': name } };
}

export function addon(name: string, after: readonly string[] = [], spec: object = {}): AddonObject & JsonMap {
  const initDependencies = after.map((other) => ({ name: other, criteria: [READY] }));
  return own('Addon', name, {
    chart: name,
    repoURL: 'https://charts.example.com',
    version: '1.0.0',
    targetCluster: 'in-cluster',
    targetNamespace: name,
    backend: { namespace: 'argocd' },
    valuesSelectors: [selector(name, 'default')],
    initDependencies,
    ...spec,
  });
}

export function phase(name: string, rules: Record<string, readonly Criterion[]>): PhaseObject & JsonMap {
  const list = Object.entries(rules).map(([rule, criteria]) => ({
    name: rule,
    criteria,
    selector: selector(name, rule),
  }));
  return own('AddonPhase', name, { rules: list });
}

export function value(name: string, layer: string, values: unknown): JsonMap {
  return own('AddonValue', `${name}-${layer}`, { values }, { labels: selector(name, layer).matchLabels });
}

function own<T>(kind: string, name: string, spec: object, metadata?: object): T {
  return { apiVersion: OPERATOR_API, kind, metadata: { name, ...metadata }, spec } as T;
}
