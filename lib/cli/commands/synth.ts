import { existsSync } from 'node:fs';
import { withFolderLock } from '../../core/synthesis/files/folder-lock';
import { projectCommand, setting } from '../app';
import { FOR_TERRAFORM, synthesizeApp, type AppOutput } from '../checkout/app-output';
import { applyChanges } from '../checkout/apply';
import { findChanges, type Changes } from '../checkout/changes';
import { checkoutRoot } from '../checkout/paths';
import { RECORD } from '../checkout/record';
import { fluxLosses } from '../checkout/flux-losses';
import { destructiveRenames } from '../checkout/renames';
import { CliError, EXIT, type ExitCode } from '../errors';
import { checkOption } from '../options';
import { printJson, printLines, tell } from '../output';
import { withRenderings } from '../with-charts';
import { withWriteErrors } from '../write-files';

export interface SynthOptions {
  readonly app?: string;
  readonly into?: string;
  readonly check?: boolean;
  readonly adopt?: boolean;
  readonly allowClusterRemoval?: boolean;
  readonly json?: boolean;
  readonly render?: boolean;
}

export async function run(options: SynthOptions): Promise<ExitCode> {
  checkOption('--into', options.into, { pattern: /\S/, expected: 'a folder' });
  const command = options.app ?? projectCommand();
  const folder = options.into ?? outputFolder();
  const root = checkoutRoot(folder);
  const output = await withRenderings(options, (env) => synthesizeApp(command, env), {
    only: ({ profile }) => profile.writesManifests,
  });
  const changes = options.check ? findChanges(root, output) : update(root, output, options);

  const { added, changed, removed, removedClusters, upToDate } = changes;
  const lines = [...marked('+', added), ...marked('~', changed), ...marked('-', removed)];
  if (options.json) printJson({ upToDate, added, changed, removed, removedClusters });
  else printLines(lines);

  const counts =
    lines.length > 0
      ? `${added.length} added, ${changed.length} changed, ${removed.length} removed`
      : `only the record ${RECORD} differs`;
  if (options.check && !upToDate) {
    throw new CliError(`${folder} is out of date: ${counts}.\n  Run without --check, and commit.`, EXIT.findings);
  }
  tell(upToDate ? `${folder} is up to date.` : `Wrote ${folder}: ${counts}.`);
  if (output.talos.length > 0 && !options.check) {
    tell(
      `The Talos files of ${output.talos.join(', ')} are not manifests, and were left out.\n` +
        '  `npx cdk8s synth --output cdk8s.out` writes them to cdk8s.out.talos/.',
    );
  }
  return EXIT.fine;
}

function update(root: string, output: AppOutput, options: SynthOptions): Changes {
  return withWriteErrors(root, () =>
    withFolderLock(root, () => {
      const changes = findChanges(root, output);
      refuseLosses(
        changes,
        [...destructiveRenames(root, changes, output), ...fluxLosses(root, changes, output)],
        options,
      );
      applyChanges(root, changes, output);
      return changes;
    }),
  );
}

function marked(sign: string, paths: readonly string[]): string[] {
  return paths.map((path) => `${sign} ${path}`);
}

function outputFolder(): string {
  const file = 'cdk8s.yaml';
  if (!existsSync(file)) {
    const hint = existsSync('cdktf.json') ? ` ${FOR_TERRAFORM}` : '';
    throw new CliError(`There is no ${file} here to name the output folder.\n  Give --into DIR.${hint}`);
  }
  const output = setting(file, 'output') ?? 'dist';
  if (typeof output === 'string' && output.trim() !== '') return output;
  throw new CliError(`${file}: \`output\` must be a folder, such as "dist".`);
}

function refuseLosses(changes: Changes, renames: readonly string[], options: SynthOptions): void {
  const { foreign, removedClusters } = changes;
  const refusals = [...renames];
  if (foreign.length > 0 && !options.adopt) {
    refusals.push(
      `These files are in the way, and keelson did not write them:\n${marked('   ', foreign).join('\n')}\n` +
        '  Move them away, or give --adopt to overwrite them.',
    );
  }
  if (removedClusters.length > 0 && !options.allowClusterRemoval) {
    refusals.push(
      `This would remove every file of ${removedClusters.join(', ')}, and what they deploy could be pruned.\n` +
        '  If you mean that, give --allow-cluster-removal.',
    );
  }
  if (refusals.length > 0) throw new CliError(`${refusals.join('\n')}\n  Nothing was changed.`, EXIT.findings);
}
