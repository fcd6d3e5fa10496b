// Turns manifests into the source of an app that synthesizes them again.
import type { CheckName } from '../../core/validation/checks';
import { groupOf, SYNC_WAVE } from '../../kubernetes/kinds';
import { DNS_LABEL, fits } from '../../kubernetes/names';
import { podSecurityValidator } from '../../kubernetes/pod-security';
import { describeViolation } from '../../kubernetes/violation';
import { getPath, mapAt } from '../../values/json';
import { skipFailingNameChecks, writeGrants } from './access';
import { Classification } from './classify';
import { Code, comment, statement } from './code';
import { mayHoldSecret } from './inline-secrets';
import { apiObject, demandPlain, inFile, namespaceOf, toItem, type Item, type Origin } from './objects';
import { Program, type Block, type ImportOptions, type Note } from './program';
import { asSentence, attempt, Refusal } from './refusal';
import { holdsSecretData, managedSecret } from './secrets';
import { assemble } from './split';
import { writeTarget } from './target';
import { noteWaves, withEarlyNamespaces } from './waves';

export interface Imported {
  readonly code: string;
  /** The files to write beside it, by name. */
  readonly files: ReadonlyMap<string, string>;
  /** A note for each object that did not become the construct for its kind, or that lost something. */
  readonly notes: readonly Note[];
}

/** @param skipped Checks to switch off. */
export function importEntries(
  entries: readonly Origin[],
  options: ImportOptions = {},
  skipped: readonly CheckName[] = [],
): Imported {
  const { folder = '' } = options;
  const program = new Program(options);
  const classified = new Classification(entries, options.beside !== undefined);
  const { addons, applications, values, grants, forOperator } = classified;
  const app = statement(program.use('new GitOpsApp'), 'app');
  for (const check of skipped) program.skipChecks.add(check);
  if (classified.sharesHub) program.skipChecks.add('shared-hub');

  const releases = forOperator ? addons : applications;
  const { inside: accepted, outside } = placeKept(classified);
  const inside = withEarlyNamespaces(releases, accepted);
  // The trial run uses a separate Program, so that it reserves no names and adds no notes.
  const trials = new Map(classified.secrets.map((item) => [item, attempt(() => managedSecret(new Program(), item))]));
  const secrets = classified.secrets.filter((item) => !(trials.get(item) instanceof Refusal));
  const others = [...inside.keys(), ...secrets, ...grants.map(({ item }) => item)];
  skipFailingNameChecks(program, grants, others);
  skipFailingPodSecurity(program, [...inside.keys()]);
  const id = fits(folder, DNS_LABEL) && !['applications', 'unchecked'].includes(folder) ? folder : undefined;
  const main = { name: 'cluster', id, values, others } as const;
  const argoCd = { kind: 'ArgoCdTarget', releases: applications } as const;
  const blocks: Block[] = [
    { text: app },
    ...writeTarget(program, { ...main, ...(forOperator ? { kind: 'AddonOperatorTarget', releases: addons } : argoCd) }),
    ...writeGrants(program, grants).map((text) => ({ text })),
    ...secrets.map((item) => ({ text: managedSecret(program, item), about: item })),
    ...writeInside(program, inside),
    ...(forOperator && applications.size > 0 ? writeTarget(program, { name: 'applications', ...argoCd }) : []),
    ...writeOutside(program, outside).map((text) => ({ text })),
  ];
  noteLosses(program, classified, trials, [...inside.keys(), ...outside.keys()]);
  noteWaves(program, releases, [...inside.keys(), ...grants.map(({ item }) => item)]);
  return { code: assemble(program, blocks), files: program.files, notes: program.notes };
}

/** A cluster may exempt such pods, or mend them with a webhook, so they stay in the target. */
function skipFailingPodSecurity(program: Program, items: readonly Item[]): void {
  const violationsOf = podSecurityValidator(
    items.map(({ object }) => object),
    undefined,
  );
  for (const { given, object } of items) {
    const refusal = violationsOf(object).find(({ severity }) => severity === undefined);
    if (!refusal) continue;
    program.skipChecks.add('pod-security');
    program.note(given, `fails the check pod-security, which is switched off: ${describeViolation(refusal)}`);
  }
}

function noteLosses(
  program: Program,
  classified: Classification,
  secrets: ReadonlyMap<Item, string | Refusal>,
  kept: readonly Item[],
): void {
  const { conflicting, addons, scrubbed } = classified;
  // What is kept has been read again, as it is written.
  const final = new Map([...scrubbed, ...kept].map((item) => [item.origin, item]));
  for (const { given, losses } of final.values()) for (const loss of losses) program.note(given, loss);
  const leaveOut = ({ given }: Item, why: string): void =>
    program.note(given, `is left out, since its data must not enter the code: ${why}.`);
  for (const [item, trial] of secrets) if (trial instanceof Refusal) leaveOut(item, trial.message);
  for (const item of conflicting) if (holdsSecretData(item.object)) leaveOut(item, 'an earlier object has its name');
  for (const { item } of [...addons.values()].flatMap(({ phase }) => phase ?? [])) {
    if (getPath(item.object, 'metadata', 'annotations', SYNC_WAVE) === undefined) continue;
    program.note(item.given, 'gets the sync wave of its addon, and no longer that of its annotation.');
  }
}

/** Separates the objects that a target accepts from those that it would refuse. */
function placeKept({ kept, conflicting }: Classification): {
  inside: Map<Item, string | undefined>;
  outside: Map<Item, string>;
} {
  const inside = new Map<Item, string | undefined>();
  const outside = new Map<Item, string>();
  const asWritten = (item: Item): Item =>
    item.origin && item.origin.object !== item.given ? toItem(item.origin.object, item.origin) : item;
  for (const [resolved, why] of kept) {
    const item = asWritten(resolved);
    const refusal = attempt(() => demandPlain(item.object));
    if (refusal instanceof Refusal) outside.set(item, refusal.message);
    else inside.set(item, why);
  }
  for (const item of conflicting)
    if (!holdsSecretData(item.object)) outside.set(asWritten(item), 'an earlier object has its name');
  return { inside, outside };
}

function writeInside(program: Program, inside: ReadonlyMap<Item, string | undefined>): Block[] {
  return Array.from(inside, ([item, why]) => {
    const defaulted = !item.object.metadata.namespace && namespaceOf(item.object);
    const placed = defaulted ? ' It names no namespace, so it goes to "default".' : '';
    const { beside } = program.options;
    if (mayHaveInlineSecret(item)) {
      if (beside) return { text: inFile(program, 'cluster', item, beside), about: item };
      program.note(item.given, 'may hold a secret. With --out, it goes to a file of its own.');
    }
    program.note(item.given, `is kept as an ApiObject${why ? `: ${why}` : ''}.${placed}`);
    return { text: apiObject(program, 'cluster', item, why), about: item };
  });
}

function mayHaveInlineSecret({ object }: Item): boolean {
  return groupOf(object) === 'argoproj.io' && mayHoldSecret(mapAt(object, 'spec'));
}

function writeOutside(program: Program, outside: ReadonlyMap<Item, string>): string[] {
  if (outside.size === 0) return [];
  const chart = statement(program.use('new Chart', new Code('app'), 'unchecked'), 'unchecked');
  return [
    `${comment('A target would refuse these objects, so plain cdk8s writes them, to a file of their own.')}\n${chart}`,
    ...Array.from(outside, ([item, why]) => {
      if (mayHaveInlineSecret(item))
        program.note(item.given, 'may hold a secret. Take it out of the code before you commit.');
      program.note(item.given, `is kept as an ApiObject outside the target: ${asSentence(why)}`);
      return apiObject(program, 'unchecked', item, why);
    }),
  ];
}
