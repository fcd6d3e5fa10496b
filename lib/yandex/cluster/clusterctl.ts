// Reads the variables of the provider's templates/cluster-template.yaml.
import { read, text, type Problem, type Report, type Shape } from '../../extend';
import type { ClusterctlOptions, WorkerPoolProps, YandexClusterProps } from './cluster-props';
import {
  BALANCER_TYPE,
  CIDR,
  CLUSTER,
  CLUSTERCTL_OPTIONS,
  ID,
  PORT,
  REPLICAS,
  KNOWN_ID,
  VERSION,
  ZONE,
} from './cluster-shapes';
import { Variables } from './clusterctl-variables';
import { overlayMachine, type MachineProps } from './machine';
import { DEFAULTS } from './settings';
import { machineSpec } from './template';

/** Variables by name, such as `process.env`. */
export type ClusterctlEnv = Readonly<Record<string, string | undefined>>;

/** The specs of the machine templates that clusterctl made. */
export interface Takeover {
  readonly controlPlane: object;
  readonly workers: object;
}

export interface Translation {
  readonly props: YandexClusterProps;
  readonly workers?: WorkerPoolProps;
  readonly takeover?: Takeover;
  /** Reads `props`, and reports what is wrong with the variables. */
  readonly shape: Shape;
}

export function translateEnv(name: string, env: ClusterctlEnv, given: ClusterctlOptions): Translation {
  const problems: Problem[] = [];
  const report: Report = (problem) => problems.push(problem);
  const { adopt, workers, ...options } = read(CLUSTERCTL_OPTIONS, given, 'options', report);
  const variables = new Variables(env, report);
  const { cluster, pool } = readVariables(variables, options.imageId, adopt);
  const named = variables.optional<string>('CLUSTER_NAME', text());
  variables.finish();

  if (named !== undefined && named !== name) {
    report({
      severity: adopt ? 'error' : 'warning',
      message: `CLUSTER_NAME is "${named}", but the cluster is named "${name}".`,
      fix: `Pass "${named}" as the name, or unset the variable.`,
    });
  }
  if (adopt) problems.push(...takeoverProblems(cluster, options));

  const controlPlane = {
    ...cluster.controlPlane,
    ...options.controlPlane,
    machine: overlayMachine(cluster.controlPlane.machine, options.controlPlane?.machine),
  };
  const overlayPool = (changes: WorkerPoolProps = {}): WorkerPoolProps => ({
    imageId: options.imageId ?? pool.imageId,
    replicas: changes.autoscaling ? undefined : pool.replicas,
    ...changes,
    machine: overlayMachine(pool.machine, changes.machine),
  });
  return {
    props: { ...cluster, ...(adopt && { cloudController: false, cni: false }), ...options, controlPlane },
    workers: workers === false ? undefined : overlayPool(workers),
    takeover: adopt
      ? { controlPlane: machineSpec(cluster.controlPlane, cluster), workers: machineSpec(pool, cluster) }
      : undefined,
    shape: {
      ...CLUSTER,
      read(props, at, report) {
        problems.forEach(report);
        // A missing variable leaves its prop empty, and that must not be reported as a second mistake.
        return CLUSTER.read(props, at, problems.some(({ required }) => required) ? () => undefined : report);
      },
    },
  };
}

function takeoverProblems(generated: Generated['cluster'], options: ClusterctlOptions): Problem[] {
  const problems: Problem[] = [];
  for (const prop of ['port', 'podCidr', 'serviceCidr'] as const) {
    const running = generated[prop] ?? DEFAULTS[prop];
    if ((options[prop] ?? running) === running) continue;
    problems.push({
      message: `\`options.${prop}\` is ${options[prop]}, but the running cluster's is ${running} and cannot be changed.`,
      fix: `Leave \`${prop}\` out, and give the variables that the cluster was generated from.`,
    });
  }
  if (options.loadBalancer?.address !== undefined || generated.port !== DEFAULTS.port) {
    problems.push({
      severity: 'warning',
      message:
        "the provider's template gives the balancer neither an address nor a port, so the running one was edited by hand or differs from this one.",
      fix: 'A balancer cannot be changed. Compare `spec.loadBalancer` with the running YandexCluster before you deploy.',
    });
  }
  return problems;
}

interface Generated {
  readonly cluster: YandexClusterProps & {
    readonly port: number;
    readonly controlPlane: { readonly machine: MachineProps };
  };
  readonly pool: WorkerPoolProps & { readonly machine: MachineProps };
}

function readVariables(variables: Variables, givenImage: string | undefined, adopt = false): Generated {
  const image = 'YANDEX_CONTROL_PLANE_MACHINE_IMAGE_ID';
  variables.optional('YANDEX_CONTROL_PLANE_LOADBALANCER_TYPE', BALANCER_TYPE);
  const cluster = {
    folderId: variables.required('YANDEX_FOLDER_ID', ID),
    networkId: variables.required('YANDEX_NETWORK_ID', ID),
    subnet: {
      id: variables.required('YANDEX_SUBNET_ID', KNOWN_ID),
      zone: variables.required('YANDEX_ZONE_ID', ZONE),
    },
    // A takeover needs the image that is running, whatever replaces it.
    imageId: variables.required(image, KNOWN_ID, adopt ? undefined : givenImage),
    version: variables.optional<string>('KUBERNETES_VERSION', VERSION) ?? 'v1.31.4',
    port: variables.count('YANDEX_CONTROL_PLANE_ENDPOINT_PORT', PORT) ?? DEFAULTS.port,
    podCidr: variables.optional<string>('POD_CIDR', CIDR),
    serviceCidr: variables.optional<string>('SERVICES_CIDR', CIDR),
    controlPlane: {
      replicas: variables.count('YANDEX_CONTROL_PLANE_MACHINE_COUNT', REPLICAS),
      machine: variables.machine('YANDEX_CONTROL_PLANE', 'YANDEX_CONTROL_PLANE_PLATFORM_ID'),
    },
  };
  const pool = {
    replicas: variables.count('WORKER_MACHINE_COUNT', REPLICAS),
    imageId: variables.optional<string>('YANDEX_NODE_MACHINE_IMAGE_ID', KNOWN_ID),
    machine: variables.machine('YANDEX_NODE', 'YANDEX_NODE_MACHINE_PLATFORM_ID'),
  };
  return { cluster, pool };
}
