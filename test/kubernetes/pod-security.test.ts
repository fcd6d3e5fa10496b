import { Addon } from '../../lib';
import { podSecurityValidator } from '../../lib/kubernetes/pod-security';
import { describeViolation } from '../../lib/kubernetes/violation';
import { formatPath, Placeholder, type TreeMap } from '../../lib/values/json';
import { UNKNOWN } from '../../lib/values/unknown';
import { CHART, errors, synth, type Loose } from '../support';
import { addObject } from '../support/objects';
import { failuresOf } from '../support/sweep';

// test/e2e/pod-security.test.ts compares each control with real API servers.

class Token extends Placeholder {
  readonly mayBeMap = true;
}

const labelsOf = (labels: Loose): Loose =>
  Object.fromEntries(Object.entries(labels).map(([name, value]) => [`pod-security.kubernetes.io/${name}`, value]));
const namespace = (labels: Loose): TreeMap => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'shop', labels: labelsOf(labels) },
});
const object = (apiVersion: string, kind: string, spec: Loose): TreeMap => ({
  apiVersion,
  kind,
  metadata: { name: 'web', namespace: 'shop' },
  spec,
});
const podSpec = (container: Loose = {}, spec: Loose = {}): Loose => ({
  containers: [{ name: 'web', image: 'web', ...container }],
  ...spec,
});
const pod = (container?: Loose, spec?: Loose): TreeMap => object('v1', 'Pod', podSpec(container, spec));

const BASELINE = namespace({ enforce: 'baseline' });
const RESTRICTED = namespace({ enforce: 'restricted' });
const HOST_PORT = { ports: [{ containerPort: 80, hostPort: 80 }] };
const CONFINED = { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } };
const template = { metadata: { labels: { app: 'web' } }, spec: podSpec(HOST_PORT) };

function judge(subject: TreeMap, namespaces: TreeMap[], minor?: number): string[] {
  const violations = podSecurityValidator([...namespaces, subject], minor)(subject);
  return violations.map(({ severity = 'error', path }) => `${severity} ${formatPath(path)}`);
}

test('synthesis names the field, the level and the namespace, whose labels may come from an addon', () => {
  const found = errors((cluster) => {
    new Addon(cluster, 'db', { ...CHART, namespace: 'shop', namespaceLabels: labelsOf({ enforce: 'baseline' }) });
    const spec = { selector: { matchLabels: { app: 'web' } }, template };
    addObject(cluster, 'apps/v1', 'Deployment', 'web', { metadata: { namespace: 'shop' }, spec });
  });
  expect(found).toEqual([
    expect.stringContaining(
      'prod/web: Deployment shop/web: `spec.template.spec.containers[0].ports[0].hostPort` is 80, so the Pod ' +
        'Security level "baseline" of namespace "shop" refuses the pod.\n  Remove it and reach the port through a ' +
        'Service, or label the namespace pod-security.kubernetes.io/enforce=privileged.',
    ),
  ]);
});

test.each([
  ['error', 'v1', 'ReplicationController', { template }],
  ['error', 'apps/v1', 'DaemonSet', { template }],
  ['error', 'apps/v1', 'StatefulSet', { template, replicas: 1 }],
  ['error', 'batch/v1', 'Job', { template, suspend: false }],
  ['warning', 'apps/v1', 'Deployment', { template, replicas: 0 }],
  ['warning', 'apps/v1', 'Deployment', { template, replicas: new Token() }],
  ['warning', 'apps/v1', 'Deployment', { template, paused: true }],
  ['warning', 'batch/v1', 'Job', { template, suspend: true }],
  ['warning', 'batch/v1', 'CronJob', { jobTemplate: { spec: { template } } }],
])('a refused template is an error only if pods must start: %s for %s %s (%#)', (severity, apiVersion, kind, spec) => {
  expect(judge(object(apiVersion, kind, spec), [BASELINE])).toEqual([expect.stringMatching(`^${severity} .*hostPort`)]);
});

test('nothing is judged without a level, or in a custom kind with a built-in name', () => {
  for (const namespaces of [[], [namespace({})], [namespace({ enforce: 'privileged', audit: 'restricted' })]])
    expect(judge(pod(HOST_PORT), namespaces)).toEqual([]);
  expect(judge(object('example.com/v1', 'Deployment', { template }), [BASELINE])).toEqual([]);
});

test('`warn` adds a warning for each field that `enforce` lets pass', () => {
  const subject = pod({ securityContext: { ...CONFINED, privileged: true, runAsNonRoot: true } });
  expect(judge(subject, [namespace({ enforce: 'baseline', warn: 'restricted' })])).toEqual([
    'error spec.containers[0].securityContext.privileged',
    'warning spec.securityContext.seccompProfile',
  ]);
});

test('a field that both levels forbid is reported once, in ephemeral containers too', () => {
  const debug = { securityContext: { ...CONFINED, capabilities: { drop: ['ALL'], add: ['SYS_PTRACE'] } } };
  const securityContext = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
  const spec = { securityContext, ephemeralContainers: [debug], volumes: [{ name: 'a', hostPath: { path: '/' } }] };
  expect(judge(pod({ securityContext: CONFINED }, spec), [RESTRICTED])).toEqual([
    'error spec.ephemeralContainers[0].securityContext.capabilities.add[0]',
    'error spec.volumes[0].hostPath',
  ]);
});

test('of two definitions of a namespace, the more lenient one counts', () => {
  expect(judge(pod(HOST_PORT), [BASELINE, namespace({})])).toEqual([]);
  expect(judge(pod(HOST_PORT), [RESTRICTED, namespace({ warn: 'baseline' }), BASELINE])).toEqual([
    'warning spec.containers[0].ports[0].hostPort',
  ]);
});

test("without the cluster's version, what only some versions refuse is a warning that names them", () => {
  const sysctls = [{ name: 'net.ipv4.tcp_rmem', value: '1' }];
  const subject = pod({ livenessProbe: { tcpSocket: { host: 'db', port: 1 } } }, { securityContext: { sysctls } });
  const violations = podSecurityValidator([BASELINE], undefined)(subject);
  expect(violations.map((each) => `${each.severity} ${describeViolation(each)}`)).toEqual([
    expect.stringMatching(/^warning .*tcpSocket.host` is set.* from Kubernetes 1.34 on/),
    expect.stringMatching(/^warning .*tcp_rmem.* up to Kubernetes 1.31/),
  ]);
  expect(judge(subject, [namespace({ enforce: 'baseline', 'enforce-version': 'v1.30' })])).toEqual([
    'error spec.securityContext.sysctls[0].name',
  ]);
});

test('from 1.35, a pod in a user namespace may run as root, and under baseline unmask /proc', () => {
  const securityContext = { ...CONFINED, runAsUser: 0, procMount: 'Unmasked', seccompProfile: { type: 'Localhost' } };
  const subject = pod({ securityContext }, { hostUsers: false });
  const procMount = 'error spec.containers[0].securityContext.procMount';
  expect(judge(subject, [BASELINE], 34)).toEqual([procMount]);
  expect(judge(subject, [BASELINE], 35)).toEqual([]);
  expect(judge(subject, [RESTRICTED], 34)).toHaveLength(3);
  expect(judge(subject, [RESTRICTED], 35)).toEqual([procMount]);
});

test('an unknown value anywhere raises nothing, and a malformed one does not crash', () => {
  const securityContext = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' }, sysctls: [{}] };
  const valid = [RESTRICTED, pod({ securityContext: CONFINED }, { securityContext, volumes: [{ emptyDir: {} }] })];
  const variants = (value: Loose, other: unknown): Loose[] => [
    other,
    ...Object.keys(typeof value === 'object' ? value : {}).flatMap((key) =>
      variants(value[key], other).map((item) => Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: item })),
    ),
  ];
  const violationsWith = (other: unknown): string[] =>
    variants(valid, other)
      .filter((objects) => Array.isArray(objects) && objects.length === 2 && !objects.includes(other))
      .flatMap((objects: TreeMap[]) => objects.flatMap(podSecurityValidator(objects, 34)).map(describeViolation));
  expect([new Token(), UNKNOWN].flatMap(violationsWith)).toEqual([]);
  expect(failuresOf([null, 1, 'text', [], [null], {}, { toString: 1 }], JSON.stringify, violationsWith)).toEqual([]);
});

describe('a wrong label', () => {
  const own = (labels: Loose) => (cluster: Loose) =>
    addObject(cluster, 'v1', 'Namespace', 'shop', { metadata: { labels: labelsOf(labels) } });

  test('is one finding, where it was given', () => {
    const namespaceLabels = labelsOf({ enforce: 'strict' });
    expect(errors((cluster) => new Addon(cluster, 'db', { ...CHART, namespaceLabels }))).toEqual([
      expect.stringMatching(/^prod\/db: .*cannot be "strict"/),
    ]);
    expect(errors(own({ enforce: 'strict' }))).toEqual([expect.stringMatching(/^prod\/shop: .*cannot be "strict"/)]);
    expect(errors(own({ enforce: 'not strict' }))).toHaveLength(1);
  });

  test('is a warning on a Namespace if the API server only ignores it', () => {
    expect(synth(own({ enforced: 'baseline' })).warnings).toEqual([expect.stringContaining('Did you mean "enforce"')]);
  });
});
