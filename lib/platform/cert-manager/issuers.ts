// The ClusterIssuers of a cert-manager, whether the model installs it or not.
import { Construct, type IConstruct } from 'constructs';
import { dependsOn, flag, labelName, ManagedSecret, object, objectName, PlainObject, readProps } from '../../extend';
import { refined, required, text, textOrToken, type Shape } from '../../extend';
import { unlessEmpty } from '../../values/collections';
import { namedChild } from '../named-child';
import { PROVIDER, withSelectors, type ProviderSettings } from '../secret-selectors';

export interface AcmeIssuerProps {
  /** The address of the account at the certificate authority. */
  readonly email: string;
  /**
   * Uses the test server of Let's Encrypt, whose certificates no browser trusts.
   * @default false
   */
  readonly staging?: boolean;
  /**
   * The URL of an ACME directory.
   * @default that of Let's Encrypt
   */
  readonly server?: string;
  /**
   * Answers challenges in DNS, as a wildcard needs. These are the settings of cert-manager's `dns01` solver, with a
   * `SecretRef` in place of each secret's selector: `{ cloudflare: { apiTokenSecretRef: SecretRef.named('token') } }`.
   * @default challenges are answered over HTTP
   */
  readonly dns01?: ProviderSettings;
  /**
   * The ingress class through which challenges are answered over HTTP.
   * @default the cluster's default class
   */
  readonly ingressClass?: string;
}

export interface CaIssuerProps {
  /**
   * The name in the CA's certificate.
   * @default the issuer's name
   */
  readonly commonName?: string;
  /**
   * A Secret of type kubernetes.io/tls in cert-manager's namespace, with a CA that you have already.
   * @default a new, self-signed CA that is valid for ten years
   */
  readonly secretName?: string;
}

/** A ClusterIssuer. Give it to a route as `tls: { issuer }`. */
export interface Issuer extends IConstruct {
  readonly name: string;
}

export const CERT_MANAGER_GROUP = 'cert-manager.io';
export const ISSUER = Symbol.for('keelson.Issuer');

const apiVersion = `${CERT_MANAGER_GROUP}/v1`;

function without<T extends object>(first: keyof T & string, second: keyof T & string, shape: Shape): Shape {
  return refined<T>(
    shape,
    (props, at) =>
      Boolean(props[first] && props[second]) && {
        message: `\`${at}\` has \`${first}\`, with which \`${second}\` would be ignored.`,
        fix: 'Remove one of them.',
      },
  );
}

const ACME_FIELDS = object<AcmeIssuerProps>({
  email: required(textOrToken({ pattern: /^[^\s@]+@[^\s@]+\.[^\s@]+$/, expected: 'an email address' })),
  staging: flag,
  server: textOrToken({ pattern: /^https:\/\/\S+$/, expected: 'a URL that starts with https://' }),
  dns01: PROVIDER,
  ingressClass: objectName,
});
const ACME = without<AcmeIssuerProps>(
  'server',
  'staging',
  without<AcmeIssuerProps>('dns01', 'ingressClass', ACME_FIELDS),
);
const COMMON_NAME = text({ pattern: /\S/, maxLength: 64, expected: 'text of at most 64 characters' });
const CA = without<CaIssuerProps>(
  'secretName',
  'commonName',
  object<CaIssuerProps>({ commonName: COMMON_NAME, secretName: objectName }),
);

export class Issuers {
  constructor(
    private readonly service: Construct,
    /** Where a ClusterIssuer's Secrets are. */
    private readonly namespace: string,
    private readonly after: readonly IConstruct[],
  ) {}

  addAcme(givenName: string, props: AcmeIssuerProps): Issuer {
    const name = readProps(this.service, labelName, givenName, 'issuer name');
    const { email, staging, dns01, ingressClass, ...given } = readProps(this.service, ACME, props, `issuer ${name}`);
    const { server = `https://acme-${staging ? 'staging-' : ''}v02.api.letsencrypt.org/directory` } = given;
    return this.add(name, (scope) => {
      const secret = { name: `${name}-dns01` };
      const { settings, data } = withSelectors(dns01 ?? {}, secret);
      if (unlessEmpty(data)) new ManagedSecret(scope, 'credentials', { ...secret, namespace: this.namespace, data });
      const solver = dns01 ? { dns01: settings } : { http01: { ingress: { ingressClassName: ingressClass } } };
      return { acme: { email, server, privateKeySecretRef: { name: `${name}-account` }, solvers: [solver] } };
    });
  }

  addCa(givenName: string, props: CaIssuerProps = {}): Issuer {
    const name = readProps(this.service, labelName, givenName, 'issuer name');
    const { commonName = name, secretName } = readProps(this.service, CA, props, `issuer ${name}`);
    return this.add(name, (scope) => {
      if (secretName) return { ca: { secretName } };
      const root = { name: `${name}-root`, namespace: this.namespace };
      const spec = {
        ...{ isCA: true, commonName, secretName: root.name, duration: '87600h0m0s' },
        // With a new key at renewal, every client would have to be given the new CA.
        privateKey: { algorithm: 'ECDSA', size: 256, rotationPolicy: 'Never' },
        issuerRef: { kind: 'Issuer', name: root.name },
      };
      new PlainObject(scope, 'signer', {
        apiVersion,
        kind: 'Issuer',
        ...root,
        body: () => ({ spec: { selfSigned: {} } }),
      });
      new PlainObject(scope, 'root', { apiVersion, kind: 'Certificate', ...root, body: () => ({ spec }) });
      return { ca: { secretName: root.name } };
    });
  }

  private add(name: string, specIn: (scope: Construct) => object): Issuer {
    const scope = namedChild(this.service, 'issuer', name);
    if (scope) {
      const spec = specIn(scope);
      new PlainObject(scope, 'issuer', { apiVersion, kind: 'ClusterIssuer', name, body: () => ({ spec }) });
      dependsOn(scope, ...this.after);
    }
    // After an error, synthesis still goes on to find the others.
    const issuer = scope ?? new Construct(this.service, `refused-${this.service.node.children.length}`);
    return Object.assign(issuer, { name: name || 'refused', [ISSUER]: true });
  }
}

/** A Certificate from a ClusterIssuer, in a Secret of the same name. */
export function addCertificate(
  scope: Construct,
  issuer: Issuer | string,
  { name, namespace, hosts }: { name: string; namespace: string; hosts: readonly string[] },
): PlainObject {
  const issuerRef = { kind: 'ClusterIssuer', name: typeof issuer === 'string' ? issuer : issuer.name };
  const spec = { secretName: name, dnsNames: hosts, issuerRef };
  return new PlainObject(scope, 'certificate', {
    apiVersion,
    kind: 'Certificate',
    name,
    namespace,
    body: () => ({ spec }),
  });
}
