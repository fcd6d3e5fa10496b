import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { TerraformStack, type TerraformBackend } from 'cdktf';
import type { Construct } from 'constructs';
import { checkScope } from '../../core/constructs/component';
import { TARGET_FIELDS } from '../../core/constructs/target';
import { reporter } from '../../core/model/construct-state';
import type { TargetProps } from '../../core/model/target';
import { either, flag, object, read, required, textOrToken, type Fields } from '../../core/validation/shapes';
import { getPath } from '../../values/json';
import type { ReadProps } from '../resources/cluster-reader';
import { RETENTION_FIELDS, type RetentionProps } from '../resources/retention';
import { addBackend, BACKEND, CONSUL, projectFolder, type ConsulProps } from './backend';
import { CREDENTIALS, credentialSettings, type ClusterCredentials } from './credentials';
import { KUBECONFIG_PATH, providerSettings } from './kubeconfig';
import { TerraformTarget } from './target';

export interface ClusterStackProps extends TargetProps, RetentionProps, ReadProps {
  /** A relative path starts at the folder in which the app runs. */
  readonly kubeconfigPath: string;
  /** @default the kubeconfig's current context */
  readonly kubeconfigContext?: string;
  /**
   * `'local'` keeps the state in the project's `terraform.<stack id>.tfstate`, for trying things without Consul. For any
   * other backend, give a function that creates it: `(stack) => new S3Backend(stack, { ... })`.
   * @default 'consul'
   */
  readonly backend?: 'consul' | 'local' | ((stack: TerraformStack) => TerraformBackend);
  /** Where in Consul the state is. Not used with another `backend`. */
  readonly consul?: ConsulProps;
}

/** The props of a stack that has no kubeconfig file, such as one for a cluster that another stack creates. */
export interface ClusterStackCredentialProps extends Omit<ClusterStackProps, 'kubeconfigPath' | 'kubeconfigContext'> {
  readonly credentials: ClusterCredentials;
}

/** @internal */
export const STACK_FIELDS: Fields<ClusterStackProps> = {
  ...TARGET_FIELDS,
  ...RETENTION_FIELDS,
  readCluster: flag,
  kubeconfigPath: required(KUBECONFIG_PATH),
  kubeconfigContext: textOrToken(),
  backend: BACKEND,
  consul: CONSUL,
};
const { kubeconfigPath, kubeconfigContext, ...WITHOUT_FILE } = STACK_FIELDS;
const PROPS = either(
  (props) => getPath(props, 'credentials') !== undefined,
  object<ClusterStackCredentialProps>({ ...WITHOUT_FILE, credentials: required(CREDENTIALS) }),
  object(STACK_FIELDS),
);

/** A TerraformStack for one cluster, with its state in Consul, both providers and a `target` for your constructs. */
export class ClusterStack extends TerraformStack {
  /** The scope for addons, secrets and objects. */
  readonly target: TerraformTarget;

  /** Props may be a function of the stack, so that they can use variables which it declares. */
  constructor(
    scope: Construct,
    id: string,
    props:
      | ClusterStackProps
      | ClusterStackCredentialProps
      | ((stack: TerraformStack) => ClusterStackProps | ClusterStackCredentialProps),
  ) {
    super(checkScope(scope, id, new.target.name), id);
    const report = reporter(this);
    const given = typeof props === 'function' ? props(this) : props;
    const checked = read(PROPS, given ?? {}, '', report) as ClusterStackProps & Partial<ClusterStackCredentialProps>;
    const { kubeconfigPath: path, kubeconfigContext: context, credentials, backend, consul, ...targetProps } = checked;

    addBackend(this, { backend, consul }, report);
    // Write-only attributes, which keep secrets out of state, arrived in 1.11.
    this.addOverride('terraform.required_version', '>= 1.11');

    const { common, exec } = credentials
      ? credentialSettings(credentials)
      : { common: providerSettings(this, projectFolder(this), path ?? '', context), exec: undefined };
    new KubernetesProvider(this, 'kubernetes', { ...common, exec: exec && [exec] });
    new HelmProvider(this, 'helm', { kubernetes: { ...common, exec } });
    this.target = new TerraformTarget(this, 'cluster', targetProps);
  }
}
