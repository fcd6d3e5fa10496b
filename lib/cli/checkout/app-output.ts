// Runs the app for real, into a temporary folder, and takes all that it wrote.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { DUMP_VARIABLE } from '../../core/model/dump-format';
import {
  OUTPUT,
  RECEIPT_VERSION,
  RECEIPTS,
  SYNTH_VARIABLE,
  type Owner,
  type Receipt,
} from '../../gitops/output/cli-protocol';
import { isSafePath, SAFE_PATH } from '../../gitops/output/files';
import { checkVersion, execute, inTempFolder, noTarget, runApp } from '../app';
import { CliError, EXIT } from '../errors';
import { withReadErrors, shown } from '../files';

export interface OutputFile {
  readonly content: Buffer;
  /** A team's own charts have none. */
  readonly owner?: Owner;
}

export interface AppOutput {
  /** By their path from the output folder, with forward slashes. */
  readonly files: ReadonlyMap<string, OutputFile>;
  readonly talos: readonly string[];
}

export function synthesizeApp(command: string, env: NodeJS.ProcessEnv = {}): AppOutput {
  return inTempFolder((temporary) => {
    const folder = realpathSync(temporary);
    const [output, receiptFile] = [join(folder, OUTPUT), join(folder, RECEIPTS)];
    execute(command, folder, {
      ...env,
      [SYNTH_VARIABLE]: folder,
      [DUMP_VARIABLE]: undefined,
      CDK8S_OUTDIR: output,
    });
    if (!existsSync(receiptFile)) throw noGitOpsTarget(command);
    const receipts = readReceipts(receiptFile);
    const owners = new Map(receipts.flatMap((receipt) => receipt.owners ?? []));
    const missing = [...owners.keys()].find((path) => !existsSync(join(output, path)));
    if (missing !== undefined) {
      throw new CliError(
        `The app wrote ${missing} and then removed it.\n  Call \`app.synth()\` once, and give each target its own id.`,
      );
    }
    const files = pathsIn(output, '').map(
      (path) => [path, { content: readFileSync(join(output, path)), owner: owners.get(path) }] as const,
    );
    return { files: new Map(files), talos: [...new Set(receipts.flatMap(({ talos }) => talos ?? []))] };
  });
}

export const FOR_TERRAFORM = 'For Terraform, run `npx cdktf synth` or `npx cdktf deploy`.';

/** Only the app's model tells a Terraform app from one without a target. */
function noGitOpsTarget(command: string): CliError {
  if (!runApp({ app: command }).targets.some(({ profile }) => !profile.writesManifests)) return noTarget(command);
  return new CliError(
    `The app \`${command}\` is a Terraform app, and this command writes only GitOps targets.\n  ${FOR_TERRAFORM}`,
  );
}

function readReceipts(file: string): Receipt[] {
  const lines = readFileSync(file, 'utf8').trimEnd().split('\n');
  const receipts = lines.map((line) => withReadErrors(file, () => JSON.parse(line) as Receipt));
  for (const receipt of receipts) {
    checkVersion(receipt, RECEIPT_VERSION);
    if (receipt.errors !== undefined) throw new CliError(receipt.errors, EXIT.findings);
  }
  const outdirs = [...new Set(receipts.map(({ outdir }) => shown(outdir)))];
  if (outdirs.length === 1) return receipts;
  throw new CliError(
    `The app writes to ${outdirs.length} output folders, and this command fills one: ${outdirs.join(', ')}.\n` +
      '  Put the targets in one App, or give each App a program of its own and choose it with --app.',
  );
}

function pathsIn(root: string, prefix: string): string[] {
  return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
    const path = prefix + entry.name;
    if (isSafePath(path) && entry.isDirectory()) return pathsIn(root, `${path}/`);
    if (isSafePath(path) && entry.isFile()) return path;
    throw new CliError(
      `The app wrote ${JSON.stringify(path)}, which cannot go into a checkout.\n  It must be a plain file, with ${SAFE_PATH}.`,
    );
  });
}
