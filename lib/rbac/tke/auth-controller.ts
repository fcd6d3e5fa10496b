import { Construct } from 'constructs';
import {
  addRule,
  Component,
  dependsOn,
  labelName,
  leaveNamespace,
  listOf,
  ManagedSecret,
  matching,
  object,
  PlainObject,
  readProps,
  reporter,
  required,
  secretText,
  text,
} from '../../extend';
import type { PlainObjectBody, SecretRef } from '../../extend';
import { PATH_SEGMENT } from '../../kubernetes/names';
import { compareText } from '../../values/json';
import { checkRoleName } from '../name-rules';
import { CONTROLLER_NAME, controllerObjects, type ControllerObject } from './controller-manifests';
import { checkControllerInput, checkUserTypes, credentialProblems } from './controller-rules';
import { clusterId, region } from './identities';

const NAMESPACE = 'kube-system';

export interface ExistingTkeAuthControllerProps {
  /** Where its ConfigMaps go. @default 'kube-system' */
  readonly namespace?: string;
}

export interface TkeAuthControllerProps {
  /** An image of pubg/tke-auth-controller, with its tag or digest. */
  readonly image: string;
  /** Such as `ap-seoul`. */
  readonly region: string;
  /** Such as `cls-abcd1234`. */
  readonly clusterId: string;
  /** An API key that may call tke:DescribeClusterCommonNames and cam:GetUser. */
  readonly credentials: { readonly secretId: SecretRef; readonly secretKey: SecretRef };
  /** Where it runs, and where its ConfigMaps go. @default 'kube-system' */
  readonly namespace?: string;
  /** ClusterRoles that it may bind besides those of its grants, for ConfigMaps that are written elsewhere. */
  readonly bindableRoles?: readonly string[];
}

const EXISTING = object<ExistingTkeAuthControllerProps>({ namespace: labelName });

const IMAGE = text({
  pattern: /^(?!.*(:\/\/|:(undefined)?$))\S+$/,
  expected: 'an image, such as registry.example.com/tke-auth-controller:1',
});

const PROPS = object<TkeAuthControllerProps>({
  image: required(IMAGE),
  region: required(region),
  clusterId: required(clusterId),
  credentials: required(
    object<TkeAuthControllerProps['credentials']>({ secretId: required(secretText), secretKey: required(secretText) }),
  ),
  namespace: labelName,
  bindableRoles: listOf(text(PATH_SEGMENT)),
});

export const controller = matching(
  'a TkeAuthController, or the result of TkeAuthController.existing(...)',
  (value) => value instanceof TkeAuthController || value instanceof ExistingTkeAuthController,
);

function addControllerChecks(component: Component): void {
  addRule(component, checkUserTypes);
  reporter(component)({
    severity: 'warning',
    check: 'tke-controller',
    message:
      'tke-auth-controller obeys annotated ConfigMaps in every namespace, so whoever can write a ConfigMap can get any ' +
      'role that it may bind. When a lookup fails, it binds the unresolved text as a user name.',
    fix: 'Use TkeIdentities.fromLockFile(...), which needs no controller, or limit who may write ConfigMaps.',
  });
}

/** Installs pubg/tke-auth-controller, which resolves Tencent Cloud accounts inside the cluster. */
export class TkeAuthController extends Component {
  /** Refers to a controller that someone else installed. Nothing is deployed. */
  static existing(scope: Construct, id: string, props?: ExistingTkeAuthControllerProps): ExistingTkeAuthController {
    return new ExistingTkeAuthController(scope, id, props);
  }

  readonly namespace: string;
  private readonly bindable: Set<string>;
  private readonly rights: Construct[] = [];

  constructor(scope: Construct, id: string, props: TkeAuthControllerProps) {
    super(scope, id);
    addControllerChecks(this);
    const { namespace = NAMESPACE, credentials, bindableRoles, ...rest } = readProps(this, PROPS, props);
    this.namespace = namespace;
    this.bindable = new Set(bindableRoles);
    const settings = { ...rest, namespace };
    credentialProblems(String(credentials.secretId), String(credentials.secretKey)).forEach(reporter(this));
    for (const role of this.bindable) checkRoleName(this, role);
    addRule(this, checkControllerInput);

    const needs = new Construct(this, 'needs');
    new ManagedSecret(needs, 'credentials', { name: CONTROLLER_NAME, namespace, data: credentials });
    for (const fixed of controllerObjects(settings, [])) {
      const { apiVersion, kind, metadata } = fixed;
      // Grants are added after this constructor has run, and each of them adds a role that the controller may bind.
      const current = (): ControllerObject | undefined =>
        controllerObjects(settings, [...this.bindable].sort(compareText)).find((other) => other.kind === kind);
      const body = (): PlainObjectBody => ({ ...(kind === 'ClusterRole' ? current() : fixed) });
      const props = { apiVersion, kind, name: metadata.name, namespace: metadata.namespace, body };
      const manifest = new PlainObject(kind === 'Deployment' ? this : needs, kind, props);
      if (kind === 'Deployment') dependsOn(manifest, needs);
      else this.rights.push(manifest);
    }
  }

  /** Allows the controller to bind the role that a ConfigMap names. @internal */
  _serve(configMap: Construct, role: string): void {
    this.bindable.add(role);
    // The controller retries a refused binding only after five minutes, so its permissions must be deployed first.
    dependsOn(configMap, ...this.rights);
  }
}

/** A tke-auth-controller that someone else installed. */
export class ExistingTkeAuthController extends Component {
  readonly namespace: string;

  /** @internal */
  constructor(scope: Construct, id: string, props: ExistingTkeAuthControllerProps = {}) {
    super(scope, id);
    addControllerChecks(this);
    this.namespace = readProps(this, EXISTING, props).namespace ?? NAMESPACE;
    leaveNamespace(this, this.namespace);
  }
}
