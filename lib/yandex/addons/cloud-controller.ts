import type { Construct } from 'constructs';
import {
  addRule,
  Component,
  dependsOn,
  formatted,
  isDeferred,
  listOf,
  ManagedSecret,
  object,
  PlainObject,
  SecretRef,
  secretText,
  setLifecycle,
  textOrToken,
} from '../../extend';
import type { PlainObjectBody, Shape } from '../../extend';
import { CLOUD_ID, IMAGE } from '../formats';
import { controllerManifests, keyManifest } from './cloud-controller-manifests';
import type { ClusterFacts } from './workload-cluster';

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
  /**
   * A route table that gets a route to each Node's `podCIDR`. The CNI must then be set to use those ranges,
   * unencapsulated.
   * @default no routes
   */
  readonly routeTableId?: string;
  /** The networks whose addresses are reported as a node's InternalIP. @default the cluster's */
  readonly internalNetworkIds?: readonly string[];
  /** The networks whose addresses are reported as a node's ExternalIP. @default its public address, if any */
  readonly externalNetworkIds?: readonly string[];
}

const DEFAULT_IMAGE = 'registry.deckhouse.io/yandex-cloud-controller-manager/yandex-cloud-controller-manager:v0.33.2';

const wholeSecret: Shape = {
  ...secretText,
  read(value, at, report) {
    if (SecretRef._isSecretRef(value)) return secretText.read(value, at, report) === undefined ? undefined : value;
    // The value is not quoted, since it may be the key itself.
    const fix = "Use SecretRef.named('some_name'), and supply the key as a Terraform variable or from a secret store.";
    return void report({ message: `\`${at}\` is not a SecretRef.`, fix });
  },
};

export const CLOUD_CONTROLLER = object<CloudControllerProps>({
  key: wholeSecret,
  image: textOrToken(IMAGE),
  listenerSubnetId: textOrToken(CLOUD_ID),
  routeTableId: textOrToken(CLOUD_ID),
  internalNetworkIds: listOf(textOrToken(CLOUD_ID)),
  externalNetworkIds: listOf(textOrToken(CLOUD_ID)),
});

/** Delivers the Yandex cloud controller manager into a cluster. Until it runs, every node stays tainted. */
export class CloudController extends Component {
  readonly resourceSet: PlainObject;
  /** What the resource set applies. */
  readonly resources: readonly Construct[];

  constructor(scope: Construct, id: string, cluster: ClusterFacts, props: CloudControllerProps = {}) {
    super(scope, id);
    const { key = SecretRef.named('yandex_cloud_controller_key'), image = DEFAULT_IMAGE } = props;
    const { listenerSubnetId, routeTableId, internalNetworkIds = [], externalNetworkIds = [] } = props;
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
    // With a route table, the controller exits unless it knows the pod range. Without one, it warns unless routes are
    // off.
    const flags = routeTableId ? [`--cluster-cidr=${cluster.podCidr}`] : ['--configure-cloud-routes=false'];

    const secret = new ManagedSecret(this, 'key', {
      name: `${name}-key`,
      namespace,
      type: 'addons.cluster.x-k8s.io/resource-set',
      data: { 'secret.yaml': keyManifest(String(key.base64())) },
    });
    setLifecycle(secret, { keep });
    const addObject = (id: string, apiVersion: string, kind: string, body: () => PlainObjectBody): PlainObject =>
      new PlainObject(this, id, { apiVersion, kind, name, namespace, keep, body });
    const manifests = addObject('manifests', 'v1', 'ConfigMap', () => ({
      data: { 'manifests.yaml': controllerManifests(image, env, flags) },
    }));
    this.resourceSet = addObject('resource-set', 'addons.cluster.x-k8s.io/v1beta1', 'ClusterResourceSet', () => ({
      spec: {
        // The field is immutable, and under its default a new key or image would never arrive.
        strategy: 'Reconcile',
        clusterSelector: { matchLabels: cluster.selector },
        resources: [
          { kind: 'Secret', name: secret.name },
          { kind: 'ConfigMap', name },
        ],
      },
    }));
    this.resources = [secret, manifests];
    dependsOn(this.resourceSet, ...this.resources);

    // Terraform puts a token's value between quotes as it is, so the value must be one that needs no escaping.
    const ids = [listenerSubnetId ?? '', routeTableId ?? '', ...internalNetworkIds, ...externalNetworkIds];
    addRule(this, (context) => {
      if (isDeferred(image)) context.require(this, formatted('`image`', image, IMAGE));
      for (const token of new Set(ids.filter(isDeferred))) context.require(this, formatted('an id', token, CLOUD_ID));
    });
  }
}
