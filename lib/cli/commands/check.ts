import { refKey, refOf } from '../../conditions/objects';
import type { TargetDump } from '../../core/model/dump-format';
import type { Finding } from '../../core/validation/findings';
import { check } from '../../inspect/check';
import type { CheckFinding } from '../../inspect/check/finding';
import { checkReferences } from '../../inspect/check/references';
import type { ValuesCheck } from '../../inspect/check/releases';
import { subjectsOf } from '../../inspect/check/subject';
import { validateManifests, validateTarget } from '../../inspect/check/validation';
import { isClusterSetting } from '../../kubernetes/validate';
import { OWN_COPY } from '../../kubernetes/schemas/custom/unknown-names';
import type { Cluster } from '../../kubernetes/validate';
import { KUBERNETES_VERSION, minorOf } from '../../kubernetes/versions';
import { remember } from '../../values/collections';
import { compareText, getKey, textAt, type JsonMap } from '../../values/json';
import { maskMessage } from '../../values/quoting';
import { chooseTargets } from '../app';
import { CliError, EXIT, type ExitCode } from '../errors';
import { rereader } from '../files';
import { folderOf, inputFromTarget, loadInputs, type Input } from '../input';
import { readManifests } from '../manifests';
import { checkOption } from '../options';
import { colorsFor, print, printable, printJson, tell } from '../output';
import { readOverlays } from '../overlays';
import { runAppWithCharts, type RenderingOptions } from '../with-charts';

export interface CheckOptions extends RenderingOptions {
  readonly strict?: boolean;
  readonly json?: boolean;
  readonly crds?: readonly string[];
  readonly charts?: readonly string[];
  readonly kubernetesVersion?: string;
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
  checkOption('--kubernetes-version', options.kubernetesVersion, KUBERNETES_VERSION);
  const checkValues = options.charts && (await valuesCheck(options.charts));
  const crds = options.crds && readCrds(options.crds);
  const { inputs, synthesis } = await load(paths, options);
  const found = inputs.flatMap((input) => {
    const { target } = input;
    const findings = target
      ? merged(
          check({ ...input, objects: clusterObjects(input.objects, target) }, checkValues),
          crds ? validateTarget(target, crds) : [],
        )
      : checkManifests(input, paths, { minor: minorOf(options.kubernetesVersion), crds }, checkValues);
    const isOn = ({ object, check }: CheckFinding): boolean =>
      !getKey(input.target?.skippedChecks ?? {}, refKey(refOf(object)))?.includes(check);
    return findings.filter(isOn).map(entryMaker(input)).sort(byPlace);
  });
  const entries = [...synthesis.filter(isUnsettledBy(crds)).map(fromSynthesis), ...found].map((entry): Entry =>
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

async function load(
  paths: readonly string[],
  options: CheckOptions,
): Promise<{ inputs: Input[]; synthesis: readonly Finding[] }> {
  if (paths.length > 0) {
    const inputs = loadInputs(paths, options);
    if (inputs.some(({ objects }) => objects.length > 0)) return { inputs, synthesis: [] };
    throw new CliError(`There is no Kubernetes object in ${paths.join(', ')}, so nothing was checked.`);
  }
  if (options.kubernetesVersion !== undefined) {
    throw new CliError('--kubernetes-version is for manifests. In an app, give each target its `kubernetesVersion`.');
  }
  const { targets, findings, pending } = await runAppWithCharts(options);
  const synthesis = [...findings, ...pending];
  // A model with errors is incomplete, and checking it would only report their consequences.
  const broken = synthesis.some(({ severity }) => severity === 'error');
  return { inputs: broken ? [] : chooseTargets(targets, options.target).map(inputFromTarget), synthesis };
}

/** For an app, synthesis has validated the objects and followed their references. */
function checkManifests(
  input: Input,
  paths: readonly string[],
  cluster: Omit<Cluster, 'objects'>,
  checkValues?: ValuesCheck,
): CheckFinding[] {
  const overlays = readOverlays(paths, input);
  const objects = input.objects.filter((object) => !overlays.fragments.has(object));
  // Folders that are installed by themselves each bring the namespace and the CRDs that they need.
  const isShared = ({ check: name, object, other }: CheckFinding): boolean =>
    name === 'duplicate' && isClusterSetting(object) && folderOf(input, object) !== folderOf(input, other ?? object);
  return merged(
    [
      ...check({ ...input, objects }, checkValues).filter((finding) => !isShared(finding)),
      ...checkReferences(objects, (object) => folderOf(input, object)),
    ],
    validateManifests(objects, overlays, cluster),
  );
}

/** The check of the operator's objects has already said what their schema would. */
function merged(findings: readonly CheckFinding[], violations: readonly CheckFinding[]): CheckFinding[] {
  const invalid = new Set(findings.filter(({ check: name }) => name === 'invalid').map(({ object }) => object));
  return [...findings, ...violations.filter(({ object }) => !invalid.has(object))];
}

function clusterObjects(objects: readonly JsonMap[], target: TargetDump): readonly JsonMap[] {
  // A target may deliver objects of the same name to several clusters. Synthesis has checked those for duplicates.
  return [...new Map([...objects, ...target.objects].map((object) => [refKey(refOf(object)), object])).values()];
}

async function valuesCheck(paths: readonly string[]): Promise<ValuesCheck> {
  const charts = (await import('../charts/read.js')).readCharts(paths);
  const { checkValues } = await import('../../inspect/check/charts.js');
  return (release) => checkValues(release, charts);
}

function readCrds(paths: readonly string[]): JsonMap[] {
  const crds = readManifests(paths)
    .map(({ object }) => object)
    .filter(({ kind }) => kind === 'CustomResourceDefinition');
  if (crds.length > 0) return crds;
  throw new CliError(`--crds: there is no CustomResourceDefinition in ${paths.join(', ')}.`);
}

/** Synthesis warns of what keelson's own copy of a CRD lacks. A CRD from `--crds` settles that doubt. */
function isUnsettledBy(crds: readonly JsonMap[] = []): (finding: Finding) => boolean {
  const kinds = new Set(crds.map((crd) => textAt(crd, 'spec', 'names', 'kind')));
  return ({ message }) => !(message.includes(OWN_COPY) && kinds.has(message.split(' ')[0] ?? ''));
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
