import type { Construct } from 'constructs';
import { CertManager, Cilium, ExternalSecrets, GatewayApi, Longhorn, MetalLb, SecretRef, Traefik } from '../lib';
import type { AcmeIssuerProps, BackupProps, CiliumProps, DashboardProps, ExistingLonghorn } from '../lib';
import type { ExistingMetalLb, ExternalSecretsProps, GatewayApiProps, Issuer, PeerProps } from '../lib';

export const DEFAULT_LONGHORN_HOST = 'longhorn.boday.lan';

/** What the platform takes under any target. */
export interface PlatformOptions {
  /** What someone else installed, and the platform only refers to. */
  readonly existing?: readonly ('metallb' | 'longhorn')[];
  /**
   * MetalLB's pool. For an existing MetalLB, what its pools hold.
   * @default Traefik's address alone
   */
  readonly addresses?: readonly string[];
  /**
   * Lets `destroy` delete Longhorn with every volume, and the namespaces with all that is in them.
   * @default false
   */
  readonly allowDeletion?: boolean;
  /**
   * TLS for Longhorn's dashboard, with a redirect from HTTP.
   * @default a certificate from `issuer`, if that is given
   */
  readonly tls?: DashboardProps['tls'];
  /** @default 1.10 to 1.13 */
  readonly talosVersion?: string;
  /**
   * The disk that Talos gives to Longhorn.
   * @default '!system_disk'
   */
  readonly diskSelector?: string;
  /** Installs Cilium as the cluster's network. */
  readonly cilium?: boolean | CiliumProps;
  /** Installs cert-manager, with the ClusterIssuer "platform": an ACME issuer, or a private CA. */
  readonly issuer?: AcmeIssuerProps | 'private-ca';
  /** Installs External Secrets. */
  readonly externalSecrets?: boolean | ExternalSecretsProps;
  /** Installs Gateway API, and gives Traefik its Gateway. Under Terraform that needs `keelson lock`. */
  readonly gateway?: boolean | GatewayApiProps;
  /** MetalLB's BGP peers, by name. */
  readonly peers?: Readonly<Record<string, PeerProps>>;
  /** Longhorn's backups. */
  readonly backup?: BackupProps;
}

/** What Terraform takes as variables. */
export interface PlatformInputs {
  readonly traefikAddress: string;
  /** The length of the address: 32, or 128 for IPv6. */
  readonly addressBits: string;
  readonly traefikVersion?: string;
  readonly longhornHost: string;
}

export interface Platform {
  readonly metallb: MetalLb | ExistingMetalLb;
  readonly traefik: Traefik;
  readonly longhorn: Longhorn | ExistingLonghorn;
  /** Set if the options have an `issuer`. */
  readonly issuer?: Issuer;
}

/** The one model behind both the Terraform stack and the YAML app. */
export function addPlatform(cluster: Construct, inputs: PlatformInputs, options: PlatformOptions = {}): Platform {
  const { traefikAddress, traefikVersion, longhornHost } = inputs;
  const { existing = [], addresses, allowDeletion, talosVersion, diskSelector } = options;
  const { cilium, externalSecrets, gateway, peers = {}, backup } = options;
  const pool = addresses ?? [`${traefikAddress}/${inputs.addressBits}`];

  if (cilium) new Cilium(cluster, 'cilium', { talosVersion, ...propsOf(cilium) });
  if (gateway) new GatewayApi(cluster, 'gateway-api', propsOf(gateway));
  if (externalSecrets) new ExternalSecrets(cluster, 'external-secrets', propsOf(externalSecrets));
  const issuer = options.issuer && addIssuer(new CertManager(cluster, 'cert-manager'), options.issuer);
  const { tls = issuer && { issuer } } = options;

  const metallb = existing.includes('metallb')
    ? MetalLb.existing(cluster, 'metallb', { addresses })
    : new MetalLb(cluster, 'metallb', { addresses: pool });
  const traefik = new Traefik(cluster, 'traefik', {
    version: traefikVersion,
    address: metallb.reserve(traefikAddress),
    gateway: gateway ? true : undefined,
  });
  const longhorn = existing.includes('longhorn')
    ? Longhorn.existing(cluster, 'longhorn')
    : new Longhorn(cluster, 'longhorn', { allowDeletion, talosVersion, diskSelector });
  longhorn.exposeDashboard(traefik, { host: longhornHost, basicAuth: SecretRef.named('longhorn_basic_auth'), tls });
  // The existing ones report these calls.
  for (const [name, peer] of Object.entries(peers)) (metallb as MetalLb).addPeer(name, peer);
  if (backup) (longhorn as Longhorn).backUp(backup);
  return { metallb, traefik, longhorn, issuer };
}

function propsOf<T extends object>(option: true | T): T | undefined {
  return option === true ? undefined : option;
}

function addIssuer(certManager: CertManager, issuer: NonNullable<PlatformOptions['issuer']>): Issuer {
  return issuer === 'private-ca' ? certManager.addCaIssuer('platform') : certManager.addAcmeIssuer('platform', issuer);
}
