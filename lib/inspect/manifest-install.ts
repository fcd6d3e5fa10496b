// Hand-written manifests as Argo CD would install them. The files of one folder count as one sync.
import { titleOf, type KubeObject } from '../kubernetes/kinds';
import { placeInSync } from '../kubernetes/readiness/argo-cd';
import type { Item, OpenItem } from '../kubernetes/readiness/install';
import { addNeeds, firstConsumerNeeds, needsOf } from '../kubernetes/readiness/needs';
import { describeLink, resolveReferences } from '../kubernetes/references/resolve';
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
  const { links, slips } = resolveReferences(members);
  for (const link of links) {
    const item = link.order === 'none' ? undefined : link.to[0] && items.get(link.to[0].owner);
    if (item) items.get(link.from.owner)?.after.push({ item, why: () => describeLink(link) });
  }
  addNeeds([...needsOf(links), ...firstConsumerNeeds(members, links)], items);
  return { items, slips };
}
