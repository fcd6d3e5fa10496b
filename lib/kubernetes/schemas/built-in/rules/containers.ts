// Containers, with their ports, environment, probes and security settings.
import { repeats } from '../../../../values/collections';
import { suggest } from '../../../../values/suggest';
import { ANNOTATION_KEY, DATA_KEY, DNS_LABEL, DNS_SUBDOMAIN, fits, LABEL_KEY, SUBDOMAIN } from '../../../names';
import { type Format } from '../../../names';
import type { Field, Rule } from '../field';
import { amountOf } from '../scalars';
import { NO_PARENT, PORT, PORT_NAME, PORT_OR_NAME, PORT_OR_ZERO, RELATIVE_PATH } from './formats';
import { all, atLeast, atMostOne, before, between, enforcedSince, exactlyOne, fields, forbidden, is } from './makers';
import { isNot, must, notBlank, notNegative, oneOf, required, since, unique, when, type Rules } from './makers';

const PLAIN_VARIABLE: Format = {
  pattern: /^(?!\.$|\.\.)[-._a-zA-Z][-.\w]*$/,
  expected: 'made of letters, digits, "_", "-" and ".", and not start with a digit',
};
const VARIABLE = all(before(32, PLAIN_VARIABLE), { pattern: /^[ -<>-~]+$/, expected: 'printable ASCII without "="' });

const POD_IDENTITY = ['metadata.name', 'metadata.namespace', 'metadata.uid'];
const IN_VOLUMES = [...POD_IDENTITY, 'metadata.labels', 'metadata.annotations'];
const IN_VARIABLES = [
  ...POD_IDENTITY,
  ...['spec.nodeName', 'spec.serviceAccountName', 'status.hostIP', 'status.hostIPs', 'status.podIP', 'status.podIPs'],
];

const podField: Rule = (path) => {
  const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/.exec(path.text) ?? [];
  const allowed = path.inside('EnvVarSource') ? IN_VARIABLES : IN_VOLUMES;
  // spec.host is an old name of spec.nodeName.
  if (
    map
      ? fits(key, map === 'labels' ? LABEL_KEY : ANNOTATION_KEY)
      : allowed.includes(path.text.replace(/^spec\.host$/, 'spec.nodeName'))
  )
    return;
  path.refuse('is not a field that a pod can read here', suggest(path.text, [...allowed, "metadata.labels['KEY']"]));
};

const divisor: Rule = (selector) => {
  const units = [1, 2, 3, 4, 5, 6].flatMap((power) => [1000 ** power, 1024 ** power]);
  const isCpu = selector.at('resource').text.endsWith('.cpu');
  const field = selector.at('divisor');
  if ([0, 1, ...(isCpu ? [0.001] : units)].includes(amountOf(field.value))) return;
  field.refuse('must be one unit of its resource', isCpu ? 'Give 1 or 1m.' : 'Give 1, or a unit such as 1Mi or 1G.');
};

export const USER_ID = between(0, 2 ** 31 - 1);

// The API server validates this name as a prefix, which may end in "-".
const ENV_SOURCE = [required('name'), fields({ name: { ...DNS_SUBDOMAIN, pattern: new RegExp(`^${SUBDOMAIN}-*$`) } })];
const KEY_SELECTOR = [required('name', 'key'), fields({ name: DNS_SUBDOMAIN, key: DATA_KEY })];
const ONE_SUCCESS = fields({ successThreshold: must(({ number }) => number <= 1, 'must be 1 in this kind of probe') });

const repeatedVariables: Rule = ({ items }) => {
  for (const [variable] of repeats(items, (item) => item.at('name').text)) {
    // A variable can be given again to extend its earlier value.
    if (variable.at('value').text.includes(`$(${variable.at('name').text})`)) continue;
    variable.warn(
      'has the name of an earlier variable, which it hides, and server-side apply refuses that',
      'Remove one of them.',
    );
  }
};

const isInit = (container: Field): boolean => container.parent?.key === 'initContainers';

const onlySidecarsRestart: Rule = (container) => {
  // These rules show that the cluster has the feature gate which lets any container have a policy.
  if (container.at('restartPolicyRules').isSet) return;
  if (isInit(container)) fields({ restartPolicy: oneOf('Always') })(container);
  else forbidden('outside init containers', 'restartPolicy')(container);
};

const PROFILE = [
  required('type'),
  when(
    is('type', 'Localhost'),
    must((profile) => profile.at('localhostProfile').exists, 'needs `localhostProfile`', 'Set it.'),
  ),
  when(isNot('type', 'Localhost'), forbidden('unless `type` is Localhost', 'localhostProfile')),
];

const mayEscalate: Rule = (context) => {
  const allowed = context.at('allowPrivilegeEscalation');
  if (allowed.value !== false) return;
  if (!context.at('privileged').isTrue && !context.at('capabilities', 'add').texts.includes('CAP_SYS_ADMIN')) return;
  allowed.refuse('cannot be false in a container that is privileged or adds CAP_SYS_ADMIN', 'Remove one of them.');
};

export const CONTAINER_RULES: Rules = {
  Container: [
    enforcedSince(33, 'resizePolicy'),
    required('name', 'image'),
    fields({
      name: DNS_LABEL,
      ports: unique('name'),
      env: repeatedVariables,
      volumeMounts: unique('mountPath'),
      volumeDevices: all(unique('name'), unique('devicePath')),
      livenessProbe: ONE_SUCCESS,
      startupProbe: ONE_SUCCESS,
      readinessProbe: forbidden('in a readiness probe', 'terminationGracePeriodSeconds'),
    }),
    when(
      isInit,
      fields({ restartPolicy: oneOf('Always', 'Never', 'OnFailure') }),
      when(
        isNot('restartPolicy', 'Always'),
        forbidden(
          'in an init container without `restartPolicy: Always`',
          'lifecycle',
          'livenessProbe',
          'readinessProbe',
          'startupProbe',
        ),
      ),
    ),
    before(35, onlySidecarsRestart),
  ],
  ContainerPort: [required('containerPort'), fields({ name: PORT_NAME, containerPort: PORT, hostPort: PORT_OR_ZERO })],
  ContainerResizePolicy: [
    required('resourceName', 'restartPolicy'),
    fields({ resourceName: oneOf('cpu', 'memory'), restartPolicy: oneOf('NotRequired', 'RestartContainer') }),
  ],
  EnvVar: [required('name'), fields({ name: VARIABLE }), atMostOne('value', 'valueFrom')],
  EnvVarSource: [exactlyOne('fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef')],
  EnvFromSource: [exactlyOne('configMapRef', 'secretRef'), fields({ prefix: VARIABLE })],
  ConfigMapEnvSource: ENV_SOURCE,
  SecretEnvSource: ENV_SOURCE,
  ConfigMapKeySelector: KEY_SELECTOR,
  SecretKeySelector: KEY_SELECTOR,
  ObjectFieldSelector: [required('fieldPath'), fields({ apiVersion: oneOf('v1'), fieldPath: podField })],
  ResourceFieldSelector: [
    required('resource'),
    fields({
      resource: {
        pattern: /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$/,
        expected: 'a request or a limit, such as requests.cpu or limits.memory',
      },
    }),
    when((selector) => !selector.inside('EnvVarSource'), required('containerName')),
    divisor,
  ],
  VolumeMount: [
    notBlank('mountPropagation'),
    enforcedSince(31, 'recursiveReadOnly'),
    required('name', 'mountPath'),
    fields({ subPath: RELATIVE_PATH, subPathExpr: RELATIVE_PATH }),
    since(31, fields({ recursiveReadOnly: oneOf('Disabled', 'IfPossible', 'Enabled') })),
    atMostOne('subPath', 'subPathExpr'),
    when(is('mountPropagation', 'Bidirectional'), (mount) => {
      if (mount.inside('Container')?.at('securityContext', 'privileged').isTrue !== false) return;
      mount
        .at('mountPropagation')
        .refuse('can be Bidirectional only in a privileged container', 'Use HostToContainer.');
    }),
  ],
  VolumeDevice: [required('name', 'devicePath'), fields({ devicePath: NO_PARENT })],
  Probe: [
    exactlyOne('exec', 'httpGet', 'tcpSocket', 'grpc'),
    notNegative('initialDelaySeconds', 'timeoutSeconds', 'periodSeconds', 'successThreshold', 'failureThreshold'),
    fields({ terminationGracePeriodSeconds: atLeast(1) }),
  ],
  Lifecycle: [enforcedSince(Infinity, 'stopSignal')],
  LifecycleHandler: [exactlyOne('exec', 'httpGet', 'tcpSocket', 'sleep')],
  SleepAction: [
    since(30, (sleep) => {
      const grace = sleep.inside('PodSpec')?.at('terminationGracePeriodSeconds');
      const seconds = sleep.at('seconds');
      between(sleep.review.cluster.last < 33 ? 1 : 0, grace?.exists ? grace.number : 30)(seconds);
    }),
  ],
  ExecAction: [required('command')],
  HTTPGetAction: [required('port'), fields({ port: PORT_OR_NAME })],
  HTTPHeader: [
    required('name'),
    fields({ name: { pattern: /^[-A-Za-z0-9]+$/, expected: 'made of letters, digits and "-"' } }),
  ],
  TCPSocketAction: [required('port'), fields({ port: PORT_OR_NAME })],
  GRPCAction: [required('port'), fields({ port: PORT })],
  SecurityContext: [enforcedSince(33, 'procMount'), fields({ runAsUser: USER_ID, runAsGroup: USER_ID }), mayEscalate],
  SeccompProfile: [...PROFILE, fields({ localhostProfile: RELATIVE_PATH })],
  AppArmorProfile: PROFILE,
};
