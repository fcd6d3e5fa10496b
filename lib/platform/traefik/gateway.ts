// The objects through which Traefik serves Gateway API.
import type { Construct } from 'constructs';
import { either, flag, getPath, labelName, object, objectName, PlainObject, required } from '../../extend';
import type { Problem, TargetView, TreeMap } from '../../extend';
import { compact } from '../../values/collections';
import { listAt } from '../../values/json';
import { isOlderThan } from '../chart-versions';
import { GATEWAY_GROUP, gatewayApiOf, hasGatewayApi } from '../gateway-api/gateway-api';
import { holdsPlaceholder, objectsOf } from '../value-lookup';
import type { TraefikSettings } from './settings';
import { majorOf } from './versions';

export interface GatewayProps {
  /** A Secret of type kubernetes.io/tls, for the HTTPRoutes with `tls: true`. It is usually a wildcard certificate. */
  readonly certificate?: {
    readonly secretName: string;
    /** @default Traefik's own */
    readonly namespace?: string;
  };
}

/** The Gateway that routes attach to. */
export interface SharedGateway {
  readonly namespace: string;
  readonly hasCertificate: boolean;
}

export const GATEWAY = either(
  (value) => typeof value === 'boolean',
  flag,
  object<GatewayProps>({
    certificate: object<NonNullable<GatewayProps['certificate']>>({
      secretName: required(objectName),
      namespace: labelName,
    }),
  }),
);

export const GATEWAY_API_VERSION = `${GATEWAY_GROUP}/v1`;
/** The name that the chart gives its own. */
export const GATEWAY_NAME = 'traefik-gateway';

// The chart's own Gateway stays off. Under Argo CD it would make Traefik Degraded until its certificate is issued, which
// may in turn need Traefik.
export const GATEWAY_VALUES = { providers: { kubernetesGateway: { enabled: true } }, gateway: { enabled: false } };

export function sharedGatewayOf(
  given: boolean | GatewayProps | undefined,
  namespace: string,
): SharedGateway | undefined {
  return given ? { namespace, hasCertificate: given !== true && given.certificate !== undefined } : undefined;
}

/** Every default is spelt out, since the API server fills them in and Argo CD would see a difference. */
export function httpsListener(
  settings: TraefikSettings,
  secret: { name: string; namespace?: string },
  from: 'All' | 'Same',
): object {
  const tls = { mode: 'Terminate', certificateRefs: [{ group: '', kind: 'Secret', ...secret }] };
  return {
    name: 'websecure',
    protocol: 'HTTPS',
    port: settings.entryPorts.websecure,
    tls,
    allowedRoutes: { namespaces: { from } },
  };
}

export function addGateway(
  scope: Construct,
  place: { name: string; namespace: string },
  settings: () => TraefikSettings,
  listeners: (settings: TraefikSettings) => object[],
): PlainObject {
  const body = (): Record<string, unknown> => ({
    spec: { gatewayClassName: settings().gatewayClass, listeners: listeners(settings()) },
  });
  return new PlainObject(scope, 'gateway', { apiVersion: GATEWAY_API_VERSION, kind: 'Gateway', ...place, body });
}

export function addSharedGateway(
  traefik: Construct,
  namespace: string,
  { certificate }: GatewayProps,
  settings: () => TraefikSettings,
): PlainObject[] {
  const secret = certificate && { name: certificate.secretName, namespace: certificate.namespace ?? namespace };
  const gateway = addGateway(traefik, { name: GATEWAY_NAME, namespace }, settings, (current) =>
    compact([
      { name: 'web', protocol: 'HTTP', port: current.entryPorts.web, allowedRoutes: { namespaces: { from: 'All' } } },
      secret && httpsListener(current, secret, 'All'),
    ]),
  );
  if (!secret || secret.namespace === namespace) return [gateway];
  const spec = {
    from: [{ group: GATEWAY_GROUP, kind: 'Gateway', namespace }],
    to: [{ group: '', kind: 'Secret', name: secret.name }],
  };
  const type = { apiVersion: `${GATEWAY_GROUP}/v1beta1`, kind: 'ReferenceGrant' };
  const place = { name: `${GATEWAY_NAME}-${namespace}`, namespace: secret.namespace };
  return [gateway, new PlainObject(traefik, 'grant', { ...type, ...place, body: () => ({ spec }) })];
}

export function gatewayProblems(
  view: TargetView,
  values: TreeMap,
  own: SharedGateway | undefined,
  chartVersion: string,
): Problem[] {
  const hasOwnGateway = own !== undefined;
  const provider = getPath(values, 'providers', 'kubernetesGateway');
  const refuse = (message: string, fix: string): Problem => ({ check: 'service-value', message, fix });
  const watched = listAt(provider, 'namespaces');
  const version = gatewayApiOf(view)?.version;
  return compact<Problem>([
    own &&
      watched.length > 0 &&
      !holdsPlaceholder(watched) &&
      !watched.includes(own.namespace) &&
      refuse(
        `providers.kubernetesGateway.namespaces lacks "${own.namespace}", where the Gateway is.`,
        'Add it to that list.',
      ),
    hasOwnGateway &&
      getPath(values, 'gatewayClass', 'enabled') === false &&
      objectsOf(view, GATEWAY_GROUP, 'GatewayClass').length === 0 && {
        ...refuse(
          'a layer switches gatewayClass off, and a Gateway is not served without it.',
          'Leave it on, unless the cluster has one.',
        ),
        severity: 'warning',
      },
    getPath(provider, 'enabled') === true &&
      (majorOf(chartVersion) ?? 0) >= 41 &&
      isOlderThan(version, '1.5.0') && {
        ...refuse(
          `this Traefik is built for Gateway API 1.5, and the model has ${version}.`,
          'Give `GatewayApi` a later `version`.',
        ),
        severity: 'warning',
      },
    getPath(provider, 'experimentalChannel') === true &&
      gatewayApiOf(view)?.channel === 'standard' &&
      refuse(
        'providers.kubernetesGateway.experimentalChannel is on, and without those CRDs Traefik serves no Gateway at all.',
        "Give `GatewayApi` `channel: 'experimental'`.",
      ),
    hasOwnGateway &&
      !hasGatewayApi(view) && {
        ...refuse(
          "it has `gateway`, and the model lacks Gateway API's CRDs.",
          'Add `new GatewayApi(...)`, or `GatewayApi.existing(...)` if the cluster has them.',
        ),
        severity: 'warning',
      },
    hasOwnGateway &&
      getPath(provider, 'enabled') === false &&
      refuse('a layer switches providers.kubernetesGateway off, and `gateway` needs it.', 'Remove one of them.'),
    hasOwnGateway &&
      getPath(values, 'gateway', 'enabled') === true &&
      !getPath(values, 'gateway', 'name') &&
      refuse(
        `a layer switches the chart's Gateway on, and \`gateway\` makes ${GATEWAY_NAME} too.`,
        'Set gateway.name.',
      ),
  ]);
}
