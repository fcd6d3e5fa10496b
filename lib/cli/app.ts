// Runs the user's app so that it writes a dump of its model instead of its output.
import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { EMPTY_STATE, type StateFile } from '../conditions/state-file';
import { parseStateFile } from '../core/fleet/parse-state-file';
import { DUMP_VARIABLE, DUMP_VERSION, type Dump, type TargetDump } from '../core/model/dump-format';
import { formatFinding } from '../core/validation/findings';
import { getPath } from '../values/json';
import { suggest } from '../values/suggest';
import { parseDocuments } from '../values/yaml/reader';
import { causeOf, CliError, EXIT } from './errors';
import { withReadErrors, readText } from './files';
import { complain } from './output';
import { withWriteErrors } from './write-files';

export interface AppOptions {
  /** A shell command, in place of the one that the project names. */
  readonly app?: string;
  readonly target?: string;
}

const PROJECT_FILES = ['cdk8s.yaml', 'cdktf.json'];

export function setting(file: string, key: string): unknown {
  return getPath(withReadErrors(file, () => parseDocuments(readText(file)))[0]?.value, key);
}

export function projectCommand(): string {
  const files = PROJECT_FILES.filter((name) => existsSync(name));
  // A CDKTF project may have a cdk8s.yaml for its `imports` alone.
  const file = files.find((name) => setting(name, 'app') !== undefined) ?? files[0];
  if (file === undefined) {
    throw new CliError(
      `There is no ${PROJECT_FILES.join(' or ')} here.\n  Run this in your project's folder, or name the app with --app.`,
    );
  }
  const command = setting(file, 'app');
  if (typeof command === 'string' && command.trim() !== '') return command;
  throw new CliError(`${file}: \`app\` must be the command that runs your app, such as "node main.js".`);
}

/** Only its owner can read the folder. If `use` is async, the folder stays until that has ended. */
export function inTempFolder<T>(use: (folder: string) => T): T {
  const folder = withWriteErrors(tmpdir(), () => mkdtempSync(join(tmpdir(), 'keelson-')));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  let result: T | undefined;
  try {
    result = use(folder);
    return result instanceof Promise ? (result.finally(remove) as T) : result;
  } finally {
    if (!(result instanceof Promise)) remove();
  }
}

/**
 * Runs the app with its output folders inside `folder`. Throws unless the app exits with status 0.
 * @param log A file for what the app prints.
 */
export function execute(command: string, folder: string, env: NodeJS.ProcessEnv, log?: string): void {
  // The app's stdout goes to stderr, so that it does not mix with the command's result.
  const output = log === undefined ? 2 : withWriteErrors(log, () => openSync(log, 'a'));
  const { status, signal, error } = spawnSync(command, {
    shell: true,
    stdio: ['ignore', output, output],
    env: {
      ...process.env,
      CDK8S_OUTDIR: join(folder, 'cdk8s'),
      CDKTF_OUTDIR: join(folder, 'cdktf'),
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --enable-source-maps`.trim(),
      PATH: [resolve('node_modules/.bin'), process.env.PATH].join(delimiter),
      ...cdktfContext(),
      ...env,
    },
  });
  if (log !== undefined) closeSync(output);
  if (error) throw new CliError(`The app \`${command}\` did not start: ${causeOf(error)}.`);
  if (status !== 0) throw new CliError(`The app \`${command}\` ended with ${signal ?? `status ${status}`}.`);
}

export function noTarget(command: string): CliError {
  return new CliError(
    `The app \`${command}\` synthesized no keelson target.\n  It must create a target and call \`app.synth()\`.`,
  );
}

/** The app's model, with whatever findings it has. */
export function runApp(
  { app: command = projectCommand() }: AppOptions,
  env: NodeJS.ProcessEnv = {},
  log?: string,
): Dump {
  return inTempFolder((folder) => {
    const dumpFile = join(folder, 'dump.json');
    execute(command, folder, { ...env, [DUMP_VARIABLE]: dumpFile }, log);
    if (!existsSync(dumpFile)) throw noTarget(command);
    const dump = withReadErrors(dumpFile, () => JSON.parse(readFileSync(dumpFile, 'utf8')) as Dump);
    checkVersion(dump, DUMP_VERSION);
    return dump;
  });
}

/** The cdktf CLI hands an app its `context` in this variable. */
function cdktfContext(): NodeJS.ProcessEnv {
  const file = 'cdktf.json';
  if (process.env.CDKTF_CONTEXT_JSON || !existsSync(file)) return {};
  const context = setting(file, 'context');
  return context ? { CDKTF_CONTEXT_JSON: JSON.stringify(context) } : {};
}

export function checkVersion(message: object, version: number): void {
  if (getPath(message, 'version') === version) return;
  throw new CliError('The app uses another version of keelson than this command.\n  Run `npx keelson` in its folder.');
}

/** The targets of an app that has no errors: all of them, or the one that `--target` names. */
export function loadTargets(options: AppOptions): readonly TargetDump[] {
  return targetsUnlessErrors(runApp(options), options);
}

/** Like `loadTargets`, but warns of pending findings, so that success is not taken for proof of a valid app. */
export function inspectTargets(options: AppOptions, dump = runApp(options)): readonly TargetDump[] {
  const targets = targetsUnlessErrors(dump, options);
  const [first, ...others] = dump.pending;
  if (first) {
    const more = others.length > 0 ? `\n  \`keelson check\` lists ${others.length} more.` : '';
    complain('warning', `The app does not synthesize yet. ${formatFinding(first)}${more}`);
  }
  return targets;
}

function targetsUnlessErrors({ targets, findings }: Dump, options: AppOptions): readonly TargetDump[] {
  for (const finding of findings) complain(finding.severity, formatFinding(finding));
  if (findings.some(({ severity }) => severity === 'error')) throw new CliError('The app has errors.', EXIT.findings);
  return chooseTargets(targets, options.target);
}

export function chooseTargets(targets: readonly TargetDump[], wanted: string | undefined): readonly TargetDump[] {
  if (wanted === undefined) return targets;
  const named = targets.filter(({ name }) => name === wanted);
  if (named.length > 0) return named;
  const names = targets.map(({ name }) => name);
  throw new CliError(`The app has no target "${wanted}". ${suggest(wanted, names)}`);
}

/** `which` completes "The app has 2 targets". */
export function onlyTarget(targets: readonly TargetDump[], which = ''): TargetDump {
  const [first, second] = targets;
  if (!first) throw new CliError('The app has no keelson target.');
  if (!second) return first;
  const names = targets.map(({ name }) => name).join(', ');
  throw new CliError(`The app has ${targets.length} targets${which}: ${names}.\n  Choose one with --target NAME.`);
}

/** What the target's state file holds. A file that does not exist holds nothing. */
export function readState({ stateFile }: TargetDump): StateFile {
  return existsSync(stateFile) ? withReadErrors(stateFile, () => parseStateFile(readText(stateFile))) : EMPTY_STATE;
}
