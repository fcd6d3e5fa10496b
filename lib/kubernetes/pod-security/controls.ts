// The Pod Security Standards, as k8s.io/pod-security-admission applies them. Every version here is a minor version.
import { getKey, isMap, type Tree } from '../../values/json';
import { annotations, at, inContainers, inContexts, inherited, isMissing } from './fields';
import type { Field, Selector, Test } from './fields';
import { isUndecided } from '../../values/unknown';

/** The oldest server that is assumed when the cluster's version is not given, and the last that changed a control. */
export const OLDEST_SERVER = 28;
export const NEWEST_SERVER = 37;

export interface Control {
  readonly level: 'baseline' | 'restricted';
  readonly fields: Selector;
  readonly forbids: Test;
  /** The first version of the standard that has the control. */
  readonly since?: number;
  /** The first version of the standard that no longer forbids this value in this pod. */
  readonly until?: (value: Tree | undefined, pod: Field) => number | undefined;
  /** The first server that keeps the field with its default feature gates. Older ones drop it before they judge. */
  readonly sinceServer?: number;
  /** What a message says of the field. By default it gives the value. */
  readonly is?: string;
  /** A sentence without its full stop. */
  readonly fix: string;
}

const words = (text: string): string[] => text.split(/\s+/);

// A value of the wrong type is left to the schema, so that one mistake gives one finding.
const isTrue = (value: unknown): boolean => value === true;
const textOtherThan =
  (...allowed: string[]) =>
  (value: unknown): boolean =>
    typeof value === 'string' && !allowed.includes(value);
const textUnlike =
  (allowed: RegExp) =>
  (value: unknown): boolean =>
    typeof value === 'string' && !allowed.test(value);

/** From `version` on, a pod that has this setting, or that may turn out to have it, is exempt. */
function exempt(version: number, setting: string, wanted: Tree): Control['until'] {
  const select = at(setting);
  return (_, pod) =>
    select(pod, (value) => value !== wanted && !isUndecided(value)).length === 0 ? version : undefined;
}

const ON_WINDOWS = exempt(25, 'spec.os.name', 'windows');
const IN_USER_NAMESPACE = exempt(35, 'spec.hostUsers', false);

const DEFAULT_CAPABILITIES = words(`AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP
  SETGID SETPCAP SETUID SYS_CHROOT`);

const RESTRICTED_VOLUMES = words(`awsElasticBlockStore azureDisk azureFile cephfs cinder fc flexVolume flocker
  gcePersistentDisk gitRepo glusterfs hostPath iscsi nfs photonPersistentDisk portworxVolume quobyte rbd scaleIO
  storageos vsphereVolume`);

/** The first version that allows each sysctl. */
const SAFE_SYSCTLS: Readonly<Record<string, number>> = {
  'kernel.shm_rmid_forced': 0,
  'net.ipv4.ip_local_port_range': 0,
  'net.ipv4.ip_unprivileged_port_start': 0,
  'net.ipv4.ping_group_range': 0,
  'net.ipv4.tcp_syncookies': 0,
  'net.ipv4.ip_local_reserved_ports': 27,
  'net.ipv4.tcp_fin_timeout': 29,
  'net.ipv4.tcp_keepalive_intvl': 29,
  'net.ipv4.tcp_keepalive_probes': 29,
  'net.ipv4.tcp_keepalive_time': 29,
  'net.ipv4.tcp_rmem': 32,
  'net.ipv4.tcp_wmem': 32,
  'net.ipv4.tcp_notsent_lowat': 37,
  'net.ipv4.tcp_slow_start_after_idle': 37,
};

const CONTAINER_SECCOMP = 'container.seccomp.security.alpha.kubernetes.io/';
const containerNames = inContainers('name');
const isSeccompAnnotation = (key: string, pod: Field): boolean =>
  key === 'seccomp.security.alpha.kubernetes.io/pod' ||
  containerNames(pod, (name) => typeof name === 'string' && key === CONTAINER_SECCOMP + name).length > 0;

type Row = Omit<Control, 'level'>;

const REMOVE = 'Remove it';
const CONFINE = 'Give "RuntimeDefault" or "Localhost"';
const CONFINE_BY_ANNOTATION = { is: 'names another profile', fix: 'Give "runtime/default" or "localhost/NAME"' };
const HANDLER_HOST = { forbids: textOtherThan(''), since: 34, is: 'is set', fix: REMOVE };
const PROC_MOUNT = {
  fields: inContainers('securityContext.procMount'),
  forbids: textOtherThan('Default'),
  sinceServer: 33,
  fix: REMOVE,
};

const BASELINE: readonly Row[] = [
  { fields: at('spec.hostNetwork|hostPID|hostIPC'), forbids: isTrue, fix: REMOVE },
  { fields: inContainers('securityContext.privileged'), forbids: isTrue, fix: REMOVE },
  { fields: inContexts('windowsOptions.hostProcess'), forbids: isTrue, fix: REMOVE },
  {
    fields: inContainers('securityContext.capabilities.add.*'),
    forbids: textOtherThan(...DEFAULT_CAPABILITIES),
    fix: REMOVE,
  },
  { fields: at('spec.volumes.*.hostPath'), forbids: isMap, is: 'is set', fix: 'Use a claim or an `emptyDir`' },
  {
    fields: inContainers('ports.*.hostPort'),
    forbids: (value) => typeof value === 'number' && value !== 0,
    fix: 'Remove it and reach the port through a Service',
  },
  { fields: inContainers('livenessProbe|readinessProbe|startupProbe.httpGet|tcpSocket.host'), ...HANDLER_HOST },
  { fields: inContainers('lifecycle.postStart|preStop.httpGet|tcpSocket.host'), ...HANDLER_HOST },
  { fields: inContexts('appArmorProfile.type'), forbids: (value) => value === 'Unconfined', fix: CONFINE },
  {
    fields: annotations((key) => key.startsWith('container.apparmor.security.beta.kubernetes.io/')),
    forbids: textUnlike(/^$|^runtime\/default$|^localhost\//),
    ...CONFINE_BY_ANNOTATION,
  },
  { fields: inContexts('seccompProfile.type'), forbids: (value) => value === 'Unconfined', since: 19, fix: CONFINE },
  {
    fields: annotations(isSeccompAnnotation),
    forbids: textUnlike(/^(runtime|docker)\/default$|^localhost\//),
    until: () => 19,
    ...CONFINE_BY_ANNOTATION,
  },
  {
    fields: inContexts('seLinuxOptions.type'),
    forbids: textOtherThan('', 'container_t', 'container_init_t', 'container_kvm_t'),
    until: (value) => (value === 'container_engine_t' ? 31 : undefined),
    fix: 'Give "container_t"',
  },
  { fields: inContexts('seLinuxOptions.user|role'), forbids: textOtherThan(''), fix: REMOVE },
  { ...PROC_MOUNT, until: IN_USER_NAMESPACE },
  {
    fields: at('spec.securityContext.sysctls.*.name'),
    forbids: textOtherThan(''),
    until: (value) => getKey(SAFE_SYSCTLS, String(value)),
    fix: 'Remove that sysctl',
  },
];

const RESTRICTED: readonly Row[] = [
  {
    fields: at(`spec.volumes.*.${RESTRICTED_VOLUMES.join('|')}`),
    forbids: isMap,
    is: 'is set',
    fix: 'Use a claim or an `emptyDir`',
  },
  {
    fields: inContainers('securityContext.allowPrivilegeEscalation'),
    forbids: (value) => isMissing(value) || isTrue(value),
    since: 8,
    until: ON_WINDOWS,
    fix: 'Set it to false',
  },
  {
    fields: inContexts('runAsNonRoot'),
    forbids: (value) => value === false,
    until: IN_USER_NAMESPACE,
    fix: 'Set it to true',
  },
  {
    fields: inherited('runAsNonRoot'),
    forbids: isMissing,
    until: IN_USER_NAMESPACE,
    fix: 'Set it to true, here or in every container',
  },
  {
    fields: inContexts('runAsUser'),
    forbids: (value) => value === 0,
    since: 23,
    until: IN_USER_NAMESPACE,
    fix: 'Give another user than root',
  },
  {
    fields: inherited('seccompProfile'),
    forbids: isMissing,
    since: 19,
    until: ON_WINDOWS,
    fix: 'Set its `type` to "RuntimeDefault", here or in every container',
  },
  {
    fields: inContainers('securityContext.capabilities.drop'),
    forbids: (value) =>
      isMissing(value) || (Array.isArray(value) && !value.some((item) => item === 'ALL' || isUndecided(item))),
    since: 22,
    until: ON_WINDOWS,
    is: 'lacks "ALL"',
    fix: 'Set it to ["ALL"]',
  },
  {
    fields: inContainers('securityContext.capabilities.add.*'),
    forbids: textOtherThan('NET_BIND_SERVICE'),
    since: 22,
    until: ON_WINDOWS,
    fix: 'Add nothing but NET_BIND_SERVICE',
  },
  PROC_MOUNT,
];

/** Where two controls forbid one field, the first is reported. */
export const CONTROLS: readonly Control[] = [
  ...BASELINE.map((row) => ({ ...row, level: 'baseline' as const })),
  ...RESTRICTED.map((row) => ({ ...row, level: 'restricted' as const })),
];
