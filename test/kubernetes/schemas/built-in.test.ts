import { Addon, ManagedSecret, SecretRef } from '../../../lib';
import { builtInViolations } from '../../../lib/kubernetes/schemas/built-in';
import { TYPES } from '../../../lib/kubernetes/schemas/built-in/generated/types';
import { RULES } from '../../../lib/kubernetes/schemas/built-in/rules/all';
import { CONFIG_RULES } from '../../../lib/kubernetes/schemas/built-in/rules/config';
import { METADATA_RULES } from '../../../lib/kubernetes/schemas/built-in/rules/metadata';
import { describeViolation } from '../../../lib/kubernetes/violation';
import { formatPath, Placeholder, type TreeMap } from '../../../lib/values/json';
import { UNKNOWN } from '../../../lib/values/unknown';
import { CHART, errors, type Loose } from '../../support';
import { manifestsIn, VALID_OBJECTS } from '../../support/valid-objects';
import { addObject, completed } from '../../support/objects';
import { failuresOf } from '../../support/sweep';

// test/e2e/validation.test.ts compares the verdicts with real API servers. These tests are about what it cannot see.

class Token extends Placeholder {
  readonly mayBeMap = true;
}

const object = (apiVersion: string, kind: string, content: Loose = {}): TreeMap =>
  completed({ apiVersion, kind, metadata: { name: 'web' }, ...content });
const pod = (container: Loose, spec: Loose = {}): TreeMap =>
  object('v1', 'Pod', { spec: { containers: [{ name: 'web', image: 'web', ...container }], ...spec } });
const cronJob = (spec: Loose): TreeMap =>
  object('batch/v1', 'CronJob', {
    spec: { schedule: '@daily', jobTemplate: { spec: object('batch/v1', 'Job').spec }, ...spec },
  });

function said(manifest: TreeMap, minor?: number): string[] | undefined {
  return builtInViolations(manifest, minor)?.map(
    (violation) => `${violation.severity ?? 'error'}: ${describeViolation(violation)} ${violation.fix}`,
  );
}

const one = (pattern: RegExp): unknown[] => [expect.stringMatching(pattern)];

describe('one mistake gives one finding, which says how to mend it', () => {
  test.each<[string, TreeMap, RegExp]>([
    ['a misspelt required field', pod({ image: null, imgae: 'web' }), /`spec.containers\[0\].imgae`.* mean "image"/],
    ['a field one level too high', pod({ limits: { cpu: 1 } }), /mean "spec.containers\[0\].resources.limits"/],
    ['a field one level too low', pod({ nodeSelector: {} }), /mean "spec.nodeSelector"/],
    ['a number in quotes', pod({ ports: [{ containerPort: '80' }] }), /but is text. Write it without quotes/],
    ['a number for text', pod({ env: [{ name: 'A', value: 1 }] }), /but is a number. Put it in quotes/],
    ['a misspelt value', pod({ imagePullPolicy: 'always' }), /mean "Always"/],
    ['a unit that does not exist', pod({ resources: { limits: { memory: '512MB' } } }), /"512MB".* no B after it/],
    [
      'misspelt volumes that a mount needs',
      pod({ volumeMounts: [{ name: 'a', mountPath: '/a' }] }, { volumse: [{ name: 'a' }] }),
      /mean "volumes"/,
    ],
    [
      'a mount of a similar volume',
      pod({ volumeMounts: [{ name: 'upload', mountPath: '/a' }] }, { volumes: [{ name: 'uploads' }] }),
      /mean "uploads"/,
    ],
    ['a seventh day of the week', cronJob({ schedule: '0 3 * * 7' }), /day of the week.* from 0 to 6/],
    ['an abbreviated time zone', cronJob({ timeZone: 'PST' }), /not a known time zone/],
    ['a removed version', object('batch/v1beta1', 'CronJob'), /removed in Kubernetes 1.25. Use batch\/v1\./],
    ['a removed kind', object('policy/v1beta1', 'PodSecurityPolicy'), /removed in Kubernetes 1.25. Remove it/],
    ['a group that is too long', object('apps.k8s.io/v1', 'Deployment'), /mean Deployment in apps\/v1/],
    ['a group that is too short', object('rbac/v1', 'Role'), /mean Role in rbac.authorization.k8s.io\/v1/],
    ['a misspelt kind', object('v1', 'Configmap'), /mean ConfigMap in v1/],
  ])('%s', (_, manifest, pattern) => expect(said(manifest)).toEqual(one(new RegExp(`^error: .*${pattern.source}`))));
});

test.each<[string, TreeMap]>([
  ['memory in thousandths of a byte', pod({ resources: { limits: { memory: '512m' } } })],
  ['a repeated variable', pod({ env: [{ name: 'A' }, { name: 'A' }] })],
  ['a low node port', object('v1', 'Service', { spec: { type: 'NodePort', ports: [{ port: 80, nodePort: 80 }] } })],
])('%s is a warning', (_, manifest) => expect(said(manifest)).toEqual(one(/^warning/)));

test.each([
  ['gateway.networking.k8s.io/v1', 'Gateway'],
  ['snapshot.storage.k8s.io/v1', 'VolumeSnapshot'],
  ['autoscaling.k8s.io/v1', 'VerticalPodAutoscaler'],
  ['metrics.k8s.io/v1beta1', 'PodMetrics'],
  ['kustomize.config.k8s.io/v1beta1', 'Kustomization'],
  ['serving.example.com/v1', 'Service'],
  ['crd.projectcalico.org/v1', 'NetworkPolicy'],
])('%s %s is left to the CRDs', (apiVersion, kind) => expect(said(object(apiVersion, kind))).toBeUndefined());

describe('the version of the cluster', () => {
  const verdicts = (manifest: TreeMap, ...minors: (number | undefined)[]): string[] =>
    minors.map((minor) => said(manifest, minor)?.[0]?.split(':')[0] ?? 'fine');

  test('decides about a field or a kind that only some versions have', () => {
    const newer = pod({}, { hostnameOverride: 'a' });
    expect(verdicts(newer, undefined, 33, 34, 40)).toEqual(['fine', 'error', 'fine', 'fine']);
    expect(said(newer, 33)).toEqual(one(/came with Kubernetes 1.34, and the cluster has 1.33/));
    const older = object('flowcontrol.apiserver.k8s.io/v1beta2', 'FlowSchema');
    expect(verdicts(older, undefined, 28, 29)).toEqual(['fine', 'fine', 'error']);
    expect(verdicts(object('batch/v1beta1', 'CronJob'), 24, 25)).toEqual(['fine', 'error']);
  });

  test('decides about a rule that was relaxed or tightened', () => {
    expect(verdicts(pod({ env: [{ name: '1 a' }] }), undefined, 31, 32)).toEqual(['fine', 'error', 'fine']);
    const zoned = cronJob({ schedule: 'CRON_TZ=UTC 0 3 * * *' });
    expect(verdicts(zoned, undefined, 28, 29)).toEqual(['warning', 'fine', 'error']);
    const template = { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web' }] } };
    const database = object('apps/v1', 'StatefulSet', { spec: { template } });
    expect(verdicts(database, undefined, 33, 34)).toEqual(['warning', 'warning', 'error']);
  });

  test('outside the tables makes an unknown name a warning, unless it is a near miss', () => {
    for (const unknown of [pod({}, { workloadRef: {} }), object('scheduling.k8s.io/v1alpha1', 'Workload')])
      expect(verdicts(unknown, undefined, 34, 40, 20)).toEqual(['error', 'error', 'warning', 'warning']);
    expect(verdicts(pod({}, { dnsPolicy: 'Nearest' }), 34, 40)).toEqual(['error', 'warning']);
    for (const slip of [
      pod({}, { hostnam: 'a' }),
      pod({}, { dnsPolicy: 'none' }),
      object('apps/v1', 'Deploymnt'),
      object('v1', 'Deployment'),
    ])
      expect(verdicts(slip, 40, 20)).toEqual(['error', 'error']);
  });
});

test('a token in any place of a valid object raises nothing', () => {
  const places: { parent: Loose; path: (string | number)[]; root: TreeMap }[] = [];
  const visit = (parent: Loose, path: (string | number)[], root: TreeMap): void => {
    for (const key of typeof parent === 'object' ? Object.keys(parent) : []) {
      places.push({ parent, path: [...path, key], root });
      visit(parent[key], [...path, key], root);
    }
  };
  for (const root of manifestsIn(VALID_OBJECTS)) visit(root, [], root);
  const failures = failuresOf(
    places,
    ({ root, path }) => `${root.kind} ${formatPath(path)}`,
    ({ parent, path, root }) => {
      const key = path.at(-1) as string;
      const value = parent[key];
      const found = [new Token(), `a-${UNKNOWN}`].flatMap((token) => {
        parent[key] = token;
        return said(root, 34) ?? [];
      });
      parent[key] = value;
      if (found.length > 0) throw new Error(found.join());
    },
  );
  expect(failures).toEqual([]);
});

test('no message quotes what may be a secret', () => {
  const secret = 'hunter2 !';
  const webhooks = [{ clientConfig: { url: `http://a/${secret}`, caBundle: secret } }];
  const manifests = [
    object('v1', 'Secret', { data: { a: secret }, stringData: { [secret]: '' } }),
    object('v1', 'Secret', { metadata: { labels: { a: secret } } }),
    object('v1', 'ConfigMap', { binaryData: { a: secret } }),
    object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', { webhooks }),
    pod({ env: [{ name: `A=${secret}` }], args: secret }),
  ];
  for (const messages of manifests.map((manifest) => said(manifest)?.join())) {
    expect(messages).toContain('error');
    expect(messages).not.toContain('hunter2');
  }
});

test('every rule is for a type that the tables have', () => {
  const types = Object.keys({ ...RULES, ...CONFIG_RULES, ...METADATA_RULES });
  expect(types.filter((type) => !(type in TYPES))).toEqual([]);
});

describe('synthesis', () => {
  const secret = (props: Loose): string[] =>
    errors((cluster) => new ManagedSecret(cluster, 'web', { namespace: 'shop', ...props }));
  const ref = SecretRef.named('key');

  test('judges the keys and the size of a ManagedSecret by what is known of it', () => {
    expect(secret({ type: 'kubernetes.io/tls', data: { 'tls.key': ref } })).toEqual(one(/needs tls.crt/));
    expect(secret({ data: { a: `${ref}${'x'.repeat(2 ** 20 + 1)}` } })).toEqual(one(/the limit is 1 MiB/));
    expect(secret({ data: { a: `${ref}${'x'.repeat(2 ** 20)}` } })).toEqual([]);
    expect(secret({ type: 'kubernetes.io/dockerconfigjson', data: { '.dockerconfigjson': ref } })).toEqual([]);
  });

  test('does not also miss a key whose value it has refused', () => {
    const data = { 'tls.crt': ref, 'tls.key': 'literal' };
    expect(secret({ type: 'kubernetes.io/tls', data })).toEqual(one(/is not a SecretRef/));
  });

  test("takes capitals in an annotation's prefix, and not in a label's", () => {
    const keys = { 'Example.com/owner': 'shop' };
    const problems = errors((cluster) => {
      addObject(cluster, 'example.com/v1', 'Widget', 'a', { metadata: { annotations: keys } });
      addObject(cluster, 'example.com/v1', 'Widget', 'b', { metadata: { labels: keys } });
      new ManagedSecret(cluster, 'c', { namespace: 'shop', data: { key: ref }, annotations: keys });
      new Addon(cluster, 'd', { ...CHART, syncPolicy: { managedNamespaceMetadata: { annotations: keys } } });
    });
    expect(problems).toEqual(one(/^prod\/b: .*`metadata.labels\["Example.com\/owner"\]` has a key/));
  });
});
