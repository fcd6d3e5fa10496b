import { diff } from '../../inspect/diff';
import { toMarkdown } from '../../inspect/diff/markdown';
import { toLines } from '../../inspect/diff/report';
import type { Diff } from '../../inspect/diff/types';
import { KUBERNETES_VERSION } from '../../kubernetes/versions';
import type { LiveOptions } from '../charts/live-diff';
import { CliError, EXIT, type ExitCode } from '../errors';
import { STDIN } from '../files';
import { checkOption } from '../options';
import { colorsFor, complain, print, printJson, printLines } from '../output';
import { readOutputs } from '../read-output';

export interface DiffOptions extends LiveOptions {
  readonly live?: boolean;
  readonly rendered?: boolean;
  readonly kubernetesVersion?: string;
  readonly json?: boolean;
  readonly markdown?: boolean;
  readonly check?: boolean;
  readonly failOnDestructive?: boolean;
}

const LIVE_OPTIONS = ['app', 'target', 'cluster', 'kubeconfig', 'context', 'timeout'] as const;

export async function run(
  before: string | undefined,
  after: string | undefined,
  options: DiffOptions,
): Promise<ExitCode> {
  if (options.live && before !== undefined)
    throw new CliError('--live compares the app with its cluster, and takes no path.');
  const result = options.live
    ? await (await import('../charts/live-diff.js')).diffWithCluster(options)
    : await diffOutputs(before, after, options);
  for (const warning of result.warnings) complain('warning', warning);
  if (options.json) printJson(result);
  else if (options.markdown) print(toMarkdown(result));
  else printLines(toLines(result).map(lineColorizer()));
  return fails(result, options) ? EXIT.findings : EXIT.fine;
}

async function diffOutputs(before: string | undefined, after: string | undefined, options: DiffOptions): Promise<Diff> {
  if (before === undefined || after === undefined)
    throw new CliError(
      `missing required argument '${before === undefined ? 'old' : 'new'}'\n  Give two outputs, or --live.`,
    );
  const misplaced = LIVE_OPTIONS.find((name) => options[name] !== undefined);
  if (misplaced) throw new CliError(`--${misplaced} goes with --live.`);
  if (before === STDIN && after === STDIN) throw new CliError('Only one of OLD and NEW can be standard input.');
  checkOption('--kubernetes-version', options.kubernetesVersion, KUBERNETES_VERSION);
  if (options.kubernetesVersion !== undefined && !options.rendered)
    throw new CliError('--kubernetes-version is the version to render charts for. Add --rendered.');
  // Helm starts while the outputs are read. If it is missing, that is reported once there is something to render.
  if (options.rendered) (await import('../charts/helm.js')).helmVersion().catch(() => undefined);
  const outputs = await readOutputs(before, after);
  return options.rendered
    ? (await import('../charts/diff.js')).diffWithCharts(...outputs, options.kubernetesVersion)
    : diff(...outputs);
}

function fails({ different, destructive, notRendered = [] }: Diff, options: DiffOptions): boolean {
  // A chart that fails to render cannot be deployed, and what was not compared may be destructive.
  if (notRendered.some(({ kind }) => kind === 'new-side' || (kind === 'old-side' && options.failOnDestructive)))
    return true;
  return Boolean((options.check && different) || (options.failOnDestructive && destructive.length > 0));
}

function lineColorizer(): (line: string) => string {
  const { green, red, yellow, bold, dim } = colorsFor(process.stdout);
  const bySign: Record<string, (line: string) => string> = {
    '+': green,
    '-': red,
    '~': yellow,
    '!': red,
    '#': dim,
    '@': dim,
  };
  return (line) => line && (bySign[line.charAt(0)] ?? bold)(line);
}
