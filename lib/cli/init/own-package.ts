// Packs the running copy of keelson into a tarball, which a new project installs.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inTempFolder } from '../app';
import { causeOf, CliError } from '../errors';
import { withWriteErrors } from '../write-files';

const ROOT = join(__dirname, '../../../..');

export interface OwnPackage {
  readonly name: string;
  readonly version: string;
  readonly files: readonly string[];
  readonly engines: object;
  /** The exact versions that keelson is tested with. */
  readonly devDependencies: Readonly<Record<string, string>>;
}

export function ownPackage(): OwnPackage {
  return JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')) as OwnPackage;
}

export function tarballName({ name, version }: OwnPackage): string {
  return `${name}-${version}.tgz`;
}

/** Packs a copy without scripts, because some npm versions run `prepare` despite --ignore-scripts, which would fail. */
export function pack(own: OwnPackage): Buffer {
  return inTempFolder((folder) => {
    withWriteErrors(folder, () => {
      for (const path of [...own.files, 'README.md', 'LICENSE']) {
        if (existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(folder, path), { recursive: true });
      }
      writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...own, scripts: undefined }, null, 2));
    });
    const flags = ['--loglevel=error', '--dry-run=false', '--pack-destination=.', '--no-update-notifier'];
    const { status, error, stderr } = spawnSync('npm', ['pack', ...flags], {
      cwd: folder,
      encoding: 'utf8',
      shell: process.platform === 'win32',
    });
    if (error) throw new CliError(`npm did not start: ${causeOf(error)}.\n  Put npm on your PATH. It packs keelson.`);
    if (status !== 0) throw new CliError(`\`npm pack\` could not pack keelson:\n${stderr.trim()}`);
    return readFileSync(join(folder, tarballName(own)));
  });
}
