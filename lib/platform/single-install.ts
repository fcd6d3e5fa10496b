import type { IConstruct } from 'constructs';
import type { Rule } from '../extend';

/** A rule that refuses a second release of a chart whose CRDs are templates, since only one release can own them. */
export function singleInstall(title: string, fix: string, installs: (component: IConstruct) => boolean): Rule {
  return ({ components, report }) => {
    const [first, ...others] = components.filter(installs);
    const message = `${first?.node.path} installs ${title} too, and only one release can own its CRDs.`;
    for (const other of others) report(other, { message, fix });
  };
}
