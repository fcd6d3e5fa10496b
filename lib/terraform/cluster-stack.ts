import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, Lazy, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { realpathSync } from 'node:fs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { isDeferred } from '../core/deferred';
import { checkScope } from '../core/member';
import { reporter } from '../core/notes';
import { object, oneOf, read, required, textOrToken } from '../core/shapes';
import { TARGET_FIELDS, type TargetProps } from '../core/target';
import { addConsulBackend, addLocalBackend, CONSUL, type ConsulProps } from './backend';
import { Expressions } from './expressions';
import { escapeTemplate, interpolate, quote } from './hcl';
import { RETENTION_FIELDS, type RetentionProps } from './retention';
import { TerraformTarget } from './target';

export interface ClusterStackProps extends TargetProps, RetentionProps {
  /** A relative path starts at the folder in which the app runs. */
  readonly kubeconfigPath: string;
  /** @default the kubeconfig's current context */
  readonly kubeconfigContext?: string;
  /**
   * `'local'` keeps the state in the project's `terraform.<stack id>.tfstate`, for trying things without Consul.
   * @default 'consul'
   */
  readonly backend?: 'consul' | 'local';
  readonly consul?: ConsulProps;
}

const PROPS = object<ClusterStackProps>({
  ...TARGET_FIELDS,
  ...RETENTION_FIELDS,
  kubeconfigPath: required(textOrToken()),
  kubeconfigContext: textOrToken(),
  backend: oneOf('consul', 'local'),
  consul: CONSUL,
});

/** A TerraformStack for one cluster, with its state in Consul, both providers and a `target` for your constructs. */
export class ClusterStack extends TerraformStack {
  readonly target: TerraformTarget;

  /** Props may be a function of the stack, so that they can use variables which it declares. */
  constructor(scope: Construct, id: string, props: ClusterStackProps | ((stack: TerraformStack) => ClusterStackProps)) {
    super(checkScope(scope, id, new.target.name), id);
    const report = reporter(this);
    const given = typeof props === 'function' ? props(this) : props;
    const {
      kubeconfigPath,
      kubeconfigContext,
      backend,
      consul = {},
      ...targetProps
    } = read(PROPS, given ?? {}, '', report) as ClusterStackProps;

    if (backend === 'local') addLocalBackend(this, projectFolder(this));
    else addConsulBackend(this, consul, report);
    // Write-only attributes, which keep secrets out of state, arrived in 1.11.
    this.addOverride('terraform.required_version', '>= 1.11');

    const expressions = new Expressions(this, report);
    const cluster = {
      configPath: Lazy.stringValue({ produce: () => fromProjectFolder(this, kubeconfigPath, expressions) }),
      configContext:
        kubeconfigContext && (isDeferred(kubeconfigContext) ? kubeconfigContext : escapeTemplate(kubeconfigContext)),
    };
    new KubernetesProvider(this, 'kubernetes', cluster);
    new HelmProvider(this, 'helm', { kubernetes: cluster });
    this.target = new TerraformTarget(this, 'cluster', targetProps);
  }
}

/** The way from the stack's folder to the project's. `..` climbs from where a link leads, hence the real path. */
function projectFolder(stack: TerraformStack): string {
  const { root } = stack.node;
  const outdir = App.isApp(root) ? realpathSync(root.outdir) : 'cdktf.out';
  return relative(join(outdir, 'stacks', stack.node.id), '.').replaceAll(sep, '/');
}

/** Terraform runs in the stack's own folder, where a relative path would find nothing. */
function fromProjectFolder(stack: TerraformStack, path: string, expressions: Expressions): string {
  const way = projectFolder(stack);
  if (!isDeferred(path)) return escapeTemplate(isAbsolute(path) || path.startsWith('~') ? path : `${way}/${path}`);
  const value = expressions.text(path);
  return interpolate(`can(regex("^([/~]|[A-Za-z]:)", ${value})) ? ${value} : join("/", [${quote(way)}, ${value}])`);
}
