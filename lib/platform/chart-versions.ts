import { lazy } from '../values/lazy';

const above = lazy(() => require('semver/ranges/gtr') as typeof import('semver/ranges/gtr'));
const below = lazy(() => require('semver/ranges/ltr') as typeof import('semver/ranges/ltr'));
const asRange = lazy(() => require('semver/ranges/valid') as typeof import('semver/ranges/valid'));

/** Whether a version, or all of a range, is before the other. False for a Terraform token. */
export function isOlderThan(version: string | undefined, other: string): boolean {
  const range = version && asRange()(version);
  return !!range && above()(other, range);
}

/** Whether a version, or all of a range, is after the other. False for a Terraform token. */
export function isNewerThan(version: string, other: string): boolean {
  const range = asRange()(version);
  return !!range && below()(other, range);
}
