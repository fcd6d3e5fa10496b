// A house rule, which holds for every addon of every target.
import type { Construct } from 'constructs';
import { addRule } from 'keelson/extend';

export function addHouseRules(app: Construct): void {
  addRule(app, 'acme/pinned-versions', ({ addons, report }) => {
    for (const addon of addons) {
      if (!/[x*^~<>]/.test(addon.version)) continue;
      report(addon, { message: `its version is the range ${addon.version}.`, fix: 'Give an exact version.' });
    }
  });
}
