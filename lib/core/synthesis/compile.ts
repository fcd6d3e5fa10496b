import { ApiObject } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { dirname } from 'node:path';
import { distinctBy } from '../../values/collections';
import { Draft, toFinding } from '../model/draft';
import { checkDuplicates } from './duplicates';
import { writingTo } from './files/write-errors';
import { formatFinding, SynthesisError, type Finding } from '../validation/findings';
import { planNamespaces } from './namespaces';
import { peekNotes } from '../model/construct-state';
import { addObject } from './objects';
import { order, type Edge, type Order } from './order';
import { FleetModel } from '../fleet/fleet';
import { checkFleet } from '../fleet/fleet-rules';
import { converge } from '../fleet/converge';
import { writeDump } from './dump';
import { DUMP_VARIABLE } from '../model/dump-format';
import type { Plan } from '../model/units';
import type { Target } from '../constructs/target';

export const TARGET = Symbol.for('keelson.Target');
const SESSION = Symbol.for('keelson.session');

export interface Compilation {
  readonly findings: Finding[];
  readonly outputs: ReadonlyMap<Target, unknown>;
  readonly plans: ReadonlyMap<Draft, Plan>;
}

/** While an app synthesizes, its many validations and targets share one compilation. */
interface Session {
  depth: number;
  compilation?: Compilation;
}

type Root = IConstruct & { [SESSION]?: Session };

/** Makes the construct's app run keelson's checks, whichever framework it belongs to. */
export function watch(construct: IConstruct): Session {
  const root: Root = construct.node.root;
  if (root[SESSION]) return root[SESSION];
  root.node.addValidation({
    validate() {
      const errors = errorsIn(compiled(root));
      return errors.length > 0 ? [new SynthesisError(errors).message] : [];
    },
  });
  return (root[SESSION] = { depth: 0 });
}

/** Runs a synthesis, during which the app is compiled at most once. Its warnings are printed at the end. */
export function inSession<T>(root: IConstruct, synthesize: () => T): T {
  const session = watch(root);
  session.depth++;
  try {
    return synthesize();
  } finally {
    if (--session.depth === 0) {
      const warnings = session.compilation?.findings.filter(({ severity }) => severity === 'warning') ?? [];
      session.compilation = undefined;
      for (const warning of warnings) console.warn(`warning: ${formatFinding(warning)}`);
    }
  }
}

/** An app's `synth`. Under the CLI it writes the dump in place of any output. */
export function synthesize(root: IConstruct, write: () => void): void {
  const dumpFile = process.env[DUMP_VARIABLE];
  if (dumpFile) writingTo(dirname(dumpFile), () => writeDump(dumpFile, root, compile(root)));
  else writingTo('outdir' in root ? String(root.outdir) : '.', () => inSession(root, write));
}

function compiled(root: IConstruct): Compilation {
  const session = watch(root);
  return session.depth > 0 ? (session.compilation ??= compile(root)) : compile(root);
}

function errorsIn({ findings }: Compilation): Finding[] {
  return findings.filter(({ severity }) => severity === 'error');
}

/** What each target of the app made of its plan. Throws if there is an error anywhere in the app. */
export function outputsOf(root: IConstruct): Compilation['outputs'] {
  const compilation = compiled(root);
  const errors = errorsIn(compilation);
  if (errors.length > 0) throw new SynthesisError(errors);
  return compilation.outputs;
}

/** Walks the app once, then plans and lowers each target. */
export function compile(root: IConstruct): Compilation {
  const findings: Finding[] = [];
  const drafts: Draft[] = [];
  const edges: Edge[] = [];
  const unusedLayers = new Set<IConstruct>();

  const visit = (construct: IConstruct, inherited: Draft | undefined, strayParent: boolean): void => {
    const draft = TARGET in construct ? new Draft(construct as unknown as Target, findings) : inherited;
    if (draft && draft !== inherited) drafts.push(draft);
    const notes = peekNotes(construct);
    if (notes?.portable) unusedLayers.add(construct);
    // Only a cdk8s App writes objects that no target has.
    const stray =
      !draft && (notes?.contributions !== undefined || (!('synthYaml' in root) && ApiObject.isApiObject(construct)));
    if (stray && !strayParent) findings.push(toFinding(construct, OUTSIDE_TARGET));

    notes?.problems?.forEach((problem) =>
      draft ? draft.report(construct, problem) : findings.push(toFinding(construct, problem)),
    );
    notes?.dependencies?.forEach((to) => edges.push({ from: construct, to, declared: true }));
    construct.node.dependencies.forEach((to) => edges.push({ from: construct, to, declared: false }));
    if (draft) {
      notes?.contributions?.forEach((contribute) => contribute(draft));
      if (ApiObject.isApiObject(construct)) addObject(draft, construct);
    }
    construct.node.children.forEach((child) => visit(child, draft, stray || strayParent));
  };
  visit(root, undefined, false);

  const namespaces = drafts.map((draft) => {
    for (const check of draft.checks) check(draft);
    checkDuplicates(draft);
    return planNamespaces(draft);
  });
  const orders = order(drafts, edges);
  const outputs = new Map<Target, unknown>();
  const plans = new Map<Draft, Plan>();
  drafts.forEach((draft, index) => {
    const { target, requirements, talosFiles, report } = draft;
    const { units, outsideEdges, cyclic } = orders[index] as Order;
    const { leavesNamespaceTo } = namespaces[index] as Pick<Plan, 'leavesNamespaceTo'>;
    const fleet = new FleetModel(draft, units, leavesNamespaceTo);
    const sound = checkFleet(draft, fleet) && !cyclic;
    const plan = {
      requirements,
      talosFiles,
      report,
      outsideEdges,
      leavesNamespaceTo,
      fleet,
      ...converge(draft, fleet, units, sound),
    };
    plans.set(draft, plan);
    for (const layer of fleet.sharedLayers()) unusedLayers.delete(layer);
    outputs.set(target, target._lower(plan));
  });
  for (const layer of unusedLayers) findings.push(toFinding(layer, OUTSIDE_TARGET));
  return { findings: distinctBy(findings, ({ path, message }) => `${path}\n${message}`), outputs, plans };
}

const OUTSIDE_TARGET = {
  message: 'it is outside any target, so nothing would deploy it.',
  fix: "Create it under an ArgoCdTarget, an AddonOperatorTarget or a TerraformTarget (a ClusterStack's `target`).",
};
