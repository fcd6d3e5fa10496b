import type { Construct } from 'constructs';
import { ChartComponent, type ChartDefinition, type ChartProps } from '../../core/constructs/chart-component';
import { hubNamespace } from '../../core/fleet/hub';
import { ARGO_CD_HEALTH_CHECKS } from './health-checks';

export type ArgoCdProps = ChartProps;

// By default a sync waits forever for a hook or for pods that never start, and ignores newer commits while it waits.
const PARAMETERS = { 'controller.sync.timeout.seconds': '3600' };

// An addon with a patch is a kustomization that renders its chart.
const SETTINGS = { ...ARGO_CD_HEALTH_CHECKS, 'kustomize.buildOptions': '--enable-helm' };

const CHART: ChartDefinition<ArgoCdProps> = {
  chart: 'argo-cd',
  repoUrl: 'https://argoproj.github.io/argo-helm',
  version: '10.1.1',
  namespace: hubNamespace({}),
  configure: () => ({
    apiGroups: ['argoproj.io'],
    // The chart has its CRDs among its templates, so Helm upgrades them.
    upgradeCrds: false,
    values: { configs: { cm: SETTINGS, params: PARAMETERS } },
  }),
};

/** Argo CD, with the health checks that make a sync wave wait for the Applications and Addons in it. */
export class ArgoCd extends ChartComponent {
  constructor(scope: Construct, id: string, props?: ArgoCdProps) {
    super(scope, id, props, CHART);
  }
}
