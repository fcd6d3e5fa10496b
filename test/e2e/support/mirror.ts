import { existsSync } from 'node:fs';
import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

// Terraform and OpenTofu each look for `hashicorp/helm` under a host name of their own.
const TERRAFORM_HOST = 'registry.terraform.io';
const OPENTOFU_HOST = 'registry.opentofu.org';

/** Writes a CLI configuration under which providers come from `mirror` and nowhere else. */
export async function writeMirrorConfig(file: string, mirror: string): Promise<void> {
  const lines = [
    'disable_checkpoint = true',
    'provider_installation {',
    `  filesystem_mirror { path = ${JSON.stringify(mirror)} }`,
    '}',
  ];
  await writeFile(file, `${lines.join('\n')}\n`);
}

/** Links the providers of a conda prefix, if it has any, into `mirror`. */
export async function addToMirror(mirror: string, prefix: string): Promise<void> {
  const plugins = join(prefix, 'plugins', TERRAFORM_HOST);
  if (!existsSync(plugins)) return;
  const paths = await readdir(plugins, { recursive: true });
  for (const binary of paths.filter((path) => basename(path).startsWith('terraform-provider-'))) {
    for (const host of [TERRAFORM_HOST, OPENTOFU_HOST]) {
      const link = join(mirror, host, binary);
      await mkdir(dirname(link), { recursive: true });
      if (!existsSync(link)) await symlink(join(plugins, binary), link);
    }
  }
}
