import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeApi } from './cluster';
import type { Service } from './sandbox';

interface Item {
  readonly metadata: { readonly name: string; readonly namespace: string };
  readonly spec: { readonly restartPolicy?: string; readonly type?: string };
  readonly status: { readonly loadBalancer?: { readonly ingress?: unknown } };
}

/** Writes the statuses that a kubelet and MetalLB would, so that Helm's waits and hooks finish. Runs no container. */
export function fakeKubelet(api: KubeApi): Service {
  let running = false;
  let loop = Promise.resolve();
  const repeat = async (): Promise<void> => {
    while (running) {
      // Objects vanish mid-pass and tests take the API server down. The next pass catches up.
      await reconcile(api).catch(() => undefined);
      await sleep(250);
    }
  };
  return {
    up: () => {
      if (!running) {
        running = true;
        loop = repeat();
      }
      return Promise.resolve();
    },
    down: () => {
      running = false;
      return loop;
    },
  };
}

/** Without a Node, a DaemonSet asks for no pod, and so Pod Security never gets to reject one. */
export async function registerNode(api: KubeApi): Promise<void> {
  const labels = { 'kubernetes.io/hostname': 'rig', 'kubernetes.io/os': 'linux' };
  await api('POST', '/api/v1/nodes', { metadata: { name: 'rig', labels } });
  // Admission taints a new Node as not ready, and no controller here lifts that.
  await api('PATCH', '/api/v1/nodes/rig', { spec: { taints: null } });
}

async function reconcile(api: KubeApi): Promise<void> {
  const list = async (path: string) => (JSON.parse(await api('GET', `/api/v1/${path}`)) as { items: Item[] }).items;
  const setStatus = (plural: string, { metadata }: Item, status: object) =>
    api('PATCH', `/api/v1/namespaces/${metadata.namespace}/${plural}/${metadata.name}/status`, { status });

  for (const pod of await list('pods?fieldSelector=status.phase%3DPending')) {
    const conditions = [{ type: 'Ready', status: 'True', lastTransitionTime: new Date().toISOString() }];
    const status = pod.spec.restartPolicy === 'Always' ? { phase: 'Running', conditions } : { phase: 'Succeeded' };
    await setStatus('pods', pod, status);
  }
  for (const service of await list('services')) {
    if (service.spec.type === 'LoadBalancer' && !service.status.loadBalancer?.ingress) {
      await setStatus('services', service, { loadBalancer: { ingress: [{ ip: '127.0.0.1' }] } });
    }
  }
}
