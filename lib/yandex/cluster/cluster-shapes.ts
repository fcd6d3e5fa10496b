import {
  either,
  flag,
  integer,
  isDeferred,
  labelName,
  listOf,
  mapOf,
  matching,
  oneOf,
  required,
  text,
  textOrToken,
} from '../../extend';
import type { Fields, Shape } from '../../extend';
import { parseAddress, parseCidr } from '../../kubernetes/ip-addresses';
import { LABEL_KEY, LABEL_VALUE } from '../../kubernetes/names';
import { CLOUD_CONTROLLER } from '../addons/cloud-controller';
import { CNI } from '../addons/cni';
import { CLOUD_ID, CLOUD_LABEL_KEY, CLOUD_LABEL_VALUE, SSH_DESTINATION } from '../formats';
import type {
  ClusterctlOptions,
  ControlPlaneProps,
  HealthCheckProps,
  NodeGroupProps,
  NodeTaint,
  WorkerPoolProps,
  YandexClusterProps,
  YandexSubnet,
} from './cluster-props';
import { CONTROL_PLANE_KUBEADM, KUBEADM, SSH_KEYS } from './kubeadm-shapes';
import { MACHINE } from './machine';
import { explainedObject } from './unsupported-props';

/** For a value in a machine template. The shape already refuses a token, and this explains why in the fix. */
function hashed(shape: Shape): Shape {
  const fix =
    'Give a value that is known at synthesis. Machines are replaced when their template gets a new name, which is a hash of its content, and only the ids of its subnet and image can be tokens.';
  return {
    ...shape,
    read: (value, at, report) =>
      shape.read(value, at, (problem) =>
        report(problem.message.includes('Terraform token') ? { ...problem, fix } : problem),
      ),
  };
}

const isBoolean = (value: unknown): boolean => typeof value === 'boolean';
const OFF = matching('false, or left out to have it on', (value) => value === false);
export const orOff = (shape: Shape): Shape => either(isBoolean, OFF, shape);

export const ID = textOrToken(CLOUD_ID);
export const KNOWN_ID = hashed(text(CLOUD_ID));
export const ZONE = hashed(text({ pattern: /^[a-z][-a-z0-9]*$/, expected: 'a zone such as ru-central1-a' }));
export const VERSION = text({
  // Cluster API cannot write kubeadm's configuration for anything before v1.15.
  pattern: /^v1\.(1[5-9]|[2-9]\d)\.(0|[1-9]\d*)([-+][-+.0-9A-Za-z]+)?$/,
  expected: 'a full version of Kubernetes, 1.15 or later, that starts with "v", such as v1.31.4',
});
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

const SUBNET: Shape = explainedObject<YandexSubnet>({ id: required(ID), zone: required(ZONE) });
const GROUP_FIELDS: Fields<NodeGroupProps> = {
  machine: hashed(MACHINE),
  imageId: ID,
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
  kubeadm: hashed(KUBEADM),
  allowDeletion: flag,
});

const SETTINGS: Fields<Omit<ClusterctlOptions, 'adopt' | 'workers'>> = {
  namespace: labelName,
  imageId: ID,
  version: VERSION,
  controlPlane: explainedObject<ControlPlaneProps>({
    ...GROUP_FIELDS,
    replicas: REPLICAS,
    kubeadm: CONTROL_PLANE_KUBEADM,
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
  labels: mapOf(CLOUD_LABEL_KEY, textOrToken(CLOUD_LABEL_VALUE)),
  sshKeys: hashed(SSH_KEYS),
  sshUser: hashed(text({ pattern: /^[a-z_][-a-z0-9_]{0,31}$/, expected: 'a Linux user name' })),
  jumpHost: textOrToken(SSH_DESTINATION),
  cloudController: orOff(CLOUD_CONTROLLER),
  cni: orOff(CNI),
  allowDeletion: flag,
};

export const CLUSTER = explainedObject<YandexClusterProps>({
  ...SETTINGS,
  name: NAME,
  folderId: required(ID),
  networkId: required(ID),
  subnet: required(SUBNET),
  imageId: required(ID),
  version: required(VERSION),
});

export const CLUSTERCTL_OPTIONS = explainedObject<ClusterctlOptions>({
  ...SETTINGS,
  adopt: flag,
  workers: orOff(WORKER_POOL),
});
