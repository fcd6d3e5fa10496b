import type { PlatformOptions } from './platform';

/** Reads KEELSON_EXISTING. It cannot be a Terraform variable, because it decides which resources are synthesized. */
export function existingFromEnvironment(): PlatformOptions['existing'] {
  const names = (process.env.KEELSON_EXISTING ?? '').split(/[\s,]+/).filter(Boolean);
  return names.map((name) => {
    if (name === 'metallb' || name === 'longhorn') return name;
    console.error(
      `KEELSON_EXISTING: ${JSON.stringify(name)} is not a part that can exist already.\n` +
        '  Give metallb, longhorn, or both with a comma between them.',
    );
    return process.exit(1);
  });
}
