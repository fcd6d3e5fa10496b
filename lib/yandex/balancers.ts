import type { IConstruct } from 'constructs';
import { atSynthesis } from '../core/notes';
import { remember } from '../values/collections';

// By app, not by target: the folder is the same cloud whichever management cluster writes to it.
const claims = new WeakMap<IConstruct, Map<string, IConstruct[]>>();

/** The provider finds a balancer by its name within the folder, so a second cluster would take the first one's. */
export function claimBalancer(cluster: IConstruct, name: string, folderId: string): void {
  const ofApp = claims.get(cluster.node.root) ?? new Map<string, IConstruct[]>();
  claims.set(cluster.node.root, ofApp);
  const rivals = remember(ofApp, `${folderId}\n${name}`, () => []);
  rivals.push(cluster);
  atSynthesis(cluster, (draft) => {
    const first = rivals.find(isInTree);
    if (!first || first === cluster) return;
    draft.report(cluster, {
      message: `${first.node.path} has the same name and folder, so the two would share the balancer "${name}-api".`,
      fix: 'Give one of them another `name` or another folder.',
    });
  });
}

function isInTree(construct: IConstruct): boolean {
  return construct.node.scopes.every(
    (each) => !each.node.scope || each.node.scope.node.tryFindChild(each.node.id) === each,
  );
}
