// Compares keelson's Pod Security with that of real API servers, on dry runs of pods.
import fc from 'fast-check';
import { podSecurityValidator } from '../../lib/kubernetes/pod-security';
import { getKey, isMap, type JsonMap } from '../../lib/values/json';
import { mapValues } from '../../lib/values/collections';
import { Rig } from './support';

/** What to merge into a pod that meets every control. A null removes a field. */
interface Change {
  readonly annotations?: JsonMap;
  readonly spec?: JsonMap;
  readonly main?: JsonMap;
  readonly init?: JsonMap;
}

const inContainers = (change: JsonMap): Change[] => [{ main: change }, { init: change }];
const ofContainers = (securityContext: JsonMap): Change[] => inContainers({ securityContext });
const ofPod = (securityContext: JsonMap): Change => ({ spec: { securityContext } });
const ofBoth = (securityContext: JsonMap): Change[] => [ofPod(securityContext), ...ofContainers(securityContext)];
const volume = (source: JsonMap): Change => ({ spec: { volumes: [{ name: 'data', ...source }] } });
const annotation = (key: string, ...values: string[]): Change[] =>
  values.map((value) => ({ annotations: { [key]: value } }));

const WINDOWS: Change = {
  spec: { os: { name: 'windows' }, securityContext: { seccompProfile: null } },
  main: { securityContext: null },
  init: { securityContext: null },
};
const SYSCTLS = `kernel.msgmax kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_local_reserved_ports
  net.ipv4.ip_unprivileged_port_start net.ipv4.ping_group_range net.ipv4.tcp_fin_timeout net.ipv4.tcp_keepalive_intvl
  net.ipv4.tcp_keepalive_probes net.ipv4.tcp_keepalive_time net.ipv4.tcp_notsent_lowat net.ipv4.tcp_rmem
  net.ipv4.tcp_syncookies net.ipv4.tcp_wmem`.split(/\s+/);
const CAPABILITIES = [
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD SETFCAP SETGID SETPCAP SETUID SYS_CHROOT'.split(' '),
  ...['NET_BIND_SERVICE', 'NET_RAW', 'CAP_CHOWN', 'ALL'].map((name) => [name]),
];

const CHANGES: readonly Change[] = [
  {},
  WINDOWS,
  { ...WINDOWS, spec: { ...WINDOWS.spec, securityContext: null } },
  { ...WINDOWS, spec: { ...WINDOWS.spec, os: { name: 'linux' } } },
  ...['hostNetwork', 'hostPID', 'hostIPC'].flatMap((key) => [true, false].map((on) => ({ spec: { [key]: on } }))),
  ...[0, 8080].flatMap((hostPort) => inContainers({ ports: [{ containerPort: 8080, hostPort }] })),
  ...ofContainers({ privileged: true, allowPrivilegeEscalation: null }),
  ...ofContainers({ privileged: false }),
  ...[true, null].flatMap((allowPrivilegeEscalation) => ofContainers({ allowPrivilegeEscalation })),
  ...CAPABILITIES.flatMap((add) => ofContainers({ capabilities: { add } })),
  ...[null, [], ['all'], ['NET_RAW', 'ALL']].flatMap((drop) => ofContainers({ capabilities: { drop } })),
  ...[false, null].flatMap((runAsNonRoot) => ofBoth({ runAsNonRoot })),
  ...[0, 1000].flatMap((runAsUser) => ofBoth({ runAsUser })),
  { spec: { hostUsers: false, securityContext: { runAsNonRoot: null, runAsUser: 0 } } },
  ...[{ runAsNonRoot: true }, { seccompProfile: { type: 'RuntimeDefault' } }].flatMap((setting): Change[] => {
    const [removed, own] = [ofPod(mapValues<unknown, null>(setting, () => null)), { securityContext: setting }];
    return [removed, { ...removed, main: own }, { ...removed, main: own, init: own }] as Change[];
  }),
  ...['seccompProfile', 'appArmorProfile'].flatMap((key) => [
    ...ofBoth({ [key]: { type: 'Unconfined' } }),
    ...ofBoth({ [key]: { type: 'Localhost', localhostProfile: 'own' } }),
  ]),
  ...annotation('container.apparmor.security.beta.kubernetes.io/main', 'unconfined', 'runtime/default', 'localhost/a'),
  ...[
    'seccomp.security.alpha.kubernetes.io/pod',
    ...['main', 'absent'].map((name) => `container.seccomp.security.alpha.kubernetes.io/${name}`),
  ]
    .flatMap((key) => annotation(key, 'unconfined', 'docker/default'))
    .map((change) => ({ ...change, ...ofPod({ seccompProfile: null }) })),
  ...['container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t', 'spc_t'].map((type) =>
    ofPod({ seLinuxOptions: { type } }),
  ),
  ...['type', 'user', 'role', 'level'].flatMap((key) => ofBoth({ seLinuxOptions: { [key]: 'own' } })),
  ...['Default', 'Unmasked'].map((procMount) => ({
    spec: { hostUsers: false },
    main: { securityContext: { procMount } },
  })),
  ...ofBoth({ windowsOptions: { hostProcess: false } }),
  { spec: { hostNetwork: true, securityContext: { windowsOptions: { hostProcess: true } } } },
  ...SYSCTLS.map((name) => ofPod({ sysctls: [{ name, value: '1' }] })),
  ...['httpGet', 'tcpSocket'].flatMap((action) =>
    ['', 'db.example.com'].flatMap((host) => {
      const handler = { [action]: { host, port: 80 } };
      return [
        ...['livenessProbe', 'readinessProbe', 'startupProbe'].map((key) => ({ main: { [key]: handler } })),
        ...['postStart', 'preStop'].map((key) => ({ main: { lifecycle: { [key]: handler } } })),
      ];
    }),
  ),
  volume({}),
  volume({ configMap: { name: 'a' } }),
  volume({ csi: { driver: 'example.com' } }),
  volume({ persistentVolumeClaim: { claimName: 'a' } }),
  volume({ hostPath: { path: '/data' } }),
  volume({ nfs: { server: 'example.com', path: '/data' } }),
  volume({ gitRepo: { repository: 'a' } }),
  volume({ flexVolume: { driver: 'a' } }),
];

/** Each side of every version that changed a control, and one that is later than both servers. */
const VERSIONS = [7, 8, 18, 19, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 40].map(
  (minor) => `v1.${minor}`,
);

function merge(base: JsonMap, change: JsonMap = {}): JsonMap {
  const merged = mapValues(change, (value, key) => {
    const old = getKey(base, key);
    return isMap(old) && isMap(value) ? merge(old, value) : value;
  });
  return { ...base, ...merged };
}

function podWith(changes: readonly Change[], namespace: string): JsonMap {
  const part = (key: keyof Change, base: JsonMap): JsonMap =>
    changes.reduce((sum, each) => merge(sum, each[key]), base);
  const securityContext = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
  const container = (name: 'main' | 'init'): JsonMap => part(name, { name, image: 'web', securityContext });
  const spec = part('spec', { securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } } });
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'web', namespace, annotations: part('annotations', {}) },
    spec: { ...spec, containers: [container('main')], initContainers: [container('init')] },
  };
}

const LEVELS = ['baseline', 'restricted'];
const NAMESPACES = LEVELS.flatMap((level) =>
  [...VERSIONS, 'latest'].map((version) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: {
      name: `${level}-${version.replace('.', '-')}`,
      labels: { 'pod-security.kubernetes.io/enforce': level, 'pod-security.kubernetes.io/enforce-version': version },
    },
  })),
);

/** Each change under the latest standard, then on both sides of each version that changes its verdict, then mixes. */
function podsFor(isRefused: (pod: JsonMap) => boolean): JsonMap[] {
  const names = NAMESPACES.map(({ metadata }) => metadata.name);
  const singles = CHANGES.flatMap((change) =>
    LEVELS.flatMap((level) => {
      const pods = names.filter((name) => name.startsWith(level)).map((name) => podWith([change], name));
      const verdicts = pods.map(isRefused);
      return pods.filter(
        (_, at) => verdicts[at] !== verdicts[at + 1] || verdicts[at] === !(verdicts[at - 1] ?? verdicts[at]),
      );
    }),
  );
  const mix = fc.tuple(
    fc.array(fc.constantFrom(...CHANGES), { minLength: 1, maxLength: 3 }),
    fc.constantFrom(...names),
  );
  const mixes = fc.sample(mix, { seed: 1, numRuns: 300, unbiased: true });
  return [...singles, ...mixes.map(([changes, name]) => podWith(changes, name))];
}

describe.each(['1.31', '1.34'] as const)('Kubernetes %s', (kubernetes) => {
  let rig: Rig;

  beforeAll(async () => {
    rig = await Rig.start({ kubernetes, controllers: false });
    for (const namespace of NAMESPACES) {
      await rig.api('POST', '/api/v1/namespaces', namespace);
      await rig.api('POST', `/api/v1/namespaces/${namespace.metadata.name}/serviceaccounts`, {
        metadata: { name: 'default' },
      });
    }
  });

  afterAll(() => rig.stop());

  /** The server's refusal, or the empty string. */
  const refusalOf = (path: string, object: object): Promise<string> =>
    rig.api('POST', `/api/v1/namespaces${path}?dryRun=All`, object).then(() => '', String);

  test('refuses exactly the pods that keelson refuses', async () => {
    const judge = podSecurityValidator(NAMESPACES, Number(kubernetes.slice(2)));
    const isRefused = (pod: JsonMap): boolean => judge(pod).some(({ severity }) => severity === undefined);
    const counts = { admitted: 0, refused: 0, invalid: 0 };
    const disagreements: string[] = [];
    for (const pod of podsFor(isRefused)) {
      const refusal = await refusalOf(`/${(pod.metadata as JsonMap).namespace as string}/pods`, pod);
      // Two changes can contradict each other. Such a pod does not get as far as Pod Security.
      const verdict = refusal === '' ? 'admitted' : refusal.includes('violates PodSecurity') ? 'refused' : 'invalid';
      counts[verdict]++;
      if (verdict !== 'invalid' && (verdict === 'refused') !== isRefused(pod))
        disagreements.push(`${JSON.stringify(pod)}: ${refusal || 'admitted'}`);
    }
    expect(disagreements).toEqual([]);
    expect(Math.min(counts.admitted, counts.refused)).toBeGreaterThan(250);
    expect(counts.invalid).toBeLessThan(30);
  });

  test('refuses exactly the labels that keelson refuses', async () => {
    const judge = podSecurityValidator([], undefined);
    const verdicts = { server: [] as string[], keelson: [] as string[] };
    for (const name of ['enforce', 'audit', 'warn', 'enforce-version', 'audit-version', 'warn-version', 'enforced']) {
      for (const value of ['baseline', 'Baseline', '', 'latest', 'v1.0', 'v1.99', 'v1.031', '1.31', 'v1.31.4']) {
        const labels = { [`pod-security.kubernetes.io/${name}`]: value };
        const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'trial', labels } };
        if (await refusalOf('', namespace)) verdicts.server.push(`${name}=${value}`);
        if (judge(namespace).some(({ severity }) => severity === undefined)) verdicts.keelson.push(`${name}=${value}`);
      }
    }
    expect(verdicts.server).toContain('enforce=Baseline');
    expect(verdicts.keelson).toEqual(verdicts.server);
  });
});
