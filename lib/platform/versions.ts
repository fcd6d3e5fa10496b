import { lazy } from '../values/lazy';

const lessThan = lazy(() => require('semver/functions/lt') as typeof import('semver/functions/lt'));
const valid = lazy(() => require('semver/functions/valid') as typeof import('semver/functions/valid'));

/** False where the version is not known exactly, as with a range or a Terraform token. */
export function isOlderThan(version: string | undefined, other: string): boolean {
  const exact = valid()(version);
  return exact !== null && lessThan()(exact, other);
}
