// Chooses the name under which the object of a finding is shown.
import { describeRef, refOf } from '../../conditions/objects';
import type { TargetDump } from '../../core/model/dump-format';
import { labelKey } from '../../operator/selectors';
import { ownKind, type Labels } from '../../operator/types';
import { append } from '../../values/collections';
import { formatPath, mapAt } from '../../values/json';
import type { CheckFinding } from './finding';

type Subject = (finding: CheckFinding) => { readonly object: string; readonly path?: string };

const asWritten: Subject = ({ object, path }) => ({
  object: describeRef(refOf(object)),
  path: path && formatPath(path),
});

/** Only the operator's target writes Addon objects. Under other targets, findings name the addon and the layer. */
export function subjectsOf(target: TargetDump | undefined): Subject {
  if (!target || target.profile.evaluatesConditions) return asWritten;
  const users = new Map<string, string[]>();
  for (const { kind, metadata, spec } of [...target.addons, ...target.phases]) {
    const selectors = kind === 'Addon' ? spec.valuesSelectors : spec.rules.map(({ selector }) => selector);
    for (const { name, matchLabels } of selectors ?? []) {
      append(users, labelKey(matchLabels), `Addon "${metadata.name}", layer "${name}"`);
    }
  }
  return (finding) => {
    const { object } = finding;
    const kind = ownKind(object);
    if (!kind || target.objects.includes(object)) return asWritten(finding);
    const { name } = refOf(object);
    if (kind !== 'AddonValue') return { object: `Addon "${name}"` };
    const [user, other] = users.get(labelKey(mapAt(object, 'metadata', 'labels') as Labels)) ?? [];
    return { object: user && !other ? user : `ValueLayer "${name}"` };
  };
}
