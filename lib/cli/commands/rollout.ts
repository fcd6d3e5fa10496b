import { recordedReading } from '../../conditions/state-file';
import type { TargetDump } from '../../core/model/dump-format';
import { undecidedOnceMasked } from '../../inspect/app-fleet';
import { hideSecrets } from '../../inspect/hide-secrets';
import { rollout, type RolloutReport } from '../../inspect/rollout';
import { orderOfManifests } from '../../inspect/rollout/order';
import { hasAddons, mermaidLines, rolloutLines } from '../../inspect/rollout/text';
import { escapeForTerminal } from '../../inspect/terminal-escape';
import { inspectTargets, onlyTarget, readState } from '../app';
import { EXIT, type ExitCode } from '../errors';
import { shown } from '../files';
import { folderOf, inputFromPaths, inputFromTarget, usesApp, type Input } from '../input';
import { complain, printJson, printLines } from '../output';
import { runAppWithCharts, type RenderingOptions } from '../with-charts';

export interface RolloutOptions extends RenderingOptions {
  readonly json?: boolean;
  readonly mermaid?: boolean;
}

export async function run(paths: readonly string[], options: RolloutOptions): Promise<ExitCode> {
  const input = usesApp(paths, options)
    ? inputFromTarget(onlyTarget(inspectTargets(options, await runAppWithCharts(options))))
    : inputFromPaths(paths);
  const { objects, target } = input;
  const report = hideSecrets({
    ...(target ? { order: target.order, deadlocks: [] } : orderOfManifests(objects, (each) => folderOf(input, each))),
    ...(target ? rolloutOfApp(input, target) : rollout(objects, input)),
  });
  const { order, deadlocks, stuck, errors, flipping } = report;
  if (order.length === 0 && !hasAddons(report)) complain('warning', 'The input has no Addon.');
  if (options.json) printJson(report);
  else printLines((options.mermaid ? mermaidLines : rolloutLines)(report).map(escapeForTerminal));
  return deadlocks.length + stuck.length + errors.length + flipping.length > 0 ? EXIT.findings : EXIT.fine;
}

/** A state file never holds a Secret's data, so a Secret blocks an install only if it is recorded as missing. */
function rolloutOfApp(input: Input, target: TargetDump): RolloutReport {
  const file = readState(target);
  for (const why of undecidedOnceMasked(target, file, shown).values()) complain('warning', why);
  return rollout(input.objects, {
    ...input,
    supposed: (secret) => recordedReading(file, secret, '$.metadata.name')?.is !== 'no object',
  });
}
