// Versions and ranges of charts, as Helm and Argo CD read them.
import { unlessThrows } from '../values/catch-error';
import { compare, meetsConstraint, parseVersion, type Version } from '../values/semver';
import type { LockedChart } from './lock-file';

/** A registry's tags have "_" for "+". */
function parse(text: string): Version | undefined {
  return unlessThrows(() => parseVersion(text.replace('_', '+')));
}

export function isVersion(text: string): boolean {
  return parse(text) !== undefined;
}

/** Whether it names one version. Helm reads "1.2" as a range. */
export function isExact(text: string): boolean {
  return isVersion(text) && /^v?\d+\.\d+\.\d+/.test(text);
}

export function isPrerelease(text: string): boolean {
  return Boolean(parse(text)?.prerelease);
}

export function isCommit(text: string): boolean {
  return /^([\da-f]{40}|[\da-f]{64})$/i.test(text);
}

export function fits(version: string, range: string): boolean {
  const parsed = parse(version);
  return parsed !== undefined && unlessThrows(() => meetsConstraint(parsed, range.replace('_', '+'))) === true;
}

/** Leaves out what is not a version. */
export function newestFirst(versions: readonly string[]): string[] {
  const parsed = versions.flatMap((text) => {
    const version = parse(text);
    return version ? { text, version } : [];
  });
  return parsed.sort((a, b) => compare(b.version, a.version)).map(({ text }) => text);
}

/** The version that Helm chooses: the one that is written the same, or else the newest that fits. */
export function choose(versions: readonly string[], range: string): string | undefined {
  return versions.includes(range) ? range : newestFirst(versions.filter((version) => fits(version, range)))[0];
}

/** The tag that Argo CD chooses for a range. Unlike Helm, it does not read "1.2" as one. */
export function chooseTag(tags: readonly string[], revision: string): string | undefined {
  return isVersion(revision) ? undefined : newestFirst(tags.filter((tag) => fits(tag, revision)))[0];
}

/** Whether `requested` can have resolved to `version`. After an edit to only one of them, it may not. */
export function isConsistent({ path, requested, version }: LockedChart): boolean {
  if (path === undefined) return isVersion(version) && fits(version, requested);
  if (isCommit(version)) return !isCommit(requested) || version === requested.toLowerCase();
  return requested.replace(/^refs\/tags\//, '') === version || chooseTag([version], requested) === version;
}
