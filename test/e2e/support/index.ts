export { ChartRepository } from './charts';
export type { RunOptions, RunResult } from './child';
export { CHECKOUT } from './paths';
export { Rig, type KubeObject } from './rig';
export { TraefikProxy, type Echo } from './traefik';
export { eventually } from './wait';
export { applyFolder, GitOpsProject } from './gitops';
export { encodings, LOGIN } from './login';
export { printed, TerraformProject, variableEnv, type Variables } from './terraform';
