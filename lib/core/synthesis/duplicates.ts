import { identityOf, titleOf } from '../../kubernetes/kinds';
import { repeats } from '../../values/collections';
import type { Draft } from '../model/draft';
import type { ReleaseUnit, Unit } from '../model/units';
import { duplicate } from '../validation/findings';

export function addonTitle({ release }: ReleaseUnit): string {
  return `addon "${release.name}"`;
}

export function releaseTitle({ release }: ReleaseUnit): string {
  // A folder is no Helm release, and has only its own name.
  if (release.folder) return `folder "${release.name}"`;
  // Nor is a chart in another addon's Application, whose charts often have one release name.
  if (release.syncsWith) return `source "${release.name}"`;
  return `Helm release ${release.namespace}/${release.releaseName}`;
}

/** Two owners of one object or release would overwrite each other at every deploy. */
export function checkDuplicates(draft: Draft): void {
  const reported = new Set<Unit>();
  const refuse = <T extends Unit>(units: T[], title: (unit: T) => string, identity = title): void => {
    for (const [unit, first] of repeats(units, (each) => `${each.destination}\n${identity(each)}`)) {
      if (!reported.has(unit)) draft.report(unit.construct, duplicate(title(unit), first.construct.node.path));
      reported.add(unit);
    }
  };
  const releases = draft.units.filter((unit) => unit.type === 'release');
  refuse(releases, addonTitle);
  refuse(releases, releaseTitle);
  refuse(
    draft.units.filter((unit) => unit.type !== 'release'),
    ({ object }) => titleOf(object),
    ({ object }) => identityOf(object),
  );
}
