import { ApiObject } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import {
  addRule,
  anyText,
  checkOneOf,
  Component,
  constructs,
  dependsOn,
  either,
  flag,
  formatted,
  integer,
  isComplete,
  isDeferred,
  matching,
  oneOf,
  labelName,
  listOf,
  ManagedSecret,
  mapOf,
  object,
  objectName,
  readProps,
  refined,
  reporter,
  required,
  text,
  textOrToken,
} from '../../extend';
import type { Fields, SecretRef, Shape } from '../../extend';
import { ANNOTATION_KEY, DNS_LABEL, dnsLabel, HOST } from '../../kubernetes/names';
import { checkCertificates } from '../cert-manager/certificate-rules';
import { addCertificate, ISSUER, type Issuer } from '../cert-manager/issuers';
import { basicAuthText, HTPASSWD } from './basic-auth';
import type { SharedGateway } from './gateway';
import { addHttpRoutes, httpRouteProblems } from './http-route';
import { addIngresses } from './ingress';
import { MIDDLEWARE, PATH, specOf, type RouteMiddleware } from './middlewares';
import { addMiddleware, type Link } from './route-parts';
import { backendProblems, redirectLoopProblem, type RouteNeeds, type RouteService } from './route-rules';
import { ROUTER, type TraefikSettings } from './settings';

/** Where the certificate comes from. Give one of the three. */
export interface RouteTls {
  /** An issuer of `CertManager`, or the name of a ClusterIssuer that the cluster has. */
  readonly issuer?: Issuer | string;
  /** A Secret of type kubernetes.io/tls in the Service's namespace. */
  readonly secretName?: string;
  /** One of `certificatesResolvers` in Traefik's values. */
  readonly certResolver?: string;
}

export interface RouteProps {
  /**
   * An HTTPRoute needs a Traefik with `gateway`.
   * @default 'Ingress'
   */
  readonly kind?: 'Ingress' | 'HTTPRoute';
  /** Where the requests go. */
  readonly service: RouteService;
  /** A DNS name such as `app.example.com`, which may start with `*.`. */
  readonly host: string;
  /** More names at which the same route is served. */
  readonly additionalHosts?: readonly string[];
  /**
   * Only requests whose path starts with this are served. The Service sees the whole path, unless a middleware strips it.
   * @default '/'
   */
  readonly path?: string;
  /** The annotations of the Ingress or the HTTPRoute, such as those for ExternalDNS. */
  readonly annotations?: Readonly<Record<string, string>>;
  /** They run in this order, and before the login. */
  readonly middlewares?: readonly RouteMiddleware[];
  /**
   * Lines as `htpasswd -nB USER` prints them.
   * @default no login
   */
  readonly basicAuth?: SecretRef | string;
  /**
   * Serves HTTPS, and redirects HTTP to it. `true` uses Traefik's default certificate.
   * @default false
   */
  readonly tls?: boolean | RouteTls;
  /** Deploys the route after these constructs and everything in them. */
  readonly dependsOn?: readonly IConstruct[];
}

/** Leaves room for "-basic-auth" in a label. @internal */
export const ROUTE_NAME = text(dnsLabel(52));

const TLS_FIELDS: Fields<RouteTls> = {
  secretName: objectName,
  certResolver: text(),
  issuer: either(
    (value) => typeof value === 'string',
    objectName,
    matching(
      'an issuer from `addAcmeIssuer` or `addCaIssuer`',
      (value) => typeof value === 'object' && value !== null && ISSUER in value,
    ),
  ),
};
const TLS_OBJECT = object<RouteTls>(TLS_FIELDS);
const TLS: Shape = {
  ...TLS_OBJECT,
  read(value, at, report) {
    checkOneOf(value, Object.keys(TLS_FIELDS), `\`${at}\``, report);
    return TLS_OBJECT.read(value, at, report);
  },
};

const ANNOTATIONS = refined<Record<string, string>>(
  mapOf(ANNOTATION_KEY, anyText),
  (given, at) =>
    `${ROUTER}.middlewares` in given && {
      message: `\`${at}\` has ${ROUTER}.middlewares, which would replace the route's own.`,
      fix: 'List them in `middlewares`.',
    },
);

/** @internal */
export const ROUTE_FIELDS: Fields<Omit<RouteProps, 'service'>> = {
  kind: oneOf('Ingress', 'HTTPRoute'),
  host: required(textOrToken(HOST)),
  additionalHosts: listOf(textOrToken(HOST)),
  path: PATH,
  annotations: ANNOTATIONS,
  middlewares: listOf(MIDDLEWARE),
  basicAuth: basicAuthText,
  tls: either((value) => typeof value === 'boolean', flag, TLS),
  dependsOn: constructs,
};

const PROPS = object<RouteProps>({
  ...ROUTE_FIELDS,
  service: required(
    object<RouteService>({
      name: required(labelName),
      namespace: required(labelName),
      port: required(
        either(
          (value) => typeof value === 'string',
          text({ ...DNS_LABEL, pattern: /^([0-9][-0-9]*)?[a-z]([-a-z0-9]*[a-z0-9])?$/, expected: "a port's name" }),
          integer(1, 65535),
        ),
      ),
    }),
  ),
});

/** An Ingress or an HTTPRoute for one Service, with what its middlewares, its login, its certificate and its redirect need. */
export class Route extends Component implements RouteNeeds {
  readonly kind: 'Ingress' | 'HTTPRoute';
  readonly hosts: readonly string[];
  readonly path: string;
  readonly namespace: string;
  readonly usesMiddlewares: boolean;
  readonly usesTls: boolean;
  readonly certResolver?: string;

  constructor(
    scope: Construct,
    id: string,
    givenName: string,
    props: RouteProps,
    settings: () => TraefikSettings,
    gateway: SharedGateway | undefined,
  ) {
    super(scope, id);
    const name = readProps(this, ROUTE_NAME, givenName, 'route id');
    const checked = readProps(this, PROPS, props);
    const { service, host, additionalHosts = [], path = '/', annotations, middlewares = [], basicAuth, tls } = checked;
    const { issuer, ...certificate } = typeof tls === 'object' ? tls : ({} as RouteTls);
    this.hosts = [...new Set([host, ...additionalHosts])];
    this.path = path;
    this.namespace = service.namespace;
    this.kind = checked.kind ?? 'Ingress';
    this.usesMiddlewares =
      Boolean(basicAuth ?? (tls && this.kind === 'Ingress')) || middlewares.some((each) => typeof each !== 'string');
    this.usesTls = Boolean(tls);
    this.certResolver = certificate.certResolver;
    dependsOn(this, ...(checked.dependsOn ?? []));
    addRule(this, (context) => {
      for (const each of this.hosts.filter(isDeferred)) context.require(this, formatted('`host`', each, HOST));
      context.report(this, backendProblems(context, service, certificate.secretName));
      context.report(this, redirectLoopProblem(context, service));
    });

    const login = basicAuth === undefined ? [] : [this.addLogin(name, String(basicAuth))];
    const chain = [...middlewares.map((each) => this.link(name, each)), ...login];
    const { hosts, namespace } = this;
    const secretName = issuer
      ? addCertificate(this, issuer, { name: `${name}-tls`, namespace, hosts }).name
      : certificate.secretName;
    if (issuer) addRule(this, checkCertificates);
    const parts = {
      name,
      hosts,
      path,
      service,
      chain,
      annotations,
      settings,
      ...(tls && { tls: { ...certificate, secretName } }),
    };
    if (this.kind === 'Ingress') addIngresses(this, parts);
    else {
      const problems = isComplete(this) ? httpRouteProblems(parts, gateway) : [];
      problems.forEach(reporter(this));
      if (gateway && problems.length === 0) addHttpRoutes(this, parts, gateway);
    }
    if (login.length > 0 && !tls) {
      reporter(this)({
        check: 'plain-http-login',
        message: `the login for ${isDeferred(host) ? `Service ${service.namespace}/${service.name}` : host} can go over plain HTTP, where others can read the password.`,
        fix: 'Set `tls`, which also redirects HTTP to HTTPS.',
      });
    }
  }

  private link(route: string, middleware: RouteMiddleware): Link {
    if (typeof middleware === 'string') return middleware;
    if (ApiObject.isApiObject(middleware))
      return { name: middleware.name, namespace: middleware.metadata.namespace ?? 'default', construct: middleware };
    if (middleware.existing) return middleware.existing;
    const [suffix, spec] = specOf(middleware);
    let id = suffix;
    for (let count = 2; this.node.tryFindChild(id); count++) id = `${suffix}-${count}`;
    return addMiddleware(this, id, { name: `${route}-${id}`, namespace: this.namespace }, () => spec);
  }

  private addLogin(name: string, users: string): Link {
    const { namespace } = this;
    const secret = new ManagedSecret(this, 'users', { name: `${name}-basic-auth`, namespace, data: { users } });
    const middleware = addMiddleware(this, 'auth', { name: `${name}-auth`, namespace }, () => ({
      basicAuth: { secret: secret.name, removeHeader: true },
    }));
    dependsOn(middleware.construct, secret);
    addRule(this, (context) =>
      context.require(this, {
        is: 'formatted',
        value: users,
        format: HTPASSWD,
        message: 'the value of `basicAuth` looks like a plain password, not an htpasswd line.',
        fix: 'Give the output of `htpasswd -nB USER`, in single quotes so that the shell leaves it alone.',
      }),
    );
    return middleware;
  }
}
