// Turns manifests into the source of an app that synthesizes them again.
import { SYNC_WAVE, BUILT_IN_NAMESPACES } from '../../core/kinds';
import { unlessEmpty } from '../../values/collections';
import { compareText, getPath, type JsonMap } from '../../values/json';
import { writeGrants } from './access';
import type { Release } from './addons';
import { Code, comment, statement } from './code';
import { FleetWriter } from './fleet';
import { apiObject, demandIdentity, holdsSecretData, managedSecret, namespaceOf, type Item } from './objects';
import { Program, type Note } from './program';
import { attempt, demandLiteral, Refusal } from './refusal';
import { ownSettings, saysNothingOfNamespace, sharedSettings } from './settings';
import { Sorted } from './sort';

export interface Imported {
  readonly code: string;
  /** About each object that did not become the construct for its kind, or that lost something. */
  readonly notes: readonly Note[];
}

export function importManifests(objects: readonly JsonMap[]): Imported {
  const program = new Program();
  const sorted = new Sorted(objects);
  const { addons, applications, grants, forOperator } = sorted;
  const app = statement(program.use('new GitOpsApp'), 'app');

  const target = (
    name: string,
    kind: string,
    releases: ReadonlyMap<string, Release>,
    others: readonly Item[],
  ): string[] => {
    const main = name === 'cluster';
    const list = [...releases.values()];
    const settings = sharedSettings(list);
    const used = [
      ...list.filter(saysNothingOfNamespace).map(({ spec }) => spec.targetNamespace),
      ...others.flatMap(({ object }) => namespaceOf(object) ?? []),
    ];
    // Otherwise the target would create namespaces that the manifests did not.
    const foreign = used.filter(
      (each) => !BUILT_IN_NAMESPACES.includes(each) && !(main && sorted.namespaces.has(each)),
    );
    const hub = list[0]?.spec.backend.namespace;
    const fleet = new FleetWriter(
      program,
      new Code(name),
      settings,
      releases,
      main ? sorted.values : new Map(),
    ).write();
    if (sorted.overlaps) program.skipChecks.add('shared-hub');
    const props = {
      argoCdNamespace: hub === 'argocd' ? undefined : hub,
      ...settings,
      ...ownSettings(settings, { project: 'default', finalizer: true }),
      existingNamespaces: unlessEmpty([...new Set(foreign)].sort(compareText)),
      skipChecks: unlessEmpty([...program.skipChecks].sort(compareText)),
    };
    const given = Object.values(props).some((value) => value !== undefined);
    const created = program.use(`new ${kind}`, new Code('app'), name, given ? props : undefined);
    return [statement(created, fleet.length + others.length > 0 ? name : undefined), ...fleet];
  };

  const { inside, outside } = placeKept(sorted);
  const secrets = sorted.secrets.filter(
    (item) => !(attempt(() => managedSecret(new Program(), item)) instanceof Refusal),
  );
  const others = [...inside.keys(), ...secrets, ...grants.map(({ item }) => item)];
  const blocks = [
    ...(forOperator
      ? target('cluster', 'AddonOperatorTarget', addons, others)
      : target('cluster', 'ArgoCdTarget', applications, others)),
    ...writeGrants(program, grants),
    ...secrets.map((item) => managedSecret(program, item)),
    ...Array.from(inside, ([item, why]) => {
      const placed =
        !item.object.metadata.namespace && namespaceOf(item.object)
          ? ' It names no namespace, so it goes to "default".'
          : '';
      program.note(item.given, `is kept as an ApiObject${why ? `: ${why}` : ''}.${placed}`);
      return apiObject(program, 'cluster', item, why, true);
    }),
    ...(forOperator && applications.size > 0 ? target('applications', 'ArgoCdTarget', applications, []) : []),
    ...writeOutside(program, outside),
  ];
  const written = new Set(secrets);
  for (const item of [...sorted.secrets, ...sorted.rivals]) {
    if (!holdsSecretData(item.object) || written.has(item)) continue;
    program.note(item.given, 'is left out: it is not valid or is given twice, and its data must not enter the code.');
  }
  for (const { item } of [...addons.values()].flatMap(({ phase }) => phase ?? [])) {
    if (getPath(item.object, 'metadata', 'annotations', SYNC_WAVE) === undefined) continue;
    program.note(item.given, 'gets the sync wave of its addon, and no longer that of its annotation.');
  }
  return { code: `${[program.importLines(), app, ...blocks, 'app.synth();'].join('\n\n')}\n`, notes: program.notes };
}

/** Parts the objects that a target takes from those that it would refuse. */
function placeKept({ kept, rivals }: Sorted): { inside: Map<Item, string | undefined>; outside: Map<Item, string> } {
  const inside = new Map<Item, string | undefined>();
  const outside = new Map<Item, string>();
  for (const [item, why] of kept) {
    const refusal = attempt(() => {
      demandIdentity(item.object);
      demandLiteral(item.object);
    });
    if (refusal instanceof Refusal) outside.set(item, refusal.message);
    else inside.set(item, why);
  }
  for (const item of rivals) if (!holdsSecretData(item.object)) outside.set(item, 'an earlier object has its name');
  return { inside, outside };
}

function writeOutside(program: Program, outside: ReadonlyMap<Item, string>): string[] {
  if (outside.size === 0) return [];
  const chart = statement(program.use('new Chart', new Code('app'), 'unchecked'), 'unchecked');
  return [
    `${comment('A target would refuse these objects, so plain cdk8s writes them, to a file of their own.')}\n${chart}`,
    ...Array.from(outside, ([item, why]) => {
      program.note(item.given, `is kept as an ApiObject outside the target: ${why}.`);
      return apiObject(
        program,
        'unchecked',
        item,
        why,
        !(attempt(() => demandIdentity(item.object)) instanceof Refusal),
      );
    }),
  ];
}
