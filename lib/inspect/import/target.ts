import { BUILT_IN_NAMESPACES, isKind } from '../../kubernetes/kinds';
import { unlessEmpty } from '../../values/collections';
import { compareText } from '../../values/json';
import type { Release } from './addons';
import { writeApplications } from './application-code';
import { Code, statement } from './code';
import { FleetWriter } from './fleet';
import { namespaceOf, type Item } from './objects';
import type { Block, Program } from './program';
import { lacksCreateNamespaceOption, ownSettings, sharedSettings } from './settings';
import type { Value } from './values';

export interface TargetParts {
  /** The name of the constant that holds the target. */
  readonly name: 'cluster' | 'applications';
  /** @default its `name` */
  readonly id?: string;
  readonly kind: 'AddonOperatorTarget' | 'ArgoCdTarget';
  readonly releases: ReadonlyMap<string, Release>;
  readonly values?: ReadonlyMap<string, readonly Value[]>;
  /** The target's other objects, which the caller writes. */
  readonly others?: readonly Item[];
}

export function writeTarget(program: Program, parts: TargetParts): Block[] {
  const { name, id = name, kind, releases, values = new Map(), others = [] } = parts;
  const own = new Set(others.flatMap(({ object }) => (isKind(object, '', 'Namespace') ? object.metadata.name : [])));
  const list = [...releases.values()];
  const settings = sharedSettings(list);
  const used = [
    ...list.filter(lacksCreateNamespaceOption).map(({ spec }) => spec.targetNamespace),
    ...list.flatMap(({ guests = [], spec }) =>
      guests.map((guest) => guest.spec.targetNamespace).filter((each) => each !== spec.targetNamespace),
    ),
    ...others.flatMap(({ object }) => namespaceOf(object) ?? []),
  ];
  // Otherwise the target would create namespaces that the manifests did not.
  const foreign = used.filter((each) => !BUILT_IN_NAMESPACES.includes(each) && !own.has(each));
  const hub = list[0]?.spec.backend.namespace;
  // The addons are written before the target's props, because writing them finds the checks to skip.
  const fleet =
    kind === 'ArgoCdTarget'
      ? writeApplications(program, new Code(name), settings, list)
      : new FleetWriter(program, new Code(name), settings, releases, values).write().map((text) => ({ text }));
  const props = {
    argoCdNamespace: hub === 'argocd' ? undefined : hub,
    repository: repositoryFor(program, list),
    ...settings,
    ...ownSettings(settings, { project: 'default', finalizer: true }),
    existingNamespaces: unlessEmpty([...new Set(foreign)].sort(compareText)),
    skipChecks: unlessEmpty([...program.skipChecks].sort(compareText)),
  };
  const given = Object.values(props).some((value) => value !== undefined);
  const created = program.use(`new ${kind}`, new Code('app'), id, given ? props : undefined);
  return [{ text: statement(created, fleet.length + others.length > 0 ? name : undefined) }, ...fleet];
}

/** A patched chart is synced from the output in Git. */
function repositoryFor(program: Program, releases: readonly Release[]): object | undefined {
  const { item } = releases.flatMap((each) => [each, ...(each.guests ?? [])]).find(({ patches }) => patches) ?? {};
  if (!item) return undefined;
  program.note(
    item.given,
    "is changed by kustomize, so Argo CD needs `--enable-helm`. The target's `repository` supposes that you commit the output to clusters/ in the checkout.",
  );
  return { url: item.origin?.resolved.repositoryUrl, path: 'clusters' };
}
