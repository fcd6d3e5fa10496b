import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { Child, RunOptions, RunResult } from './child';
import { prepareCluster, type KubeApi } from './cluster';
import { startConsul, type Consul, type ConsulOptions } from './consul';
import { fakeKubelet, registerNode } from './fake-kubelet';
import { addToMirror, writeMirrorConfig } from './mirror';
import { Sandbox, type Service } from './sandbox';
import { installTools, type Toolset } from './tools';
import { crdFile, type CrdSet } from './upstream';
import { eventually } from './wait';

export const CONTROLLERS = ['namespace', 'garbagecollector', 'deployment', 'replicaset', 'daemonset', 'job'];

export interface RigOptions {
  /** @default '1.31' */
  readonly kubernetes?: '1.31' | '1.34';
  /**
   * The controllers to run. `false` leaves out the controller manager, the fake kubelet and its Node.
   * @default those that Helm's waits and namespace deletion need
   */
  readonly controllers?: readonly string[] | false;
  /** Gives a LoadBalancer Service its address only once a MetalLB pool exists, and then each Ingress too. */
  readonly addressesNeedPool?: boolean;
  /** Puts `tofu` or Argo CD on PATH, or Helm provider 2.17 in the mirror. */
  readonly tools?: readonly Exclude<Toolset, 'main' | 'kubernetes-1.34' | 'talos'>[];
}

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly uid: string;
    readonly labels?: Record<string, string>;
    readonly annotations?: Record<string, string>;
  };
  readonly spec?: Record<string, unknown>;
  readonly status?: Record<string, unknown>;
  readonly data?: Record<string, string>;
}

export type ServiceName = 'etcd' | 'apiserver' | 'controller-manager' | 'kubelet' | 'consul';

/** A Kubernetes control plane and Consul on loopback. It shows what the API server, Helm and Terraform do; no pod runs. */
export class Rig {
  static async start(options: RigOptions = {}): Promise<Rig> {
    const sandbox = await Sandbox.create();
    try {
      return await Rig.boot(sandbox, options);
    } catch (error) {
      await sandbox.dispose();
      throw error;
    }
  }

  private static async boot(sandbox: Sandbox, options: RigOptions): Promise<Rig> {
    const { kubernetes, controllers = CONTROLLERS, tools = [] } = options;
    const mirror = join(sandbox.dir, 'providers');
    for (const toolset of ['main', ...tools] as const) {
      const prefix = await installTools(toolset);
      sandbox.addToPath(join(prefix, 'bin'));
      await addToMirror(mirror, prefix);
    }
    sandbox.env.TF_CLI_CONFIG_FILE = join(sandbox.dir, 'terraformrc');
    await writeMirrorConfig(sandbox.env.TF_CLI_CONFIG_FILE, mirror);

    const servers = await installTools(kubernetes === '1.34' ? 'kubernetes-1.34' : 'main');
    const cluster = await prepareCluster(sandbox, join(servers, 'bin'), controllers || []);
    sandbox.env.KUBECONFIG = cluster.kubeconfig;
    const kubelet = fakeKubelet(cluster.api, options.addressesNeedPool);
    sandbox.defer(kubelet.down);

    const consul = await startConsul(sandbox);
    sandbox.env.CONSUL_HTTP_ADDR = consul.address;
    await cluster.etcd.up();
    await cluster.apiserver.up();
    if (controllers) {
      await registerNode(cluster.api);
      await cluster.controllerManager.up();
      await kubelet.up();
    }
    const { etcd, apiserver, controllerManager } = cluster;
    const services = { etcd, apiserver, 'controller-manager': controllerManager, kubelet, consul };
    return new Rig(sandbox, cluster.kubeconfig, cluster.api, consul, services);
  }

  private constructor(
    /** For whatever else has to end with the rig. */
    readonly sandbox: Sandbox,
    readonly kubeconfig: string,
    readonly api: KubeApi,
    readonly consul: Consul,
    private readonly services: Record<ServiceName, Service>,
  ) {}

  get env(): NodeJS.ProcessEnv {
    return this.sandbox.env;
  }

  /** A new empty folder that goes with the rig. */
  tempDir(): Promise<string> {
    return mkdtemp(join(this.sandbox.dir, 'tmp-'));
  }

  /** Runs in the rig's folder unless `cwd` is given, and throws with the output on failure. */
  run(command: string, args: readonly string[], options?: RunOptions): Promise<RunResult> {
    return this.sandbox.run(command, args, options);
  }

  /** As `run`, for a process that the test watches or interrupts. */
  spawn(command: string, args: readonly string[], options?: RunOptions): Child {
    return this.sandbox.spawn(command, args, options);
  }

  async kubectl(...args: string[]): Promise<string> {
    return (await this.run('kubectl', args)).stdout;
  }

  async get<T = KubeObject>(kind: string, name: string, namespace = 'default'): Promise<T> {
    return JSON.parse(await this.kubectl('get', kind, name, '--namespace', namespace, '--output=json')) as T;
  }

  async installCrds(...names: CrdSet[]): Promise<void> {
    const files = (await Promise.all(names.map(crdFile))).map((file) => `--filename=${file}`);
    await this.kubectl('apply', '--server-side', ...files);
    // `kubectl wait` fails at once on a CRD that has no conditions yet.
    await eventually(() => this.kubectl('wait', '--for=condition=Established', ...files));
  }

  consulState(path: string): Promise<string | undefined> {
    return this.consul.state(path);
  }

  /** A further Consul, which ends with the rig. */
  startConsul(options?: ConsulOptions): Promise<Consul> {
    return startConsul(this.sandbox, options);
  }

  up(name: ServiceName): Promise<void> {
    return this.services[name].up();
  }

  down(name: ServiceName): Promise<void> {
    return this.services[name].down();
  }

  stop(): Promise<void> {
    return this.sandbox.dispose();
  }
}
