// Hand-written manifests as Argo CD would install them. The files of one folder count as one sync.
import { titleOf, type KubeObject } from '../kubernetes/kinds';
import { placeInSync } from '../kubernetes/readiness/argo-cd';
import type { Item, OpenItem } from '../kubernetes/readiness/install';
import { addNeeds, firstConsumerNeeds, needsOf, suspendedNeeds } from '../kubernetes/readiness/needs';
import { describeLink } from '../kubernetes/references/describe';
import { resolveReferences } from '../kubernetes/references/resolve';
import type { Member, Slip } from '../kubernetes/references/types';
import { getPath, type JsonMap } from '../values/json';

export interface ManifestInstall {
  readonly items: ReadonlyMap<JsonMap, Item>;
  readonly slips: readonly Slip<JsonMap>[];
}

export function manifestInstall(objects: readonly JsonMap[], folderOf: (object: JsonMap) => string): ManifestInstall {
  const members = objects
    .filter((object) => typeof getPath(object, 'metadata', 'name') === 'string')
    .map((owner): Member<JsonMap> => ({ owner, cluster: '', object: owner as unknown as KubeObject }));
  const items = new Map<JsonMap, OpenItem>();
  for (const { owner, object } of members) {
    const placement = placeInSync(object, folderOf(owner));
    if (placement) items.set(owner, { ...placement, title: titleOf(object), after: [], needs: [] });
  }
  const resolved = resolveReferences(members);
  // Folders are often environments, each with its own copy of an object.
  const links = resolved.links.map((link) => {
    const beside =
      link.to.length > 1 ? link.to.filter(({ owner }) => folderOf(owner) === folderOf(link.from.owner)) : [];
    return beside.length > 0 && beside.length < link.to.length ? { ...link, to: beside } : link;
  });
  for (const link of links) {
    const item = link.order === 'none' ? undefined : link.to[0] && items.get(link.to[0].owner);
    if (item) items.get(link.from.owner)?.after.push({ item, why: () => describeLink(link) });
  }
  addNeeds([...needsOf(links), ...firstConsumerNeeds({ ...resolved, links }), ...suspendedNeeds(members)], items);
  return { items, slips: resolved.slips };
}
