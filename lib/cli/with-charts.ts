// Lets the app judge what its locked charts render. Synthesis runs no program, so the app runs twice: once to say which
// releases it has, and once with a file of their renderings.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LOCK_FILE } from '../charts/lock-file';
import { RENDERINGS_VARIABLE, type Dump, type TargetDump } from '../core/model/dump-format';
import { packRenderings } from '../core/model/renderings';
import { chooseTargets, inTempFolder, runApp, type AppOptions } from './app';
import { CliError } from './errors';
import { withWriteErrors } from './write-files';

export interface RenderingOptions extends AppOptions {
  /** It is false with `--no-render`. */
  readonly render?: boolean;
}

/** The app's model, with the findings on what its charts render. */
export function runAppWithCharts(options: RenderingOptions): Promise<Dump> {
  return withRenderings(options, (env) => runApp(options, env), { asItIs: (dump) => dump });
}

/**
 * Calls `run` once, with the variables that hand the renderings to the app.
 * @param asItIs Takes the place of `run` if the app has run already, and has nothing to render.
 */
export async function withRenderings<T>(
  options: RenderingOptions,
  run: (env: NodeJS.ProcessEnv) => T,
  { asItIs, only = () => true }: { asItIs?: (dump: Dump) => T; only?: (target: TargetDump) => boolean },
): Promise<T> {
  // Without a lock only patched charts are rendered, and only where finding them takes no further run of the app.
  if (options.render === false || !(asItIs || existsSync(LOCK_FILE))) return run({});
  return inTempFolder(async (folder) => {
    // What the app prints is held back, since a second run prints it again.
    const log = join(folder, 'log');
    const showLog = (): void => void (existsSync(log) && process.stderr.write(readFileSync(log)));
    let dump: Dump;
    try {
      dump = runApp(options, {}, log);
    } catch (error) {
      showLog();
      throw error;
    }
    // A model with errors is incomplete, and so are its values.
    const isBroken = [...dump.findings, ...dump.pending].some(({ severity }) => severity === 'error');
    const targets = isBroken ? [] : chooseTargets(dump.targets, options.target).filter(only);
    const releases = targets.flatMap((target) =>
      target.releases.filter(({ isLocked, patches, plugin }) => (isLocked || patches) && !plugin),
    );
    if (releases.length === 0) {
      if (asItIs) showLog();
      return asItIs ? asItIs(dump) : run({});
    }
    const reports = await (await import('./charts/reports.js')).chartReports(releases, folder).catch(withWayOut);
    const file = join(folder, 'renderings.json');
    withWriteErrors(file, () => writeFileSync(file, packRenderings(reports), { mode: 0o600 }));
    return run({ [RENDERINGS_VARIABLE]: file });
  });
}

function withWayOut(error: unknown): never {
  if (!(error instanceof CliError)) throw error;
  throw new CliError(
    `${error.message}\n  To go on without checking what the charts render, give --no-render.`,
    error.exitCode,
  );
}
