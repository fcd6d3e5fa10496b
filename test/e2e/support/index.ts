export { ChartRepository } from './charts';
export type { RunOptions, RunResult } from './child';
export { CHECKOUT } from './paths';
export { Rig, type KubeObject } from './rig';
export { TraefikProxy, type Echo } from './traefik';
export { eventually } from './wait';
