// Stands in for the controllers that make one object wait for another. It shares nothing with keelson's tables.
import { setTimeout as sleep } from 'node:timers/promises';
import { apply, type Loose } from './argo-cd';
import { runningStatus } from './fake-kubelet';
import type { Rig } from './rig';
import { eventually } from './wait';

const CUSTOM = {
  stores: ['external-secrets.io', 'v1', 'SecretStore'],
  externalSecrets: ['external-secrets.io', 'v1', 'ExternalSecret'],
  issuers: ['cert-manager.io', 'v1', 'Issuer'],
  certificates: ['cert-manager.io', 'v1', 'Certificate'],
  pools: ['metallb.io', 'v1beta1', 'IPAddressPool'],
} as const;

const pluralOf = (kind: string) => `${kind.toLowerCase()}s`;

/** Each collection's API and its plural. */
const COLLECTIONS = {
  pods: ['/api/v1', 'pods'],
  secrets: ['/api/v1', 'secrets'],
  maps: ['/api/v1', 'configmaps'],
  claims: ['/api/v1', 'persistentvolumeclaims'],
  services: ['/api/v1', 'services'],
  storageClasses: ['/apis/storage.k8s.io/v1', 'storageclasses'],
  ingresses: ['/apis/networking.k8s.io/v1', 'ingresses'],
  ingressClasses: ['/apis/networking.k8s.io/v1', 'ingressclasses'],
  ...(Object.fromEntries(
    Object.entries(CUSTOM).map(([key, [group, version, kind]]) => [key, [`/apis/${group}/${version}`, pluralOf(kind)]]),
  ) as Record<keyof typeof CUSTOM, string[]>),
};

type Collection = keyof typeof COLLECTIONS;

/** Replaces the rig's kubelet until the rig ends. Every object's name has to be unique in the cluster. */
export async function startFakeControllers(rig: Rig): Promise<void> {
  await rig.down('kubelet');
  await apply(rig, ...Object.values(CUSTOM).map(([group, version, kind]) => crd(group, version, kind)));
  await eventually(() => reconcile(rig));
  let running = true;
  const loop = (async () => {
    while (running) {
      // An object may change in mid-pass. The next pass catches up.
      await reconcile(rig).catch(() => undefined);
      await sleep(700);
    }
  })();
  rig.sandbox.defer(() => {
    running = false;
    return loop;
  });
}

function crd(group: string, name: string, kind: string): object {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const versions = [{ name, served: true, storage: true, subresources: { status: {} }, schema }];
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${pluralOf(kind)}.${group}` },
    spec: { group, scope: 'Namespaced', names: { kind, plural: pluralOf(kind) }, versions },
  };
}

async function reconcile({ api }: Rig): Promise<void> {
  const lists = Object.entries(COLLECTIONS).map(async ([key, [base, plural]]) => [
    key,
    JSON.parse(await api('GET', `${base}/${plural}`)).items,
  ]);
  const all: Record<Collection, Loose[]> = Object.fromEntries(await Promise.all(lists));
  const find = (collection: Collection, name: string) => all[collection].find(({ metadata }) => metadata.name === name);
  const setStatus = (collection: Collection, { metadata }: Loose, status: object) => {
    const [base, plural] = COLLECTIONS[collection];
    return api('PATCH', `${base}/namespaces/${metadata.namespace}/${plural}/${metadata.name}/status`, { status });
  };
  const isReady = (object: Loose) => object?.status?.conditions[0].status === 'True';
  /** External Secrets and cert-manager report a failure, which Argo CD reads as Degraded. */
  const judge = async (
    collection: Collection,
    works: (spec: Loose) => unknown,
    secretOf?: (object: Loose) => string,
  ) => {
    for (const object of all[collection].filter((each) => !isReady(each))) {
      const status = works(object.spec) ? 'True' : 'False';
      const name = status === 'True' && secretOf?.(object);
      if (name && !find('secrets', name))
        await api('POST', `/api/v1/namespaces/${object.metadata.namespace}/secrets`, { metadata: { name } });
      if (object.status?.conditions[0].status !== status)
        await setStatus(collection, object, { conditions: [{ type: 'Ready', status, message: status }] });
    }
  };
  const hasSecret = (name: string | undefined) => name === undefined || find('secrets', name);
  await judge('stores', ({ provider }) => hasSecret(provider.vault.auth?.tokenSecretRef.name));
  await judge('issuers', ({ ca }) => hasSecret(ca?.secretName));
  await judge(
    'externalSecrets',
    (spec) => isReady(find('stores', spec.secretStoreRef.name)),
    ({ metadata }) => metadata.name,
  );
  await judge(
    'certificates',
    (spec) => isReady(find('issuers', spec.issuerRef.name)),
    ({ spec }) => spec.secretName,
  );

  const volumes = all.pods.flatMap(({ spec }) => spec.volumes ?? []);
  for (const claim of all.claims.filter(({ status }) => status.phase !== 'Bound')) {
    const mode = find('storageClasses', claim.spec.storageClassName)?.volumeBindingMode;
    const hasPod = volumes.some((volume) => volume.persistentVolumeClaim?.claimName === claim.metadata.name);
    if (mode === 'Immediate' || (mode && hasPod)) await setStatus('claims', claim, { phase: 'Bound' });
  }
  const canMount = ({ secret, configMap, persistentVolumeClaim: claim }: Loose) =>
    hasSecret(secret?.secretName) &&
    (!configMap || find('maps', configMap.name)) &&
    (!claim || find('claims', claim.claimName)?.status.phase === 'Bound');
  for (const pod of all.pods.filter(({ status }) => status.phase === 'Pending')) {
    if (!(pod.spec.volumes ?? []).every(canMount)) continue;
    await setStatus('pods', pod, pod.spec.restartPolicy === 'Always' ? runningStatus() : { phase: 'Succeeded' });
  }

  const address = { loadBalancer: { ingress: [{ ip: '127.0.0.1' }] } };
  const lacksAddress = ({ status }: Loose) => !status.loadBalancer?.ingress;
  for (const service of all.services.filter(lacksAddress)) {
    if (find('pools', service.metadata.annotations?.['metallb.io/address-pool']))
      await setStatus('services', service, address);
  }
  for (const ingress of all.ingresses.filter(lacksAddress)) {
    if (find('ingressClasses', ingress.spec.ingressClassName)) await setStatus('ingresses', ingress, address);
  }
}
