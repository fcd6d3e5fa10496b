import type { Construct } from 'constructs';
import {
  addRule,
  anyMap,
  ExistingComponent,
  labelName,
  leaveNamespace,
  object,
  objectName,
  readProps,
} from '../../extend';
import { readValues, reporter, type Values } from '../../extend';
import type { TreeMap } from '../../values/json';
import { merge } from '../../values/merge';
import { GATEWAY, GATEWAY_VALUES, sharedGatewayOf, type GatewayProps } from './gateway';
import type { Controller } from './object-rules';
import type { RouteProps } from './route';
import { Routes } from './routes';
import { settingsOf } from './settings';

export interface ExistingTraefikProps {
  /** @default the construct's id, which is also what a `Traefik` of that id names its class */
  readonly ingressClass?: string;
  /** @default 'traefik' */
  readonly namespace?: string;
  /**
   * Its chart's values, as far as routes depend on them: `providers`, `ports.websecure` and `certificatesResolvers`.
   * @default those of a `Traefik` without layers, with any certificate resolver
   */
  readonly values?: Values;
  /**
   * The `gateway` that the platform has given it.
   * @default false
   */
  readonly gateway?: boolean | GatewayProps;
}

const PROPS = object<ExistingTraefikProps>({
  ingressClass: objectName,
  namespace: labelName,
  values: anyMap,
  gateway: GATEWAY,
});

const PROVIDERS = { kubernetesIngress: { enabled: true }, kubernetesCRD: { enabled: true } };

/** A Traefik that someone else installed, such as the platform team's stack. */
export class ExistingTraefik extends ExistingComponent {
  readonly namespace: string;
  private readonly values: TreeMap;
  private readonly routes: Routes;

  /** @internal */
  constructor(scope: Construct, id: string, props: ExistingTraefikProps = {}) {
    super(scope, id);
    const { ingressClass, namespace = 'traefik', values = {}, gateway } = readProps(this, PROPS, props);
    const name = ingressClass ?? readProps(this, objectName, id, 'id');
    const merged = merge(
      { ingressClass: { name }, providers: { ...PROVIDERS, ...(gateway && GATEWAY_VALUES.providers) } },
      readValues('values', { values }, reporter(this)).tree,
    );
    const known = { merged, possible: [merged], hasAllResolvers: 'certificatesResolvers' in merged };
    this.namespace = namespace;
    this.values = merged;
    this.routes = new Routes(
      this,
      () => known,
      (each) => settingsOf(each, name),
      sharedGatewayOf(gateway, namespace),
    );
    leaveNamespace(this, namespace);
    addRule(this, (context) => this.routes.check(context));
  }

  /** Serves a Service at a host. `id` names the route's objects. Returns the route, for others to depend on. */
  expose(id: string, props: RouteProps): Construct {
    return this.routes.add(id, props);
  }

  /** @internal */
  _controller(): Controller {
    // Its IngressClass is not the model's, so it cannot clash with another.
    const { ingressClass, ...values } = this.values;
    return { construct: this, values, ...settingsOf(this.values, this.node.id) };
  }
}
