// Reads the variables of the provider's templates/cluster-template.yaml.
import type { Problem, Report } from '../core/findings';
import { read, text, type Shape } from '../core/shapes';
import type { ClusterctlOptions, WorkerPoolProps, YandexClusterProps } from './cluster-props';
import { DEFAULTS } from './cluster-rules';
import {
  BALANCER_TYPE,
  CIDR,
  CLUSTERCTL_OPTIONS,
  ID,
  PORT,
  REPLICAS,
  TEMPLATE_ID,
  VERSION,
  ZONE,
} from './cluster-shapes';
import { MACHINE, type MachineProps } from './machine';
import { machineSpec } from './template';

export type ClusterctlEnv = Readonly<Record<string, string | undefined>>;

/** The specs of the machine templates that clusterctl made. */
export interface Takeover {
  readonly controlPlane: object;
  readonly workers: object;
}

interface Translation {
  readonly props: YandexClusterProps;
  readonly workers?: WorkerPoolProps;
  readonly takeover?: Takeover;
  readonly problems: readonly Problem[];
}

export function translateEnv(name: string, env: ClusterctlEnv, given: ClusterctlOptions): Translation {
  const problems: Problem[] = [];
  const report: Report = (problem) => problems.push(problem);
  const { adopt, workers, ...options } = read(CLUSTERCTL_OPTIONS, given, 'options', report);
  const variables = new Variables(env, report);
  const { cluster, pool } = readVariables(variables, options.imageId, adopt);
  problems.push(...variables.missingProblems());

  const named = variables.optional<string>('CLUSTER_NAME', text());
  if (named !== undefined && named !== name) {
    report({
      severity: adopt ? 'error' : 'warning',
      message: `CLUSTER_NAME is "${named}", but the cluster is named "${name}".`,
      fix: `Pass "${named}" as the name, or unset the variable.`,
    });
  }
  if (adopt && (options.port ?? cluster.port) !== cluster.port) {
    report({
      message: `\`options.port\` is ${options.port}, but the running balancer sends to ${cluster.port} and cannot be changed.`,
      fix: 'Leave `port` out.',
    });
  }
  if (adopt && (options.loadBalancer?.address !== undefined || cluster.port !== DEFAULTS.port)) {
    report({
      severity: 'warning',
      message:
        "the provider's template gives the balancer neither an address nor a port, so the running one was edited by hand or differs from this one.",
      fix: 'A balancer cannot be changed. Compare `spec.loadBalancer` with the running YandexCluster before you deploy.',
    });
  }

  const controlPlane = {
    ...cluster.controlPlane,
    ...options.controlPlane,
    machine: overlay(cluster.controlPlane.machine, options.controlPlane?.machine),
  };
  return {
    props: { ...cluster, ...(adopt && { cloudController: false, cni: false }), ...options, controlPlane },
    workers:
      workers === false
        ? undefined
        : {
            imageId: options.imageId ?? pool.imageId,
            replicas: workers?.autoscaling ? undefined : pool.replicas,
            ...workers,
            machine: overlay(pool.machine, workers?.machine),
          },
    takeover: adopt
      ? { controlPlane: machineSpec(cluster.controlPlane, cluster), workers: machineSpec(pool, cluster) }
      : undefined,
    problems,
  };
}

function overlay(base: MachineProps, changes: MachineProps = {}): MachineProps {
  return { ...base, ...changes, disk: { ...base.disk, ...changes.disk } };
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
      id: variables.required('YANDEX_SUBNET_ID', TEMPLATE_ID),
      zone: variables.required('YANDEX_ZONE_ID', ZONE),
    },
    // A takeover needs the image that is running, whatever replaces it.
    imageId: givenImage !== undefined && !adopt ? givenImage : variables.required(image, TEMPLATE_ID),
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
    imageId: variables.optional<string>('YANDEX_NODE_MACHINE_IMAGE_ID', TEMPLATE_ID),
    machine: variables.machine('YANDEX_NODE', 'YANDEX_NODE_MACHINE_PLATFORM_ID'),
  };
  return { cluster, pool };
}

/** Checks each value under the name of its variable. As in the template, an empty variable is an unset one. */
class Variables {
  private readonly missing: string[] = [];

  constructor(
    private readonly env: ClusterctlEnv | undefined,
    private readonly report: Report,
  ) {}

  optional<T>(name: string, shape: Shape): T | undefined {
    const value = this.raw(name);
    return value === undefined ? undefined : (shape.read(value, name, this.report) as T | undefined);
  }

  required(name: string, shape: Shape): string {
    if (this.raw(name) === undefined) this.missing.push(name);
    return this.optional<string>(name, shape) ?? (shape.fallback as string);
  }

  count(name: string, shape: Shape): number | undefined {
    return this.optional(name, { ...shape, read: (value, at, report) => shape.read(toNumber(value), at, report) });
  }

  machine(prefix: string, platformVariable: string): MachineProps {
    const field = (name: string, toProps: (value: unknown) => object): MachineProps =>
      this.optional(name, {
        ...MACHINE,
        read: (value) =>
          MACHINE.read(toProps(value), '', (problem) =>
            this.report({ ...problem, message: `${name}: ${problem.message}` }),
          ),
      }) ?? {};
    return [
      field(platformVariable, (platform) => ({ platform })),
      field(`${prefix}_MACHINE_CORES`, (cores) => ({ cores: toNumber(cores) })),
      field(`${prefix}_MACHINE_MEMORY_SIZE`, (memory) => ({ memory })),
      field(`${prefix}_MACHINE_BOOT_DISK_SIZE`, (size) => ({ disk: { size } })),
      // The template has this one variable for the disks of both.
      field('YANDEX_NODE_MACHINE_BOOT_DISK_TYPE', (type) => ({ disk: { type } })),
    ].reduce((all, part) => overlay(all, part));
  }

  missingProblems(): Problem[] {
    if (this.missing.length === 0) return [];
    return [
      {
        message: `variables are not set: ${this.missing.join(', ')}.`,
        fix: "Set them: the provider's template has no default for these.",
      },
    ];
  }

  private raw(name: string): unknown {
    const value = this.env?.[name];
    return value === '' ? undefined : value;
  }
}

function toNumber(value: unknown): unknown {
  return typeof value === 'string' && /^(0|[1-9]\d*)$/.test(value) ? Number(value) : value;
}
