import type { IConstruct } from 'constructs';
import { BUILT_IN_NAMESPACES, isKind } from '../../kubernetes/kinds';
import { labelViolation } from '../../kubernetes/pod-security/labels';
import { remember, unlessEmpty } from '../../values/collections';
import { describe } from '../../values/describe';
import { getKey, isMap, setKey, type TreeMap } from '../../values/json';
import type { Plan } from '../fleet/plan';
import type { Draft } from '../model/draft';
import type { ObjectUnit, Unit } from '../model/units';

interface Namespace {
  readonly name: string;
  readonly destination: string;
  readonly users: Unit[];
  readonly requests: { readonly construct: IConstruct; readonly labels: TreeMap }[];
  /** The user's own Namespace object. */
  own?: ObjectUnit;
  foreign: boolean;
  emitted?: boolean;
}

/** Replaces the draft's Namespace objects with one for each namespace that the target has to emit. */
export function planNamespaces(draft: Draft): Pick<Plan, 'leavesNamespaceTo'> {
  const foreign = new Set([...BUILT_IN_NAMESPACES, ...(draft.target._settings.existingNamespaces ?? [])]);
  const all = new Map<string, Namespace>();
  const find = (destination: string, name: string): Namespace =>
    remember(all, `${destination}\n${name}`, () => ({
      name,
      destination,
      users: [],
      requests: [],
      foreign: foreign.has(name),
    }));

  for (const { construct, destination, name, labels } of draft.namespaces) {
    if (labels === 'existing') find(destination, name).foreign = true;
    else find(destination, name).requests.push({ construct, labels });
  }
  const others = draft.units.splice(0).filter((unit) => {
    if (unit.type === 'object' && isKind(unit.object, '', 'Namespace')) {
      find(unit.destination, unit.object.metadata.name).own ??= unit;
      return false;
    }
    const name = unit.type === 'release' ? unit.release.namespace : unit.object.metadata.namespace;
    if (name !== undefined) find(unit.destination, name).users.push(unit);
    return true;
  });

  for (const namespace of all.values()) {
    const unit = toUnit(draft, namespace);
    if (!unit) continue;
    namespace.emitted = true;
    draft.units.push(unit);
    for (const user of namespace.users) user.after.push(unit);
  }
  for (const unit of others) draft.units.push(unit);

  return {
    leavesNamespaceTo({ destination, release }) {
      const namespace = find(destination, release.namespace);
      return !namespace.emitted && !namespace.foreign;
    },
  };
}

function toUnit(draft: Draft, namespace: Namespace): ObjectUnit | undefined {
  const { name, destination, own, users } = namespace;
  const ownLabels = own?.object.metadata.labels;
  const requests = own
    ? [{ construct: own.construct, labels: ownLabels ?? {} }, ...namespace.requests]
    : namespace.requests;
  if (namespace.foreign) {
    for (const { construct, labels } of requests) {
      if (!unlessEmpty(labels)) continue;
      draft.report(construct, {
        severity: 'warning',
        message: `namespace "${name}" is not this target's, so it does not get the labels ${JSON.stringify(labels)}.`,
        fix: 'Make sure that its owner sets them.',
      });
    }
    return undefined;
  }

  const implied = requests.length === 0;
  // Argo CD creates only the namespace of an Application's first addon.
  const isLeft = users.every((user) => user.type === 'release') && users.some((user) => !user.release.syncsWith);
  if (implied && draft.target._profile.createsNamespaces && isLeft) return undefined;
  const labels = ownLabels && !isMap(ownLabels) ? ownLabels : unlessEmpty(mergeLabels(draft, namespace, requests));
  return {
    type: 'object',
    // The target owns a derived namespace. If one of its users did, depending on that user would include the namespace.
    construct: own?.construct ?? draft.target,
    destination,
    after: [],
    object: {
      ...own?.object,
      apiVersion: 'v1',
      kind: 'Namespace',
      metadata: { ...own?.object.metadata, name, ...(labels && { labels }) },
    },
    keep: !draft.target._settings.allowNamespaceDeletion,
    implied,
  };
}

function mergeLabels(draft: Draft, { name, own }: Namespace, requests: Namespace['requests']): TreeMap {
  const merged: TreeMap = {};
  for (const { construct, labels } of requests) {
    for (const [key, value] of Object.entries(labels)) {
      // A wrong label in a prop is reported where it was given. It is not merged, or the Namespace would repeat that.
      const wrong = construct === own?.construct ? undefined : labelViolation(key, value);
      const earlier = getKey(merged, key);
      if (wrong) draft.report(construct, { message: `the label ${key} ${wrong.problem}.`, fix: wrong.fix });
      else if (earlier === undefined) setKey(merged, key, value);
      else if (JSON.stringify(earlier) !== JSON.stringify(value)) {
        const other = requests.find((request) => Object.hasOwn(request.labels, key))?.construct.node.path;
        draft.report(construct, {
          message: `namespace "${name}" needs the label ${key} to be ${describe(value)} here, and ${describe(earlier)} for ${other}.`,
          fix: 'Agree on one value, or use two namespaces.',
        });
      }
    }
  }
  return merged;
}
