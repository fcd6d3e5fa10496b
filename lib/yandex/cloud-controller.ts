import type { Construct } from 'constructs';
import { formatted } from '../core/constraints';
import { isDeferred } from '../core/deferred';
import { ManagedSecret, secretText } from '../core/managed-secret';
import { Manifest } from '../core/manifest';
import { dependsOn, Member } from '../core/member';
import { notesOf } from '../core/notes';
import { SecretRef } from '../core/secret-ref';
import { listOf, object, textOrToken, type Format, type Shape } from '../core/shapes';
import { controllerManifests, keyManifest } from './cloud-controller-manifests';
import type { ClusterFacts } from './facts';

export interface CloudControllerProps {
  /**
   * The authorized key, as JSON, of the service account that the controller acts as.
   * @default SecretRef.named('yandex_cloud_controller_key')
   */
  readonly key?: SecretRef;
  /** @default Deckhouse's image of v0.33.2 */
  readonly image?: string;
  /**
   * The subnet in which Services of type LoadBalancer listen, which makes them internal.
   * @default they get a public address
   */
  readonly listenerSubnetId?: string;
  /** A route table that gets a route to each Node's `podCIDR`. The CNI must then be set to use those ranges, unencapsulated. */
  readonly routeTableId?: string;
  /** The networks whose addresses are reported as a node's InternalIP. */
  readonly internalNetworkIds?: readonly string[];
  /** The networks whose addresses are reported as a node's ExternalIP. */
  readonly externalNetworkIds?: readonly string[];
}

const DEFAULT_IMAGE = 'registry.deckhouse.io/yandex-cloud-controller-manager/yandex-cloud-controller-manager:v0.33.2';
export const ID_PATTERN = /^[a-z0-9]{1,50}$/;
const ID: Format = {
  pattern: ID_PATTERN,
  expected: 'a Yandex Cloud id: at most 50 lower-case letters and digits',
};
const IMAGE: Format = {
  pattern: /^[a-zA-Z0-9][-\w.:/@]*$/,
  expected: 'an image such as registry.example.com/name:tag',
};

const wholeSecret: Shape = {
  ...secretText,
  read(value, at, report) {
    if (SecretRef._isSecretRef(value)) return secretText.read(value, at, report) === undefined ? undefined : value;
    // The value is not quoted, since it may be the key itself.
    report({
      message: `\`${at}\` is not a SecretRef.`,
      fix: "Use SecretRef.named('some_name'), and supply the key as a Terraform variable or from a secret store.",
    });
    return undefined;
  },
};

export const CLOUD_CONTROLLER = object<CloudControllerProps>({
  key: wholeSecret,
  image: textOrToken(IMAGE),
  listenerSubnetId: textOrToken(ID),
  routeTableId: textOrToken(ID),
  internalNetworkIds: listOf(textOrToken(ID)),
  externalNetworkIds: listOf(textOrToken(ID)),
});

/** Delivers the Yandex cloud controller manager into a cluster. Until it runs, every node stays tainted. */
export class CloudController extends Member {
  constructor(scope: Construct, id: string, cluster: ClusterFacts, props: CloudControllerProps = {}) {
    super(scope, id);
    const {
      key = SecretRef.named('yandex_cloud_controller_key'),
      image = DEFAULT_IMAGE,
      ...settings
    } = this._read(CLOUD_CONTROLLER, props);
    const { listenerSubnetId, routeTableId, internalNetworkIds = [], externalNetworkIds = [] } = settings;
    const { namespace, keep, folderId, networkId } = cluster;
    const name = `${cluster.name}-cloud-controller`;
    const env = {
      YANDEX_CLUSTER_NAME: cluster.name,
      YANDEX_CLOUD_FOLDER_ID: folderId,
      YANDEX_CLOUD_DEFAULT_LB_TARGET_GROUP_NETWORK_ID: networkId,
      YANDEX_CLOUD_DEFAULT_LB_LISTENER_SUBNET_ID: listenerSubnetId,
      YANDEX_CLOUD_ROUTE_TABLE_ID: routeTableId,
      YANDEX_CLOUD_INTERNAL_NETWORK_IDS: internalNetworkIds.join(','),
      YANDEX_CLOUD_EXTERNAL_NETWORK_IDS: externalNetworkIds.join(','),
    };
    // With a route table it exits unless it is told the pods' range. Without one it warns unless routes are off.
    const flags = routeTableId ? [`--cluster-cidr=${cluster.podCidr}`] : ['--configure-cloud-routes=false'];

    const secret = new ManagedSecret(this, 'key', {
      name: `${name}-key`,
      namespace,
      type: 'addons.cluster.x-k8s.io/resource-set',
      data: { 'secret.yaml': keyManifest(String(key.base64())) },
    });
    notesOf(secret).lifecycle = { keep };
    const manifests = new Manifest(this, 'manifests', {
      apiVersion: 'v1',
      kind: 'ConfigMap',
      name,
      namespace,
      keep,
      body: () => ({ data: { 'manifests.yaml': controllerManifests(image, env, flags) } }),
    });
    const resourceSet = new Manifest(this, 'resource-set', {
      apiVersion: 'addons.cluster.x-k8s.io/v1beta1',
      kind: 'ClusterResourceSet',
      name,
      namespace,
      keep,
      body: () => ({
        spec: {
          // The field is immutable, and under its default a new key or image would never arrive.
          strategy: 'Reconcile',
          clusterSelector: { matchLabels: cluster.selector },
          resources: [
            { kind: 'Secret', name: secret.name },
            { kind: 'ConfigMap', name },
          ],
        },
      }),
    });
    dependsOn(resourceSet, secret, manifests);

    // Terraform puts a token's value between quotes as it is, so the value must be one that needs no escaping.
    const ids = [
      folderId,
      networkId,
      listenerSubnetId ?? '',
      routeTableId ?? '',
      ...internalNetworkIds,
      ...externalNetworkIds,
    ];
    this._atSynthesis((draft) => {
      if (isDeferred(image)) draft.require(this, formatted('`image`', image, IMAGE));
      for (const token of new Set(ids.filter(isDeferred))) draft.require(this, formatted('an id', token, ID));
    });
  }
}
