import { parseAddress, parseCidr } from '../core/addresses';
import { isDeferred } from '../core/deferred';
import { DATA_KEY, LABEL_KEY, LABEL_VALUE, labelName, objectName } from '../core/names';
import {
  either,
  flag,
  integer,
  listOf,
  mapOf,
  matching,
  oneOf,
  required,
  text,
  textOrToken,
  type Fields,
  type Format,
  type Shape,
} from '../core/shapes';
import { explainedObject } from './absent-props';
import { CLOUD_CONTROLLER, ID_PATTERN } from './cloud-controller';
import type {
  ClusterctlOptions,
  ControlPlaneKubeadmProps,
  ControlPlaneProps,
  HealthCheckProps,
  KubeadmProps,
  NodeFile,
  NodeGroupProps,
  NodeTaint,
  WorkerPoolProps,
  YandexClusterProps,
  YandexSubnet,
} from './cluster-props';
import { CNI } from './cni';
import { MACHINE } from './machine';

/** A value that ends up in a template. A token is refused by the shape itself; this adds the reason. */
function hashed(shape: Shape): Shape {
  const fix =
    'Give a value that is known at synthesis. Machines are replaced when their template gets a new name, which is a hash of its content, and the value of a token cannot be hashed.';
  return {
    ...shape,
    read: (value, at, report) =>
      shape.read(value, at, (problem) =>
        report(problem.message.includes('Terraform token') ? { ...problem, fix } : problem),
      ),
  };
}

const isBoolean = (value: unknown): boolean => typeof value === 'boolean';
const orOff = (shape: Shape): Shape =>
  either(
    isBoolean,
    matching('false, or left out to have it on', (value) => value === false),
    shape,
  );

const ID_FORMAT: Format = { pattern: ID_PATTERN, expected: 'an id of at most 50 lower-case letters and digits' };
export const ID = textOrToken(ID_FORMAT);
export const TEMPLATE_ID = hashed(text(ID_FORMAT));
export const ZONE: Shape = {
  ...hashed(text({ pattern: /^[a-z][-a-z0-9]*$/, expected: 'a zone such as ru-central1-a' })),
  fallback: 'ru-central1-a',
};
export const VERSION: Shape = {
  ...text({
    pattern: /^v(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)([-+][-+.0-9A-Za-z]+)?$/,
    expected: 'a full version that starts with "v", such as v1.31.4',
  }),
  fallback: 'invalid',
};
export const PORT = integer(1, 65535);
export const REPLICAS = integer(0, 2 ** 31 - 1);

export const CIDR = matching('an IPv4 network such as 172.25.0.0/16, with no host bits set', (value) => {
  if (typeof value !== 'string') return false;
  const range = parseCidr(value);
  return range?.bits === 32 && range.first === parseAddress(value.split('/')[0] ?? '')?.first;
});

export const BALANCER_TYPE = matching(
  '"ALB": the provider lists NLB, but its webhook rejects it',
  (value) => value === 'ALB',
);

export const NAME = text({
  pattern: /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  expected: 'lower-case letters, digits and "-", starting with a letter and not ending with "-"',
});

const SUBNET: Shape = explainedObject<YandexSubnet>({ id: required(TEMPLATE_ID), zone: required(ZONE) });
const ANY_TEXT = text({ pattern: /^/, expected: 'text' });
const ARGS = mapOf(
  { pattern: /^[A-Za-z0-9][-\w.]*$/, expected: 'the name of a flag, without its leading dashes' },
  ANY_TEXT,
);

const KUBEADM_FIELDS: Fields<KubeadmProps> = {
  kubeletArgs: ARGS,
  files: listOf(
    explainedObject<NodeFile>({
      path: required(text({ pattern: /^\/\S+$/, expected: 'an absolute path without spaces' })),
      content: ANY_TEXT,
      fromSecret: explainedObject<NodeFile['fromSecret'] & {}>({
        name: required(objectName),
        key: required(text(DATA_KEY)),
      }),
      permissions: text({ pattern: /^[0-7]{3,4}$/, expected: 'octal digits as text, such as "0640"' }),
      owner: text({ pattern: /^\w[-\w.]*(:\w[-\w.]*)?$/, expected: 'a user, or user:group' }),
    }),
  ),
  preCommands: listOf(text()),
  postCommands: listOf(text()),
};

const GROUP_FIELDS: Fields<NodeGroupProps> = {
  machine: hashed(MACHINE),
  imageId: TEMPLATE_ID,
  publicIp: hashed(flag),
  healthCheck: either(
    isBoolean,
    flag,
    explainedObject<HealthCheckProps>({
      unhealthyMinutes: integer(1, 100_000),
      startupMinutes: integer(1, 100_000),
      maxUnhealthy: either(
        (value) => typeof value === 'number',
        REPLICAS,
        text({ pattern: /^(100|[1-9]?\d)%$/, expected: 'a count, or a share such as "40%"' }),
      ),
    }),
  ),
};

export const WORKER_POOL = explainedObject<WorkerPoolProps>({
  ...GROUP_FIELDS,
  replicas: REPLICAS,
  autoscaling: explainedObject<WorkerPoolProps['autoscaling'] & {}>({
    min: required(REPLICAS),
    max: required(integer(1, 2 ** 31 - 1)),
  }),
  subnet: SUBNET,
  version: VERSION,
  nodeLabels: hashed(mapOf(LABEL_KEY, text(LABEL_VALUE))),
  taints: hashed(
    listOf(
      explainedObject<NodeTaint>({
        key: required(text(LABEL_KEY)),
        value: text(LABEL_VALUE),
        effect: required(oneOf('NoSchedule', 'PreferNoSchedule', 'NoExecute')),
      }),
    ),
  ),
  kubeadm: hashed(explainedObject(KUBEADM_FIELDS)),
});

const SETTINGS: Fields<Omit<ClusterctlOptions, 'adopt' | 'workers'>> = {
  namespace: labelName,
  imageId: TEMPLATE_ID,
  version: VERSION,
  controlPlane: explainedObject<ControlPlaneProps>({
    ...GROUP_FIELDS,
    replicas: REPLICAS,
    kubeadm: explainedObject<ControlPlaneKubeadmProps>({
      ...KUBEADM_FIELDS,
      apiServerArgs: ARGS,
      controllerManagerArgs: ARGS,
      schedulerArgs: ARGS,
      certSans: listOf(text({ pattern: /^[-\w.:*]+$/, expected: 'a DNS name or an IP address' })),
    }),
  }),
  port: PORT,
  loadBalancer: explainedObject<YandexClusterProps['loadBalancer'] & {}>({
    type: BALANCER_TYPE,
    address: matching(
      'an IPv4 address',
      (value) => typeof value === 'string' && (isDeferred(value) || parseAddress(value)?.bits === 32),
    ),
  }),
  podCidr: CIDR,
  serviceCidr: CIDR,
  labels: mapOf(
    {
      pattern: /^[a-z][-_0-9a-z]{0,62}$/,
      expected: 'at most 63 lower-case letters, digits, "-" and "_", starting with a letter',
    },
    textOrToken({ pattern: /^[-_0-9a-z]{0,63}$/, expected: 'at most 63 lower-case letters, digits, "-" and "_"' }),
  ),
  sshKeys: hashed(listOf({ ...text(), read: readSshKey })),
  sshUser: hashed(text({ pattern: /^[a-z_][-a-z0-9_]{0,31}$/, expected: 'a Linux user name' })),
  cloudController: orOff(CLOUD_CONTROLLER),
  cni: orOff(CNI),
  allowDeletion: flag,
};

/** The value is never quoted back, since it may be the private key. A final newline, as in a `.pub` file, is dropped. */
function readSshKey(...[value, at, report]: Parameters<Shape['read']>): string | undefined {
  const key = typeof value === 'string' ? value.trim() : '';
  if (!isDeferred(value) && /^(ssh|ecdsa|sk)-\S+ [A-Za-z0-9+/=]+( .*)?$/.test(key)) return key;
  const other = key.includes('PRIVATE KEY') ? 'a private key, not an SSH public key' : 'not an SSH public key';
  report({
    message: `\`${at}\` is ${isDeferred(value) ? 'a Terraform token' : other}.`,
    fix: 'Give the one line of a .pub file, such as "ssh-ed25519 AAAA... name".',
  });
  return undefined;
}

export const CLUSTER = explainedObject<YandexClusterProps>({
  ...SETTINGS,
  name: NAME,
  folderId: required(ID),
  networkId: required(ID),
  subnet: required(SUBNET),
  imageId: required(TEMPLATE_ID),
  version: required(VERSION),
});

export const CLUSTERCTL_OPTIONS = explainedObject<ClusterctlOptions>({
  ...SETTINGS,
  adopt: flag,
  workers: orOff(WORKER_POOL),
});
