// What the RBAC constructs tell `keelson rbac`, through the notes of a target's dump.
import type { Draft } from '../core/model/draft';
import type { TargetDump } from '../core/model/dump-format';
import { append } from '../values/collections';
import type { JsonMap } from '../values/json';

/** What one ClusterAccess needs from a lock file. To be given even if that is nothing, so that stale entries go. */
export interface TkeNote {
  /** An absolute path. The file may not exist. */
  readonly lockFile: string;
  readonly clusterId?: string;
  readonly region?: string;
  readonly subAccountIds: readonly string[];
  readonly userNames: readonly string[];
}

/** A TKE identity has a `subAccountId` or a `userName`, and a `commonName` once it is resolved. Others have a `name`. */
export interface SubjectNote {
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly subAccountId?: string;
  readonly userName?: string;
  readonly commonName?: string;
}

export interface GrantNote {
  readonly grant: string;
  readonly role: { readonly kind: string; readonly name: string };
  /** Left out of a cluster-wide grant. */
  readonly namespaces?: readonly string[];
  readonly viaController: boolean;
  readonly subjects: readonly SubjectNote[];
}

interface RbacNotes {
  readonly tke: TkeNote;
  readonly grants: GrantNote;
}

export function addNote<K extends keyof RbacNotes>(draft: Draft, name: K, note: RbacNotes[K]): void {
  append(draft.notes, name, note as unknown as JsonMap);
}

export function readNotes<K extends keyof RbacNotes>(target: TargetDump, name: K): readonly RbacNotes[K][] {
  return (target.notes[name] ?? []) as unknown as RbacNotes[K][];
}
