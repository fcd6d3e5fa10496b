import { compare, meetsConstraint, parseVersion, type Version } from '../../semver';
import { fail } from '../errors';
import { spend } from '../limits';
import { Int, Struct, func, int, typeOf, type Func, type Funcs, type Value } from '../model';

const versions = new WeakMap<Struct, Version>();

function print({ major, minor, patch, prerelease, metadata }: Version): string {
  return `${major}.${minor}.${patch}${prerelease && `-${prerelease}`}${metadata && `+${metadata}`}`;
}

function toStruct(version: Version, type = '*semver.Version'): Struct {
  spend(35);
  const { major, minor, patch, prerelease } = version;
  const against = (result: (ordering: number) => Value): Func =>
    func('a', (other) => {
      const known = other instanceof Struct ? versions.get(other) : undefined;
      return result(compare(version, known ?? fail(`expected *semver.Version; got ${typeOf(other)}`)));
    });
  const next = (change: Partial<Version>): Func =>
    func('', () => {
      const text = print({ ...version, prerelease: '', metadata: '', ...change });
      return toStruct(parseVersion(version.original.startsWith('v') ? `v${text}` : text), 'semver.Version');
    });
  const methods = {
    Major: func('', () => new Int(major, 'uint64')),
    Minor: func('', () => new Int(minor, 'uint64')),
    Patch: func('', () => new Int(patch, 'uint64')),
    Prerelease: func('', () => prerelease),
    Metadata: func('', () => version.metadata),
    Original: func('', () => version.original),
    String: func('', () => print(version)),
    Compare: against(int),
    LessThan: against((ordering) => ordering < 0),
    GreaterThan: against((ordering) => ordering > 0),
    Equal: against((ordering) => ordering === 0),
    IncMajor: next({ major: major + 1n, minor: 0n, patch: 0n }),
    IncMinor: next({ minor: minor + 1n, patch: 0n }),
    IncPatch: next({ patch: prerelease ? patch : patch + 1n }),
  };
  const struct = new Struct(type, new Map(), new Map(Object.entries(methods)), print(version));
  versions.set(struct, version);
  return struct;
}

export const SEMVER: Funcs = {
  semver: func('s', (text) => toStruct(parseVersion(text))),
  semverCompare: func('ss', (constraint, text) => {
    spend(5 + constraint.length);
    return meetsConstraint(parseVersion(text), constraint);
  }),
};
