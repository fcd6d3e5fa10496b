// How an app passes its output to `keelson synth`. Unlike the dump, this is the real output, and any error stops it.
import type { App } from 'cdk8s';
import { appendFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { writingTo } from '../../core/synthesis/files/write-errors';
import { SynthesisError } from '../../core/validation/findings';
import type { GitOpsOutput } from './files';

/** The variable that names a folder. The app writes to `OUTPUT` in it, not to `outdir`, and adds to `RECEIPTS`. */
export const SYNTH_VARIABLE = 'KEELSON_SYNTH';
export const OUTPUT = 'output';
export const RECEIPTS = 'receipts';
export const RECEIPT_VERSION = 1;

export interface Owner {
  readonly target: string;
  /** The cluster that the file is for, even if the file itself is applied to the hub. */
  readonly destination: string;
}

/** The record of one call of `app.synth()`. */
export interface Receipt {
  readonly version: number;
  /** Where the app would have written. */
  readonly outdir: string;
  /** The findings that stopped it. */
  readonly errors?: string;
  readonly owners?: readonly (readonly [path: string, owner: Owner])[];
  /** The targets that have Talos files. */
  readonly talos?: readonly string[];
}

export function withCliProtocol(app: App, write: () => ReadonlyMap<string, GitOpsOutput>): void {
  const folder = process.env[SYNTH_VARIABLE];
  if (!folder) return void write();
  const { outdir } = app;
  const writeReceipt = (content: Partial<Receipt>): void => {
    const receipt: Receipt = { version: RECEIPT_VERSION, outdir: resolve(outdir), ...content };
    writingTo(folder, () => appendFileSync(join(folder, RECEIPTS), `${JSON.stringify(receipt)}\n`));
  };
  Object.assign(app, { outdir: join(folder, OUTPUT) });
  try {
    const outputs = [...writingTo(app.outdir, write)];
    writeReceipt({
      owners: outputs.flatMap(([target, { files, chartFolders }]) => [
        ...files.map(({ folder: path, name, destination }) => [`${path}/${name}`, { target, destination }] as const),
        ...chartFolders.flatMap(({ path, files: contents, destination }) =>
          Array.from(contents.keys(), (name) => [`${path}/${name}`, { target, destination }] as const),
        ),
      ]),
      talos: outputs.filter(([, { talosFiles }]) => talosFiles.size > 0).map(([target]) => target),
    });
  } catch (error) {
    // The error is recorded even if the app catches it, because the files written so far are incomplete.
    writeReceipt({ errors: error instanceof Error ? error.message : String(error) });
    // The CLI prints findings, without a stack trace around them.
    if (!(error instanceof SynthesisError)) throw error;
  } finally {
    Object.assign(app, { outdir });
  }
}
