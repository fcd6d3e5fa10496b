// What the RBAC constructs tell `keelson rbac`, through a target's dump.

/** The accounts that a ClusterAccess needs from a lock file. An empty list is sent too, to remove stale entries. */
export interface TkeNeeds {
  /** An absolute path. The file may not exist. */
  readonly lockFile: string;
  readonly clusterId?: string;
  readonly region?: string;
  readonly subAccountIds: readonly string[];
  readonly userNames: readonly string[];
}

/** A TKE identity has a `subAccountId` or a `userName`, and a `commonName` once resolved. Others have a `name`. */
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
  /** The grant's namespaces. Not set for a cluster-wide grant. */
  readonly namespaces?: readonly string[];
  readonly viaController: boolean;
  readonly subjects: readonly SubjectListing[];
}

/** The type of the data, by the name under which it is given to `addCliData`. */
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
