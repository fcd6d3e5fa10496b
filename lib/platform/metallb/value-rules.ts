// Values with which MetalLB's chart fails, or installs and then serves no address.
import type { Problem } from '../../extend';
import { getPath, isMap, type TreeMap } from '../../values/json';
import type { ChartKeys } from '../chart-keys';
import { isOlderThan } from '../chart-versions';

export const METALLB_KEYS: ChartKeys = {
  chart: 'metallb',
  keys: `configInline controller crds frr-k8s frrk8s fullnameOverride global imagePullSecrets loadBalancerClass
    nameOverride networkpolicies prometheus rbac speaker tls`.split(/\s+/),
};

export function metalLbVersionProblems(version: string): Problem[] {
  if (isOlderThan(version, '0.13.0')) {
    const message = `MetalLB chart ${version} has no IPAddressPool, so it cannot be given pools.`;
    return [{ check: 'version-support', message, fix: 'Use chart 0.14.4 or later.' }];
  }
  if (!isOlderThan(version, '0.14.4')) return [];
  const message = `MetalLB chart ${version} has no speaker.ignoreExcludeLB, so Talos control-plane nodes announce nothing.`;
  return [{ severity: 'warning', check: 'version-support', message, fix: 'Use chart 0.14.4 or later.' }];
}

export function metalLbValueProblems(values: TreeMap): Problem[] {
  const problems: Problem[] = [];
  const isOn = (...path: string[]): boolean => getPath(values, ...path) === true;
  const { configInline } = values;
  if (isMap(configInline) && Object.keys(configInline).length > 0) {
    problems.push({ message: 'the chart refuses configInline.', fix: 'Give the pools to `addresses` or `addPool`.' });
  }
  if (isOn('speaker', 'frr', 'enabled') && (isOn('frrk8s', 'enabled') || isOn('frrk8s', 'external'))) {
    problems.push({ message: 'the chart refuses speaker.frr together with frrk8s.', fix: 'Switch on one of them.' });
  }
  for (const [part, job] of Object.entries({ controller: 'assigns', speaker: 'announces' })) {
    if (getPath(values, part, 'enabled') !== false) continue;
    problems.push({
      // This is only a warning, because another program may do that job.
      severity: 'warning',
      check: 'pool-use',
      message: `a layer switches MetalLB's ${part} off, so it ${job} no address.`,
      fix: `Remove ${part}.enabled from the layer.`,
    });
  }
  return problems;
}
