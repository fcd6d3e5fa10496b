// Without additions, these specs are the provider template's. Any change to them replaces every user's machines. The
// configuration was checked with `kubeadm config validate` of kubeadm 1.31.4 and 1.34.3.
import { unlessEmpty } from '../../values/collections';
import { compareText } from '../../values/json';
import type { ControlPlaneKubeadmProps, KubeadmProps, WorkerPoolProps, YandexClusterProps } from './cluster-props';

type Login = Pick<YandexClusterProps, 'sshKeys' | 'sshUser'>;

// cloud-init fills this in on the machine.
const HOSTNAME = '{{ v1.local_hostname }}';

const SET_HOSTNAME = [
  `hostname "${HOSTNAME}"`,
  'echo "::1         ipv6-localhost ipv6-loopback" >/etc/hosts',
  'echo "127.0.0.1   localhost" >>/etc/hosts',
  `echo "127.0.0.1   ${HOSTNAME}" >>/etc/hosts`,
  `echo "${HOSTNAME}" >/etc/hostname`,
];

/** Kubernetes' own labels that `kubelet --node-labels` takes. */
const KUBELET_LABELS = [
  /^(.+\.)?(kubelet|node)\.kubernetes\.io\//,
  /^(topology|failure-domain\.beta)\.kubernetes\.io\/(zone|region)$/,
  /^kubernetes\.io\/(hostname|arch|os)$/,
  /^beta\.kubernetes\.io\/(instance-type|arch|os)$/,
];

/** Who can put a label on a node. The kubelet may not set most of Kubernetes' own; Cluster API copies some of those. */
export function labelRoute(key: string): 'kubelet' | 'machine' | undefined {
  if (/^(node-role\.kubernetes\.io|(.+\.)?(node-restriction\.kubernetes\.io|node\.cluster\.x-k8s\.io))\//.test(key)) {
    return 'machine';
  }
  const reserved = /^(.+\.)?(kubernetes|k8s)\.io\//.test(key);
  return !reserved || KUBELET_LABELS.some((allowed) => allowed.test(key)) ? 'kubelet' : undefined;
}

export function labelsFor(
  route: 'kubelet' | 'machine',
  labels: WorkerPoolProps['nodeLabels'] = {},
): Record<string, string> {
  return Object.fromEntries(Object.entries(labels).filter(([key]) => labelRoute(key) === route));
}

/** Sorts the labels, so that reordering them in the props does not replace any machine. */
export function joinLabels(labels: Readonly<Record<string, string>>): string {
  return Object.entries(labels)
    .sort(([a], [b]) => compareText(a, b))
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}

function registration(kubeletArgs: KubeadmProps['kubeletArgs']): object {
  return { name: HOSTNAME, kubeletExtraArgs: { 'cloud-provider': 'external', ...kubeletArgs } };
}

function hostSetup({ files, preCommands = [], postCommands }: KubeadmProps, { sshKeys, sshUser }: Login): object {
  const user = { name: sshUser, sshAuthorizedKeys: sshKeys, sudo: 'ALL=(ALL) NOPASSWD:ALL', shell: '/bin/bash' };
  return {
    files: unlessEmpty(files)?.map(({ fromSecret, ...file }) => ({
      ...file,
      contentFrom: fromSecret && { secret: fromSecret },
    })),
    users: unlessEmpty(sshKeys) && [user],
    preKubeadmCommands: [...SET_HOSTNAME, ...preCommands],
    postKubeadmCommands: unlessEmpty(postCommands),
  };
}

export function controlPlaneConfig(kubeadm: ControlPlaneKubeadmProps, port: number, login: Login): object {
  const component = (args: KubeadmProps['kubeletArgs'], certSANs?: readonly string[]): object | undefined =>
    (unlessEmpty(args) ?? certSANs) && { extraArgs: unlessEmpty(args), certSANs };
  const components = {
    apiServer: component(kubeadm.apiServerArgs, unlessEmpty(kubeadm.certSans)),
    controllerManager: component(kubeadm.controllerManagerArgs),
    scheduler: component(kubeadm.schedulerArgs),
  };
  const localAPIEndpoint = { bindPort: port };
  const nodeRegistration = registration(kubeadm.kubeletArgs);
  return {
    // The webhook refuses an update that drops this field. Cluster API treats an empty one as none, and rolls nothing.
    clusterConfiguration: components,
    initConfiguration: { localAPIEndpoint, nodeRegistration },
    joinConfiguration: { controlPlane: { localAPIEndpoint }, nodeRegistration },
    ...hostSetup(kubeadm, login),
  };
}

export function workerConfig({ kubeadm = {}, nodeLabels, taints }: WorkerPoolProps, login: Login): object {
  const labels = joinLabels(labelsFor('kubelet', nodeLabels));
  const kubeletArgs = { ...kubeadm.kubeletArgs, ...(labels && { 'node-labels': labels }) };
  return {
    joinConfiguration: { nodeRegistration: { ...registration(kubeletArgs), taints: unlessEmpty(taints) } },
    ...hostSetup(kubeadm, login),
  };
}
