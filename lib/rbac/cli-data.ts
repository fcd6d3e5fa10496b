// What the RBAC constructs tell `keelson rbac`, through a target's dump.

/** What one ClusterAccess needs from a lock file. To be given even if that is nothing, so that stale entries go. */
export interface TkeNeeds {
  /** An absolute path. The file may not exist. */
  readonly lockFile: string;
  readonly clusterId?: string;
  readonly region?: string;
  readonly subAccountIds: readonly string[];
  readonly userNames: readonly string[];
}

/** A TKE identity has a `subAccountId` or a `userName`, and a `commonName` once it is resolved. Others have a `name`. */
export interface SubjectListing {
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly subAccountId?: string;
  readonly userName?: string;
  readonly commonName?: string;
}

export interface GrantListing {
  readonly grant: string;
  readonly role: { readonly kind: string; readonly name: string };
  /** Left out of a cluster-wide grant. */
  readonly namespaces?: readonly string[];
  readonly viaController: boolean;
  readonly subjects: readonly SubjectListing[];
}

/** By the name under which it is given to `addCliData`. */
interface RbacData {
  readonly tke: TkeNeeds;
  readonly grants: GrantListing;
}

export function readRbacData<K extends keyof RbacData>(
  { cliData }: { readonly cliData: Readonly<Record<string, readonly object[]>> },
  name: K,
): readonly RbacData[K][] {
  return (cliData[name] ?? []) as RbacData[K][];
}
