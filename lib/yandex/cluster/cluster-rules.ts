import { formatted, isDeferred, type Problem, type Requirement } from '../../extend';
import { compact } from '../../values/collections';
import { CLOUD_ID, CLOUD_LABEL_VALUE } from '../formats';
import { imageProblems, supportProblems } from '../versions';
import { kubeadmProblems } from './kubeadm-rules';
import { controlPlaneMachineProblems, zoneProblems } from './machine-rules';
import { networkProblems } from './network-rules';
import { DEFAULT_REPLICAS, DEFAULTS, type ClusterSettings } from './settings';

const MAX_LABELS = 64;

export function clusterProblems(cluster: ClusterSettings): Problem[] {
  const { controlPlane = {}, subnet, labels = {} } = cluster;
  const { replicas = DEFAULT_REPLICAS.controlPlane } = controlPlane;
  const count = Object.keys(labels).length;
  const userLacksKeys = cluster.sshUser !== DEFAULTS.sshUser && cluster.sshKeys === undefined;
  return compact<Problem>([
    ...zoneProblems(subnet.zone),
    ...controlPlaneMachineProblems(controlPlane.machine, subnet.zone),
    ...networkProblems(cluster),
    ...idProblems(cluster),
    ...supportProblems(cluster.version),
    ...imageProblems(controlPlane.imageId ?? cluster.imageId, cluster.version),
    ...kubeadmProblems(controlPlane.kubeadm, 'controlPlane.kubeadm'),
    replicas % 2 === 0 && {
      message: `the control plane has ${replicas} replicas, but etcd runs on it and needs an odd number.`,
      fix: `Use ${replicas === 0 ? 1 : `${replicas - 1} or ${replicas + 1}`}.`,
    },
    count > MAX_LABELS && {
      message: `\`labels\` has ${count} entries.`,
      fix: `Yandex Cloud takes at most ${MAX_LABELS}.`,
    },
    userLacksKeys && {
      severity: 'warning',
      message: 'it has `sshUser` and no `sshKeys`, so the user is not created.',
      fix: 'Add `sshKeys`, or leave `sshUser` out.',
    },
  ]);
}

function idProblems({ networkId, subnet, cloudController }: ClusterSettings): Problem[] {
  const { internalNetworkIds = [] } = cloudController || {};
  const areKnown = ![networkId, ...internalNetworkIds].some(isDeferred);
  const lacksOwnNetwork = areKnown && internalNetworkIds.length > 0 && !internalNetworkIds.includes(networkId);
  return compact<Problem>([
    networkId === subnet.id && {
      message: `\`networkId\` and \`subnet.id\` are both ${networkId}.`,
      fix: "Give the network's id in the first, and the id of one of its subnets in the second.",
    },
    lacksOwnNetwork && {
      message: `\`cloudController.internalNetworkIds\` lacks the cluster's network, so no node would get an InternalIP.`,
      fix: `Add ${networkId} to it, or leave it out.`,
    },
  ]);
}

/** The formats that Terraform must check, for the props that are tokens. */
export function tokenRequirements(cluster: ClusterSettings): Requirement[] {
  const { folderId, networkId, labels = {}, loadBalancer, subnet, imageId, controlPlane } = cluster;
  const address = loadBalancer?.address ?? '';
  const requirements: Requirement[] = [
    formatted('`folderId`', folderId, CLOUD_ID),
    formatted('`networkId`', networkId, CLOUD_ID),
    ...Object.entries(labels).map(([key, value]) => formatted(`the label ${key}`, value, CLOUD_LABEL_VALUE)),
    {
      is: 'an address',
      value: address,
      message: `\`loadBalancer.address\` is not valid: ${address}.`,
      fix: 'It must be an IPv4 address.',
    },
  ];
  return [
    ...requirements.filter(({ value }) => isDeferred(value)),
    ...idRequirements({ 'subnet.id': subnet.id, imageId, 'controlPlane.imageId': controlPlane?.imageId }),
  ];
}

export function idRequirements(ids: Readonly<Record<string, string | undefined>>): Requirement[] {
  return Object.entries(ids).flatMap(([prop, id = '']) =>
    isDeferred(id) ? formatted(`\`${prop}\``, id, CLOUD_ID) : [],
  );
}
