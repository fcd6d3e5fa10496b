// Orders each custom resource after what defines its kind.
import { groupOf, isCrd, isCustom } from '../../kubernetes/kinds';
import { isPlacedByHand } from '../../kubernetes/readiness/argo-cd';
import type { OwnerNeed } from '../../kubernetes/readiness/needs';
import type { Link, Member } from '../../kubernetes/references/types';
import { append, remember } from '../../values/collections';
import { getPath } from '../../values/json';
import { lazy } from '../../values/lazy';
import type { Draft } from '../model/draft';
import { asOneStep, type SoftEdge } from '../model/soft-edges';
import { LOCAL, unitsOf, type Inference, type Step, type Unit } from '../model/units';

interface DefinitionEdges {
  /** Edges to the CRDs or the addons that define a custom resource's group. */
  readonly known: SoftEdge[];
  /** If those are unknown, the resource follows all addons of its cluster. */
  readonly guessed: SoftEdge[];
  readonly needs: OwnerNeed<Unit>[];
}

/** What the objects of one kind follow in one cluster. */
interface Origin {
  readonly isKnown: boolean;
  /** Whether the kind is one of the installer's own, so that it exists in any case. */
  readonly isServed: boolean;
  readonly steps: readonly Step[];
  readonly inference: Inference;
  /** The units that define this very kind. */
  readonly definers: readonly Unit[];
}

const ANY_GROUP = '*';

export function definitionEdges(
  draft: Draft,
  members: readonly Member<Unit>[],
  links: readonly Link<Unit>[],
  dropped: () => void,
): DefinitionEdges {
  const originOf = originFinder(draft);
  const named = lazy(() => new Set([...new Set(links.map(({ to }) => to))].flat()));
  const found: DefinitionEdges = { known: [], guessed: [], needs: [] };
  members.forEach((member) => {
    const { owner: from, cluster, object, outline } = member;
    if (!isCustom(object) || from.type === 'release' || cluster !== from.destination) return;
    const { isKnown, isServed, steps, inference, definers } = originOf(member);
    // An AppProject must not wait for addons, since that would hold back all the addons in it.
    if (isServed && named().has(member)) return;
    // An Application that has been given a wave is placed by its author, and needs no addon's CRD.
    // Nor does any of Flux's kinds.
    if (isServed && !isKnown && (isPlacedByHand(object) || groupOf(object).endsWith('.fluxcd.io'))) return;
    if (isKnown) steps.forEach((to) => found.known.push({ from, to, inference, dropped }));
    else if (!outline && !followsAddon(from)) steps.forEach((to) => found.guessed.push({ from, to, inference }));
    // The object can be applied only once the CRD is established, and its webhook answers.
    for (const unit of definers)
      if (unit.type === 'release' && unit.release.holdsData) unit.release.definesObjects = true;
    if (definers.length > 0 && !isServed)
      found.needs.push({ owner: from, blocks: 'applied', event: 'ready', anyOf: definers, why: inference.why });
  });
  return found;
}

function followsAddon({ after }: Unit): boolean {
  return after.some((step) => unitsOf(step).some(({ type }) => type === 'release'));
}

function originFinder({ units, target }: Draft): (member: Member<Unit>) => Origin {
  const byGroup = new Map<string, Unit[]>();
  units.forEach((unit) =>
    groupsDefinedBy(unit).forEach((group) => append(byGroup, `${unit.destination}\n${group}`, unit)),
  );
  for (const unit of units) {
    for (const { group, kind } of (unit.type === 'release' && unit.release.locked?.crds) || []) {
      const ofGroup = byGroup.get(`${unit.destination}\n${group}`) ?? [];
      const ofKind = remember(byGroup, `${unit.destination}\n${group}/${kind}`, () => [...ofGroup]);
      if (!ofKind.includes(unit)) ofKind.push(unit);
    }
  }
  const steps = new Map<string, readonly Step[]>();
  const origins = new Map<string, Origin>();
  return ({ cluster, object }) =>
    remember(origins, `${cluster}\n${object.apiVersion}\n${object.kind}`, () => {
      const [group, { kind }] = [groupOf(object), object];
      // The lock file knows a chart's very kinds, where `apiGroups` gives only their groups.
      const key = [`${group}/${kind}`, group].map((name) => `${cluster}\n${name}`).find((each) => byGroup.has(each));
      const ofGroup = key === undefined ? undefined : byGroup.get(key);
      const followed = key ?? `${cluster}\n${ANY_GROUP}`;
      const why = ofGroup
        ? `it needs the CRD of ${kind}`
        : `no addon lists ${group} in \`apiGroups\`, so any may install it`;
      const definesKind = (unit: Unit): boolean =>
        unit.type === 'release' || getPath(unit.object, 'spec', 'names', 'kind') === kind;
      return {
        isKnown: ofGroup !== undefined,
        isServed: cluster === LOCAL && target._profile.servedGroups?.includes(group) === true,
        steps: remember(steps, followed, () => asOneStep(byGroup.get(followed) ?? [])),
        inference: { why: () => why },
        definers: ofGroup?.filter(definesKind) ?? [],
      };
    });
}

function groupsDefinedBy(unit: Unit): readonly string[] {
  if (unit.type === 'release') return [ANY_GROUP, ...unit.release.apiGroups];
  const group = isCrd(unit.object) ? getPath(unit.object, 'spec', 'group') : undefined;
  return typeof group === 'string' ? [group] : [];
}
