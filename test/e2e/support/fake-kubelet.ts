import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeApi } from './cluster';
import type { Service } from './sandbox';

interface Item {
  readonly metadata: { readonly name: string; readonly namespace: string };
  readonly spec: { readonly restartPolicy?: string; readonly type?: string; readonly containers?: { image: string }[] };
  readonly status: { readonly loadBalancer?: { readonly ingress?: unknown } };
}

/** A pod with this image stays Pending. */
export const IMAGE_THAT_NEVER_STARTS = 'example.com/never-starts:1';

/** The status of a pod that has just become ready. */
export function runningStatus(): object {
  const ready = { type: 'Ready', status: 'True', lastTransitionTime: new Date().toISOString() };
  return { phase: 'Running', conditions: [ready] };
}

/** Writes the statuses that a kubelet and MetalLB would, so that Helm's waits and hooks finish. Runs no container. */
export function fakeKubelet(api: KubeApi, needsPool = false): Service {
  let running = false;
  let loop = Promise.resolve();
  const repeat = async (): Promise<void> => {
    while (running) {
      // Objects vanish mid-pass and tests take the API server down. The next pass catches up.
      await reconcile(api, needsPool).catch(() => undefined);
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

async function reconcile(api: KubeApi, needsPool: boolean): Promise<void> {
  const list = async (path: string) => (JSON.parse(await api('GET', path)) as { items: Item[] }).items;
  const setStatus = (plural: string, { metadata }: Item, status: object, group = '/api/v1') =>
    api('PATCH', `${group}/namespaces/${metadata.namespace}/${plural}/${metadata.name}/status`, { status });

  for (const pod of await list('/api/v1/pods?fieldSelector=status.phase%3DPending')) {
    if (pod.spec.containers?.some(({ image }) => image === IMAGE_THAT_NEVER_STARTS)) continue;
    await setStatus('pods', pod, pod.spec.restartPolicy === 'Always' ? runningStatus() : { phase: 'Succeeded' });
  }

  if (needsPool && (await list('/apis/metallb.io/v1beta1/ipaddresspools')).length === 0) return;
  const address = { loadBalancer: { ingress: [{ ip: '127.0.0.1' }] } };
  const lacksAddress = ({ status }: Item) => !status.loadBalancer?.ingress;
  const balancers = (await list('/api/v1/services')).filter(({ spec }) => spec.type === 'LoadBalancer');
  for (const service of balancers.filter(lacksAddress)) await setStatus('services', service, address);
  // Traefik copies its Service's address to each Ingress.
  const networking = '/apis/networking.k8s.io/v1';
  for (const ingress of needsPool && balancers.length > 0 ? await list(`${networking}/ingresses`) : []) {
    if (lacksAddress(ingress)) await setStatus('ingresses', ingress, address, networking);
  }
}
