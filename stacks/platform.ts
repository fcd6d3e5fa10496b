import type { Construct } from 'constructs';
import {
  Longhorn,
  MetalLb,
  SecretRef,
  Traefik,
  type DashboardProps,
  type ExistingLonghorn,
  type ExistingMetalLb,
} from '../lib';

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
  /** TLS for Longhorn's dashboard, with a redirect from HTTP. */
  readonly tls?: DashboardProps['tls'];
  /** @default 1.10 or later */
  readonly talosVersion?: string;
  /**
   * The disk that Talos gives to Longhorn.
   * @default '!system_disk'
   */
  readonly diskSelector?: string;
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
}

/** The one model behind both the Terraform stack and the YAML app. */
export function addPlatform(cluster: Construct, inputs: PlatformInputs, options: PlatformOptions = {}): Platform {
  const { traefikAddress, traefikVersion, longhornHost } = inputs;
  const { existing = [], addresses, allowDeletion, tls, talosVersion, diskSelector } = options;
  const pool = addresses ?? [`${traefikAddress}/${inputs.addressBits}`];

  const metallb = existing.includes('metallb')
    ? MetalLb.existing(cluster, 'metallb', { addresses })
    : new MetalLb(cluster, 'metallb', { addresses: pool });
  const traefik = new Traefik(cluster, 'traefik', {
    version: traefikVersion,
    address: metallb.reserve(traefikAddress),
  });
  const longhorn = existing.includes('longhorn')
    ? Longhorn.existing(cluster, 'longhorn')
    : new Longhorn(cluster, 'longhorn', { allowDeletion, talosVersion, diskSelector });
  longhorn.exposeDashboard(traefik, { host: longhornHost, basicAuth: SecretRef.named('longhorn_basic_auth'), tls });
  return { metallb, traefik, longhorn };
}
