import type { PlatformOptions } from './platform';

/** Not a Terraform variable: it decides which resources there are, so synthesis has to know it. */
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
