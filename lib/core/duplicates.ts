import type { Draft } from './draft';
import { identityOf, titleOf } from './kinds';
import type { Unit } from './plan';

/** Two owners of one object or release would overwrite each other at every deploy. */
export function checkDuplicates(draft: Draft): void {
  const owners = new Map<string, Unit>();
  const claim = (unit: Unit, identity: string, title: string): boolean => {
    const key = `${unit.destination}\n${identity}`;
    const first = owners.get(key);
    if (!first) owners.set(key, unit);
    else {
      draft.report(unit.construct, {
        message: `duplicate ${title}: ${first.construct.node.path} defines it too.`,
        fix: 'Remove one of them, or give one another name.',
      });
    }
    return !first;
  };

  for (const unit of draft.units) {
    if (unit.type !== 'release') {
      claim(unit, identityOf(unit.object), titleOf(unit.object));
    } else if (claim(unit, `addon ${unit.release.name}`, `addon "${unit.release.name}"`)) {
      const release = `Helm release ${unit.release.namespace}/${unit.release.releaseName}`;
      claim(unit, release, release);
    }
  }
}
