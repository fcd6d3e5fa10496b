// Connects keelson's synthesis to the synthesis of a cdk8s or CDKTF app.
import type { IConstruct } from 'constructs';
import { dirname } from 'node:path';
import { lazy } from '../../values/lazy';
import { refuseOtherCopy, THIS_COPY, type ConstructState } from '../model/construct-state';
import { DUMP_VARIABLE } from '../model/dump-format';
import { formatFinding, SynthesisError, toFinding, type Finding } from '../validation/findings';
import { compile, type Compilation } from './compile';
import { writingTo } from './files/write-errors';

const dump = lazy(() => require('./dump') as typeof import('./dump'));

const SESSION = Symbol.for('keelson.session');

/** While an app synthesizes, its many validations and targets share one compilation. */
interface Session {
  readonly copy?: ConstructState['copy'];
  depth: number;
  compilation?: Compilation;
  /** Set while the constructs' own validations are being run. */
  validating?: boolean;
}

type Root = IConstruct & { [SESSION]?: Session };

/** Makes the construct's app run keelson's checks, whichever framework it belongs to. */
export function joinSynthesis(construct: IConstruct): Session {
  const root: Root = construct.node.root;
  if (root[SESSION]) {
    refuseOtherCopy(construct, root[SESSION].copy);
    return root[SESSION];
  }
  root.node.addValidation({
    validate() {
      const errors = root[SESSION]?.validating ? [] : errorsIn(compiled(root));
      return errors.length > 0 ? [new SynthesisError(errors).message] : [];
    },
  });
  return (root[SESSION] = { copy: THIS_COPY, depth: 0 });
}

/** Runs a synthesis, during which the app is compiled at most once. Its warnings are printed at the end. */
export function inSession<T>(root: IConstruct, synthesize: () => T): T {
  const session = joinSynthesis(root);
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

/** Runs an app's `synth`. Under the CLI it writes the dump instead of the output. */
export function synthesize(root: IConstruct, write: () => void): void {
  const dumpFile = process.env[DUMP_VARIABLE];
  if (!dumpFile) return writingTo('outdir' in root ? String(root.outdir) : '.', () => inSession(root, write));
  const { plans, findings } = compile(root);
  writingTo(dirname(dumpFile), () =>
    dump().writeDump(dumpFile, root, plans, [...findings, ...validationFindings(root)]),
  );
}

/** What the validations from `node.addValidation` return, apart from keelson's own. */
export function validationFindings(root: IConstruct, all = root.node.findAll()): Finding[] {
  const session = joinSynthesis(root);
  // A validation may itself ask for the findings.
  if (session.validating) return [];
  session.validating = true;
  try {
    const fix = 'This comes from a validation that was added to the construct with `node.addValidation`.';
    return all.flatMap((each) => each.node.validate().map((message) => toFinding(each, { message, fix })));
  } finally {
    session.validating = false;
  }
}

function compiled(root: IConstruct): Compilation {
  const session = joinSynthesis(root);
  return session.depth > 0 ? (session.compilation ??= compile(root)) : compile(root);
}

function errorsIn({ findings }: Compilation): Finding[] {
  return findings.filter(({ severity }) => severity === 'error');
}

/** Returns the output of each target. Throws if there is an error anywhere in the app. */
export function outputsOf(root: IConstruct): Compilation['outputs'] {
  const compilation = compiled(root);
  const errors = errorsIn(compilation);
  if (errors.length > 0) throw new SynthesisError(errors);
  return compilation.outputs;
}
