import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { describeRef } from '../../conditions/objects';
import { EMPTY_STATE, formatStateFile, type StateFile } from '../../conditions/state-file';
import { parseStateFile } from '../../core/fleet/parse-state-file';
import type { TargetDump } from '../../core/model/dump-format';
import { loadTargets, onlyTarget, readState, type AppOptions } from '../app';
import { CliError, EXIT, type ExitCode } from '../errors';
import { shown } from '../files';
import { Kubectl } from '../kubectl';
import { numberOption } from '../options';
import { printLines, tell } from '../output';
import { record } from '../snapshot-state';
import { beginUpdate } from '../write-files';

export interface SnapshotOptions extends AppOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly timeout: string;
  readonly check?: boolean;
  readonly reset?: boolean;
}

export async function run(options: SnapshotOptions): Promise<ExitCode> {
  const timeoutSeconds = numberOption('--timeout', options.timeout, 'seconds', 3600);
  const target = choose(loadTargets(options));
  if (!target) {
    tell('No condition or source reads the cluster, so there is nothing to record.');
    return EXIT.fine;
  }
  const file = shown(target.stateFile);
  const save = beginUpdate(target.stateFile);
  const previous = options.reset ? EMPTY_STATE : readState(target);
  const text = formatStateFile(await record(target, new Kubectl({ ...options, timeoutSeconds }), previous));
  // The new state is parsed back before the comparison, because formatting removes the data of Secrets.
  const changes = differences(options.reset && options.check ? readState(target) : previous, parseStateFile(text));
  printLines(changes);

  if (changes.length === 0 && (options.check || !options.reset)) {
    tell(`${file} is up to date.`);
  } else if (options.check) {
    throw new CliError(`${file} is out of date.\n  Run \`keelson snapshot\`, and commit the file.`, EXIT.findings);
  } else {
    save(text);
    tell(`Wrote ${file}. Commit it: synthesis reads it.`);
  }
  return EXIT.fine;
}

/** Chooses one target, because each target is a different cluster and kubectl talks to only one. */
function choose(targets: readonly TargetDump[]): TargetDump | undefined {
  const readers = targets.filter(({ reads, selects }) => reads.length + selects.length > 0);
  if (readers.length > 0) return onlyTarget(readers, ' that read their cluster');
  const stale = targets.filter(({ stateFile }) => existsSync(stateFile));
  return stale.length > 0 ? onlyTarget(stale, ' with a state file') : undefined;
}

/** The entries of a state file, each under the name that is printed for it. */
function entries({ objects, selections, latched, created }: StateFile): Map<string, unknown> {
  return new Map<string, unknown>([
    ...objects.map((object) => [`${object.apiVersion} ${describeRef(object)}`, object] as const),
    ...selections.map(({ matchLabels, found }) => [`AddonValues ${JSON.stringify(matchLabels)}`, found] as const),
    ...Object.entries(latched).flatMap(([addon, rules]) =>
      rules.map((rule) => [`latch ${addon}/${rule}`, true] as const),
    ),
    ...created.map((addon) => [`dependencies met for ${addon}`, true] as const),
  ]);
}

function differences(previous: StateFile, next: StateFile): string[] {
  const [before, after] = [entries(previous), entries(next)];
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => !isDeepStrictEqual(before.get(name), after.get(name)))
    .map((name) => `${!before.has(name) ? '+' : !after.has(name) ? '-' : '~'} ${name}`);
}
