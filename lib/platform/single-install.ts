import type { IConstruct } from 'constructs';
import { Gathered } from './gathered';

/** For a chart whose CRDs are templates. Helm refuses a second release of it, since the first one owns them. */
export function singleInstall(title: string, fix: string): Gathered<IConstruct> {
  const installs: Gathered<IConstruct> = new Gathered((draft) => {
    const [first, ...others] = installs.of(draft);
    const message = `${first?.node.path} installs ${title} too, and only one release can own its CRDs.`;
    for (const other of others) draft.report(other, { message, fix });
  });
  return installs;
}
