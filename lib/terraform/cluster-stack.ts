import { HelmProvider } from '@cdktf/provider-helm/lib/provider';
import { KubernetesProvider } from '@cdktf/provider-kubernetes/lib/provider';
import { App, Lazy, TerraformStack } from 'cdktf';
import type { Construct, IConstruct } from 'constructs';
import { isAbsolute, join, relative, sep } from 'node:path';
import { isDeferred } from '../core/deferred';
import type { Report } from '../core/findings';
import { checkScope } from '../core/member';
import { reporter } from '../core/notes';
import { object, oneOf, read, required, textOrToken } from '../core/shapes';
import { TARGET_FIELDS, type TargetProps } from '../core/target';
import { addBackend, CONSUL, consulPath, type ConsulProps } from './backend';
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
   * `'local'` keeps the state in a file, for trying things without Consul.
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

const STATE_OWNERS = new WeakMap<IConstruct, Map<string, string>>();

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

    addBackend(this, backend === 'local' ? undefined : consul);
    if (backend !== 'local') claimStatePath(this, consul, report);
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

/** Two stacks with one state would each destroy the other's resources. */
function claimStatePath(stack: TerraformStack, consul: ConsulProps, report: Report): void {
  const owners = STATE_OWNERS.get(stack.node.root) ?? new Map<string, string>();
  STATE_OWNERS.set(stack.node.root, owners);
  const path = consulPath(stack, consul);
  const key = JSON.stringify([consul.address, consul.datacenter, path]);
  const other = owners.get(key);
  if (other === undefined) owners.set(key, stack.node.path);
  else
    report({
      message: `the stack ${other} keeps its state at ${path} too.`,
      fix: 'Give each stack its own `consul.path`.',
    });
}

/** Terraform runs in the stack's own folder, where a relative path would find nothing. */
function fromProjectFolder(stack: TerraformStack, path: string, expressions: Expressions): string {
  const way = relative(join(App.of(stack).outdir, 'stacks', stack.node.id), '.').replaceAll(sep, '/');
  if (!isDeferred(path)) return escapeTemplate(isAbsolute(path) || path.startsWith('~') ? path : `${way}/${path}`);
  const value = expressions.text(path);
  return interpolate(`can(regex("^([/~]|[A-Za-z]:)", ${value})) ? ${value} : join("/", [${quote(way)}, ${value}])`);
}
