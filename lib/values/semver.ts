// The rules of Masterminds/semver, which differ from npm's in partial versions, commas, `!=` and pre-releases.
import { fail } from './template/errors';

export interface Version {
  readonly major: bigint;
  readonly minor: bigint;
  readonly patch: bigint;
  readonly prerelease: string;
  readonly metadata: string;
  readonly original: string;
}

const LONGEST = 512;
const LABELS = String.raw`[\dA-Za-z-]+(?:\.[\dA-Za-z-]+)*`;
const VERSION = new RegExp(String.raw`^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-(${LABELS}))?(?:\+(${LABELS}))?$`);
const BOUND = String.raw`v?([\dxX*]+)(?:\.([\dxX*]+))?(?:\.([\dxX*]+))?(-${LABELS})?(?:\+${LABELS})?`;
const CONSTRAINT = new RegExp(String.raw`(!=|>=|=>|<=|=<|~>|[=<>~^]?) ?${BOUND}(?: ?, ?(?!$)| |$)`, 'y');

export function parseVersion(original: string): Version {
  const [, major, minor = '0', patch = '0', prerelease = '', metadata = ''] = VERSION.exec(original) ?? [];
  if (major === undefined || original.length > LONGEST) fail('invalid semantic version');
  if (/(^|\.)0\d+(\.|$)/.test(prerelease)) fail('a version segment starts with 0');
  return { major: BigInt(major), minor: BigInt(minor), patch: BigInt(patch), prerelease, metadata, original };
}

function order<T>(a: T, b: T): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

function comparePrereleases(a: string, b: string): number {
  if (!a || !b) return order(b, a);
  const [left, right] = [a.split('.'), b.split('.')];
  const index = left.findIndex((label, position) => label !== right[position]);
  const [x, y] = [left[index], right[index]];
  if (x === undefined || y === undefined) return order(left.length, right.length);
  const [xIsNumber, yIsNumber] = [/^\d+$/.test(x), /^\d+$/.test(y)];
  return xIsNumber && yIsNumber ? order(BigInt(x), BigInt(y)) : order(yIsNumber, xIsNumber) || order(x, y);
}

export function compare(a: Version, b: Version): number {
  return (
    order(a.major, b.major) ||
    order(a.minor, b.minor) ||
    order(a.patch, b.patch) ||
    comparePrereleases(a.prerelease, b.prerelease)
  );
}

/** `given` is the count of numbers in the bound before any wildcard. */
function satisfies(version: Version, operator: string, bound: Version, given: number): boolean {
  const ordering = compare(version, bound);
  if (operator === '!=' && given === 3) return ordering !== 0;
  if (version.prerelease && !bound.prerelease) return false;
  const major = order(version.major, bound.major);
  const line = major || (given === 1 ? 0 : order(version.minor, bound.minor));
  const tilde = ordering >= 0 && (line === 0 || (given % 3 === 0 && bound.major + bound.minor + bound.patch === 0n));
  switch (operator) {
    case '!=':
      if (given === 0) return ordering !== 0;
      return line !== 0 || (given === 2 && version.prerelease !== bound.prerelease);
    case '>':
      return (given % 3 === 0 ? ordering : line) > 0;
    case '<':
      return ordering < 0;
    case '>=':
    case '=>':
      return ordering >= 0;
    case '<=':
    case '=<':
      return (given === 3 ? ordering : line) <= 0;
    case '~':
    case '~>':
      return tilde;
    case '^':
      if (ordering < 0 || major !== 0) return false;
      if (bound.major > 0n || given === 1) return true;
      return line === 0 && (bound.minor > 0n || given === 2 || version.patch === bound.patch);
    default:
      return given === 3 ? ordering === 0 : tilde;
  }
}

function satisfiesAll(version: Version, written: string): boolean {
  const text = written
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<![^ ,])([^ ,]+) - /g, '>=$1 <=');
  let all = true;
  CONSTRAINT.lastIndex = 0;
  do {
    const [, operator = '', major, minor, patch, prerelease = ''] =
      CONSTRAINT.exec(text) ?? fail('improper constraint');
    const numbers = [major, minor, patch, undefined];
    const given = numbers.findIndex((number) => number === undefined || /^[xX*]$/.test(number));
    const bound = parseVersion((numbers.slice(0, given).join('.') || '0') + prerelease);
    all = satisfies(version, operator, bound, given) && all;
  } while (CONSTRAINT.lastIndex < text.length);
  return all;
}

/** Throws if the constraint is malformed. */
export function meetsConstraint(version: Version, constraint: string): boolean {
  return constraint
    .split('||')
    .map((group) => satisfiesAll(version, group))
    .includes(true);
}
