import type { Construct, IConstruct } from 'constructs';
import {
  addRule,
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
  ManagedSecret,
  object,
  objectName,
  PlainObject,
  readProps,
  reporter,
  required,
  text,
  textOrToken,
} from '../../extend';
import type { Fields, SecretRef, Shape } from '../../extend';
import { DNS_LABEL, dnsLabel, HOST } from '../../kubernetes/names';
import { unlessEmpty } from '../../values/collections';
import { basicAuthText, HTPASSWD } from './basic-auth';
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

/** @internal */
export const ROUTE_FIELDS: Fields<Omit<RouteProps, 'service'>> = {
  host: required(textOrToken(HOST)),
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

/** An Ingress for one Service, with what its login and its redirect need. */
export class Route extends Component implements RouteNeeds {
  readonly host: string;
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
    const { service, host, basicAuth, tls, dependsOn: dependencies = [] } = readProps(this, PROPS, props);
    const certificate = typeof tls === 'object' ? tls : {};
    this.host = host;
    this.namespace = service.namespace;
    this.service = service;
    this.usesMiddlewares = Boolean(basicAuth ?? tls);
    this.usesTls = Boolean(tls);
    this.certResolver = certificate.certResolver;
    dependsOn(this, ...dependencies);
    addRule(this, (context) => {
      if (isDeferred(host)) context.require(this, formatted('`host`', host, HOST));
      context.report(this, backendProblems(context, service, certificate.secretName));
    });

    const login = basicAuth === undefined ? [] : [this.addLogin(name, String(basicAuth))];
    if (tls) this.addTlsIngresses(name, login, certificate);
    else this.addIngress('ingress', name, login);
    if (login.length > 0 && !tls) {
      reporter(this)({
        check: 'plain-http-login',
        message: `the login for ${isDeferred(host) ? `Service ${service.namespace}/${service.name}` : host} can go over plain HTTP, where others can read the password.`,
        fix: 'Set `tls`, which also redirects HTTP to HTTPS.',
      });
    }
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

  private addTlsIngresses(name: string, login: readonly PlainObject[], { secretName, certResolver }: RouteTls): void {
    const secure = {
      [`${ROUTER}.entrypoints`]: 'websecure',
      [`${ROUTER}.tls`]: 'true',
      ...(certResolver && { [`${ROUTER}.tls.certresolver`]: certResolver }),
    };
    this.addIngress('ingress', name, login, secure, secretName);
    const redirect = this.addMiddleware('redirect', `${name}-redirect`, () => ({
      redirectScheme: { scheme: 'https', permanent: true, port: this.settings().httpsPort },
    }));
    // The redirect lets a request through if a trusted proxy calls it HTTPS, so the login has to be here too.
    this.addIngress('redirect-ingress', `${name}-redirect`, [redirect, ...login], { [`${ROUTER}.entrypoints`]: 'web' });
  }

  private addMiddleware(id: string, name: string, spec: () => object): PlainObject {
    const type = { apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware' };
    return new PlainObject(this, id, { ...type, name, namespace: this.namespace, body: () => ({ spec: spec() }) });
  }

  private addIngress(
    id: string,
    name: string,
    middlewares: readonly PlainObject[],
    annotations: object = {},
    secretName?: string,
  ): void {
    const { host, namespace } = this;
    const { port } = this.service;
    const service = { name: this.service.name, port: typeof port === 'number' ? { number: port } : { name: port } };
    const ingress = new PlainObject(this, id, {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      name,
      namespace,
      body: () => {
        const { ingressClass, safeNaming } = this.settings();
        const chain = middlewares.map((middleware) => middlewareName(namespace, middleware.name, safeNaming)).join(',');
        return {
          metadata: {
            annotations: unlessEmpty({ ...annotations, ...(chain && { [`${ROUTER}.middlewares`]: chain }) }),
          },
          spec: {
            ingressClassName: ingressClass,
            tls: secretName && [{ hosts: [host], secretName }],
            rules: [{ host, http: { paths: [{ path: '/', pathType: 'Prefix', backend: { service } }] } }],
          },
        };
      },
    });
    dependsOn(ingress, ...middlewares);
  }
}
