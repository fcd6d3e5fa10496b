// Reads credentials and a region from the environment or tccli's files. The SDK would also try an instance role.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getPath, parseJsonMap } from '../../values/json';
import { CliError } from '../errors';
import { readText } from '../files';

export interface Credentials {
  readonly secretId: string;
  readonly secretKey: string;
  readonly token?: string;
}

function nonBlank(value: unknown): string | undefined {
  return (typeof value === 'string' && value.trim()) || undefined;
}

function tccliFile(profile: string | undefined, ending: string): string {
  if (profile !== undefined && !/^[^/\\]+$/.test(profile)) {
    throw new CliError(`--profile is "${profile}". It must be the name of a tccli profile, not a path.`);
  }
  return join(homedir(), '.tccli', `${profile ?? 'default'}.${ending}`);
}

function readSettings(file: string): Record<string, unknown> | undefined {
  if (!existsSync(file)) return undefined;
  const settings = parseJsonMap(readText(file));
  if (settings) return settings;
  throw new CliError(`${file} is not a JSON object.\n  Write it again with \`tccli configure\`.`);
}

/** A profile from --profile wins over the environment. Values from the two are never mixed. */
export function findCredentials(profile: string | undefined): Credentials {
  const [secretId, secretKey, token] = ['SECRET_ID', 'SECRET_KEY', 'SESSION_TOKEN'].map((name) =>
    nonBlank(process.env[`TENCENTCLOUD_${name}`]),
  );
  if (profile === undefined && (secretId || secretKey)) {
    if (secretId && secretKey) return { secretId, secretKey, token };
    throw new CliError(
      'Only one of TENCENTCLOUD_SECRET_ID and TENCENTCLOUD_SECRET_KEY is set.\n  Set both, or neither.',
    );
  }
  const file = tccliFile(profile, 'credential');
  const stored = readSettings(file);
  const [storedId, storedKey] = [nonBlank(stored?.secretId), nonBlank(stored?.secretKey)];
  if (storedId && storedKey) return { secretId: storedId, secretKey: storedKey, token: nonBlank(stored?.token) };
  throw new CliError(
    `There are no Tencent credentials: ${file} ${stored ? 'lacks `secretId` or `secretKey`' : 'does not exist'}.\n` +
      '  Run `tccli configure`, or set TENCENTCLOUD_SECRET_ID and TENCENTCLOUD_SECRET_KEY and give no --profile.',
  );
}

export function defaultRegion(profile: string | undefined): string | undefined {
  const fromEnvironment = nonBlank(process.env.TENCENTCLOUD_REGION);
  if (fromEnvironment) return fromEnvironment;
  const settings = readSettings(tccliFile(profile, 'configure'));
  // Older versions of tccli keep the region at the top level.
  return nonBlank(getPath(settings, '_sys_param', 'region')) ?? nonBlank(settings?.region);
}
