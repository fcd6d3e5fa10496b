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
  isDeferred,
  labelName,
  listOf,
  ManagedSecret,
  mapOf,
  object,
  objectName,
  PlainObject,
  readProps,
  refined,
  reporter,
  required,
  text,
  textOrToken,
} from '../../extend';
import type { Fields, SecretRef, Shape } from '../../extend';
import { ANNOTATION_KEY, DNS_LABEL, dnsLabel, HOST } from '../../kubernetes/names';
import { unlessEmpty } from '../../values/collections';
import { basicAuthText, HTPASSWD } from './basic-auth';
import { MIDDLEWARE, PATH, specOf, type RouteMiddleware } from './middlewares';
import { backendProblems, type RouteNeeds, type RouteService } from './route-rules';
import { middlewareName, ROUTER, type TraefikSettings } from './settings';

/** Where the certificate comes from. Give one of the two. */
export interface RouteTls {
  /** A Secret of type kubernetes.io/tls in the Service's namespace. */
  readonly secretName?: string;
  /** One of `certificatesResolvers` in Traefik's values. */
  readonly certResolver?: string;
}

export interface RouteProps {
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
  /** The annotations of the Ingress, such as those for cert-manager or ExternalDNS. */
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

const TLS_FIELDS: Fields<RouteTls> = { secretName: objectName, certResolver: text() };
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

/** A middleware in a route's chain: its full name, or its object. */
type Link = string | { readonly name: string; readonly namespace?: string; readonly construct?: IConstruct };

/** @internal */
export const ROUTE_FIELDS: Fields<Omit<RouteProps, 'service'>> = {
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

/** An Ingress for one Service, with what its middlewares, its login and its redirect need. */
export class Route extends Component implements RouteNeeds {
  readonly hosts: readonly string[];
  readonly path: string;
  readonly namespace: string;
  readonly usesMiddlewares: boolean;
  readonly usesTls: boolean;
  readonly certResolver?: string;
  private readonly service: RouteService;

  constructor(
    scope: Construct,
    id: string,
    givenName: string,
    props: RouteProps,
    private readonly settings: () => TraefikSettings,
  ) {
    super(scope, id);
    const name = readProps(this, ROUTE_NAME, givenName, 'route id');
    const checked = readProps(this, PROPS, props);
    const { service, host, additionalHosts = [], path = '/', annotations, middlewares = [], basicAuth, tls } = checked;
    const certificate = typeof tls === 'object' ? tls : {};
    this.hosts = [...new Set([host, ...additionalHosts])];
    this.path = path;
    this.namespace = service.namespace;
    this.service = service;
    this.usesMiddlewares = Boolean(basicAuth ?? tls) || middlewares.some((each) => typeof each !== 'string');
    this.usesTls = Boolean(tls);
    this.certResolver = certificate.certResolver;
    dependsOn(this, ...(checked.dependsOn ?? []));
    addRule(this, (context) => {
      for (const each of this.hosts.filter(isDeferred)) context.require(this, formatted('`host`', each, HOST));
      context.report(this, backendProblems(context, service, certificate.secretName));
    });

    const login = basicAuth === undefined ? [] : [this.addLogin(name, String(basicAuth))];
    const chain = [...middlewares.map((each) => this.link(name, each)), ...login.map(linkTo)];
    if (tls) this.addTlsIngresses(name, chain, certificate, annotations);
    else this.addIngress('ingress', name, chain, annotations);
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
    return linkTo(this.addMiddleware(id, `${route}-${id}`, () => spec));
  }

  private addLogin(name: string, users: string): PlainObject {
    const { namespace } = this;
    const secret = new ManagedSecret(this, 'users', { name: `${name}-basic-auth`, namespace, data: { users } });
    const middleware = this.addMiddleware('auth', `${name}-auth`, () => ({
      basicAuth: { secret: secret.name, removeHeader: true },
    }));
    dependsOn(middleware, secret);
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

  private addTlsIngresses(
    name: string,
    chain: readonly Link[],
    { secretName, certResolver }: RouteTls,
    annotations?: object,
  ): void {
    const secure = {
      [`${ROUTER}.entrypoints`]: 'websecure',
      [`${ROUTER}.tls`]: 'true',
      ...(certResolver && { [`${ROUTER}.tls.certresolver`]: certResolver }),
    };
    this.addIngress('ingress', name, chain, { ...secure, ...annotations }, secretName);
    const redirect = this.addMiddleware('redirect', `${name}-redirect`, () => ({
      redirectScheme: { scheme: 'https', permanent: true, port: this.settings().httpsPort },
    }));
    // The redirect lets a request through if a trusted proxy calls it HTTPS, so the whole chain has to be here too.
    this.addIngress('redirect-ingress', `${name}-redirect`, [linkTo(redirect), ...chain], {
      [`${ROUTER}.entrypoints`]: 'web',
    });
  }

  private addMiddleware(id: string, name: string, spec: () => object): PlainObject {
    const type = { apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware' };
    return new PlainObject(this, id, { ...type, name, namespace: this.namespace, body: () => ({ spec: spec() }) });
  }

  private addIngress(
    id: string,
    name: string,
    links: readonly Link[],
    annotations: object = {},
    secretName?: string,
  ): void {
    const { hosts, path, namespace } = this;
    const { port } = this.service;
    const service = { name: this.service.name, port: typeof port === 'number' ? { number: port } : { name: port } };
    const ingress = new PlainObject(this, id, {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      name,
      namespace,
      body: () => {
        const { ingressClass, safeNaming } = this.settings();
        const chain = links
          .map((link) =>
            typeof link === 'string' ? link : middlewareName(link.namespace ?? namespace, link.name, safeNaming),
          )
          .join(',');
        return {
          metadata: {
            annotations: unlessEmpty({ ...annotations, ...(chain && { [`${ROUTER}.middlewares`]: chain }) }),
          },
          spec: {
            ingressClassName: ingressClass,
            tls: secretName && [{ hosts, secretName }],
            rules: hosts.map((host) => ({
              host,
              http: { paths: [{ path, pathType: 'Prefix', backend: { service } }] },
            })),
          },
        };
      },
    });
    dependsOn(ingress, ...links.flatMap((link) => (typeof link === 'string' ? [] : (link.construct ?? []))));
  }
}

function linkTo(construct: PlainObject): Link {
  return { name: construct.name, construct };
}
