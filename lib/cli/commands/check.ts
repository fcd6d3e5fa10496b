import { refKey, refOf } from '../../conditions/objects';
import type { Finding } from '../../core/validation/findings';
import { check } from '../../inspect/check';
import type { CheckFinding } from '../../inspect/check/finding';
import { checkReferences } from '../../inspect/check/references';
import type { ValuesCheck } from '../../inspect/check/releases';
import { subjectsOf } from '../../inspect/check/subject';
import { remember } from '../../values/collections';
import { compareText, getKey, type JsonMap } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import { chooseTargets, runApp, type AppOptions } from '../app';
import { CliError, EXIT, type ExitCode } from '../errors';
import { rereader } from '../files';
import { folderOf, inputFromTarget, loadInputs, type Input } from '../input';
import { readManifests } from '../manifests';
import { colorsFor, print, printable, printJson, tell } from '../output';

export interface CheckOptions extends AppOptions {
  readonly strict?: boolean;
  readonly json?: boolean;
  readonly crds?: readonly string[];
  readonly charts?: readonly string[];
}

/** A finding as `--json` prints it. */
interface Entry extends Pick<CheckFinding, 'severity' | 'message' | 'fix'> {
  readonly check: string;
  readonly target?: string;
  readonly file?: string;
  readonly line?: number;
  readonly object: string;
  readonly path?: string;
}

export async function run(paths: readonly string[], options: CheckOptions): Promise<ExitCode> {
  const checkValues = options.charts && (await valuesCheck(options.charts));
  const checkResources = options.crds && (await resourceCheck(options.crds));
  const { inputs, synthesis } = load(paths, options);
  const found = inputs.flatMap((input) => {
    const findings = [
      ...check({ ...input, objects: clusterObjects(input) }, checkValues),
      // For an app, synthesis has followed the references.
      ...(input.target ? [] : checkReferences(input.objects, (object) => folderOf(input, object))),
      ...(checkResources?.(writtenObjects(input)) ?? []),
    ];
    const isOn = ({ object, check }: CheckFinding): boolean =>
      !getKey(input.target?.skippedChecks ?? {}, refKey(refOf(object)))?.includes(check);
    return findings.filter(isOn).map(entryMaker(input)).sort(byPlace);
  });
  const entries = [...synthesis.map(fromSynthesis), ...found].map((entry): Entry =>
    options.strict ? { ...entry, severity: 'error' } : entry,
  );
  const errors = entries.filter(({ severity }) => severity === 'error').length;
  const warnings = entries.length - errors;
  if (options.json) printJson({ findings: entries, errors, warnings });
  else {
    print(entries.map(format).join(''));
    tell(entries.length === 0 ? 'No findings.' : `${count(errors, 'error')}, ${count(warnings, 'warning')}.`);
  }
  return errors > 0 ? EXIT.findings : EXIT.fine;
}

function load(paths: readonly string[], options: AppOptions): { inputs: Input[]; synthesis: readonly Finding[] } {
  if (paths.length > 0) {
    const inputs = loadInputs(paths, options);
    if (inputs.some(({ objects }) => objects.length > 0)) return { inputs, synthesis: [] };
    throw new CliError(`There is no Kubernetes object in ${paths.join(', ')}, so nothing was checked.`);
  }
  const { targets, findings, pending } = runApp(options);
  const synthesis = [...findings, ...pending];
  // A model with errors is incomplete, and checking it would only report their consequences.
  const broken = synthesis.some(({ severity }) => severity === 'error');
  return { inputs: broken ? [] : chooseTargets(targets, options.target).map(inputFromTarget), synthesis };
}

function clusterObjects({ objects, target }: Input): readonly JsonMap[] {
  if (!target) return objects;
  // A target may deliver objects of the same name to several clusters. Synthesis has checked those for duplicates.
  return [...new Map([...objects, ...target.objects].map((object) => [refKey(refOf(object)), object])).values()];
}

/** The objects that reach an API server. These include Addons only if the target writes the operator's objects. */
function writtenObjects({ objects, target }: Input): readonly JsonMap[] {
  if (!target) return objects;
  const model = target.profile.evaluatesConditions ? [...target.addons, ...target.phases, ...target.values] : [];
  return [...(model as unknown as JsonMap[]), ...target.objects];
}

async function valuesCheck(paths: readonly string[]): Promise<ValuesCheck> {
  const charts = (await import('../charts.js')).readCharts(paths);
  const { checkValues } = await import('../../inspect/check/charts.js');
  return (release) => checkValues(release, charts);
}

async function resourceCheck(paths: readonly string[]): Promise<(objects: readonly JsonMap[]) => CheckFinding[]> {
  const crds = readManifests(paths)
    .map(({ object }) => object)
    .filter(({ kind }) => kind === 'CustomResourceDefinition');
  if (crds.length === 0) throw new CliError(`--crds: there is no CustomResourceDefinition in ${paths.join(', ')}.`);
  const { checkCustomResources } = await import('../../inspect/check/crds.js');
  return (objects) => checkCustomResources(objects, crds);
}

function fromSynthesis({ severity, check: name, path, message, fix }: Finding): Entry {
  return { severity, check: name ?? 'synthesis', object: path || '(app)', message, fix };
}

function entryMaker(input: Input): (finding: CheckFinding) => Entry {
  const textOf = rereader();
  const files = new Map<string, string[]>();
  /** Whether a YAML literal block starts on this line. Only there do the text's lines match the file's lines. */
  const opensBlock = (file: string, line: number): boolean => {
    const lines = remember(files, file, () => textOf(file).split(/\r\n?|\n/));
    return /:\s+(&\S+\s+)?\|[-+\d]*\s*(#.*)?$/.test(lines[line - 1]?.trimEnd() ?? '');
  };
  const subjectOf = subjectsOf(input.target);
  return (finding) => {
    const { severity, check: name, object, path, textLine, other, message, fix } = finding;
    const place = input.locate(object, path);
    const [, file = place, digits] = /^(.*):(\d+)$/s.exec(place ?? '') ?? [];
    const line = digits === undefined ? undefined : Number(digits);
    const exact = !input.target && textLine && file && line && opensBlock(file, line) && line + textLine;
    const inText = textLine && !exact && !input.target ? ` This is line ${textLine} of the text.` : '';
    const elsewhere = other && input.locate(other);
    return {
      severity,
      check: name,
      target: input.target?.name,
      file,
      line: exact || line,
      ...subjectOf(finding),
      message: maskMessage(`${message}${inText}${elsewhere ? ` See ${elsewhere}.` : ''}`),
      fix: maskMessage(fix),
    };
  };
}

function byPlace(a: Entry, b: Entry): number {
  return compareText(a.file ?? '', b.file ?? '') || (a.line ?? 0) - (b.line ?? 0);
}

function format({ severity, check: name, target, file, line, object, message, fix }: Entry): string {
  const { red, yellow } = colorsFor(process.stdout);
  const place = file === undefined ? '' : `${file}${line === undefined ? '' : `:${line}`}: `;
  const rest = `${object}${target === undefined ? '' : ` in ${target}`} [${name}]\n  ${message}\n  ${fix}\n\n`;
  return `${printable(place)}${(severity === 'error' ? red : yellow)(`${severity}:`)} ${printable(rest)}`;
}

function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}
