import type { IConstruct } from 'constructs';
import { atSynthesis } from '../../core/model/construct-state';
import { isAttached } from '../../core/synthesis/order';
import { remember } from '../../values/collections';

// By app, not by target: the folder is the same cloud whichever management cluster writes to it.
const claims = new WeakMap<IConstruct, Map<string, Map<string, IConstruct[]>>>();

/** The provider finds a balancer by its name within the folder, so a second cluster would take the first one's. */
export function claimBalancer(cluster: IConstruct, name: string, folderId: string, hasController: boolean): void {
  const ofApp = claims.get(cluster.node.root) ?? new Map<string, Map<string, IConstruct[]>>();
  claims.set(cluster.node.root, ofApp);
  const ofFolder = remember(ofApp, folderId, () => new Map<string, IConstruct[]>());
  const rivals = remember(ofFolder, name, () => []);
  rivals.push(cluster);
  atSynthesis(cluster, (draft) => {
    for (const [other, owners] of hasController ? ofFolder : []) {
      if (other === name || !other.includes(name) || !owners.some(isAttached)) continue;
      draft.report(cluster, {
        severity: 'warning',
        check: 'similar-names',
        message: `the cluster "${other}" is in the same folder, and this one's cloud controller deletes target groups whose name contains "${name}".`,
        fix: 'Use names of which neither contains the other, or a folder each.',
      });
    }
    const first = rivals.find(isAttached);
    if (!first || first === cluster) return;
    draft.report(cluster, {
      message: `${first.node.path} has the same name and folder, so the two would share the balancer "${name}-api".`,
      fix: 'Give one of them another `name` or another folder.',
    });
  });
}
