// Clusters in one Yandex Cloud folder share its names, whichever management cluster of the app they belong to.
import type { IConstruct } from 'constructs';
import type { Problem } from '../../extend';

export interface CloudName {
  readonly construct: IConstruct;
  readonly name: string;
  readonly folderId: string;
  readonly hasCloudController: boolean;
}

/** @param all Every cluster of the app, `own` included. */
export function nameConflicts(own: CloudName, all: readonly CloudName[]): Problem[] {
  const { name } = own;
  const inFolder = all.filter(({ folderId }) => folderId === own.folderId);
  const problems = inFolder
    .filter((other) => own.hasCloudController && other.name !== name && other.name.includes(name))
    .map((other): Problem => ({
      severity: 'warning',
      check: 'similar-names',
      message: `the cluster "${other.name}" is in the same folder, and this one's cloud controller deletes target groups whose name contains "${name}".`,
      fix: 'Use names of which neither contains the other, or a folder each.',
    }));
  // The provider finds a balancer by its name, so a second cluster would take the first one's.
  const first = inFolder.find((other) => other.name === name) ?? own;
  if (first === own) return problems;
  const message = `${first.construct.node.path} has the same name and folder, so the two would share the balancer "${name}-api".`;
  return [...problems, { message, fix: 'Give one of them another `name` or another folder.' }];
}
