import type { Requirement } from '../core/constraints';
import type { Layer } from '../core/release';
import type { Format } from '../core/shapes';
import { formatPath, getKey, isMap, type Tree } from '../values/json';

const OLDEST = 34;
export const NEWEST = 41;

/** Keys that a major version of the chart moved. `*` is any key. */
const MOVES = [
  { since: 39, from: 'ports.*.redirections', to: 'ports.*.http.redirections' },
  { since: 39, from: 'ports.*.tls', to: 'ports.*.http.tls' },
  { since: 40, from: 'service.type', to: 'service.spec.type' },
  { since: 41, from: 'logs.general', to: 'log' },
  { since: 41, from: 'logs.access', to: 'accessLog' },
];

/** `undefined` for a Terraform token, or a range that may span major versions. */
export function majorOf(version: string): number | undefined {
  const major = /^[v~^=]?(\d+)(\.|$)/.exec(version)?.[1];
  return major === undefined ? undefined : Number(major);
}

/** As a pattern, so that Terraform can check a version that is a variable. Majors have two digits. */
function majors(first: number, last = 99): Format {
  const choices = Array.from({ length: last - first + 1 }, (_, index) => first + index).filter((major) => major < 50);
  const later = last === 99 ? '|[5-9][0-9]' : '';
  return {
    pattern: new RegExp(`^[v~^=]?(${choices.join('|')}${later})([.].*)?$`),
    expected: `chart ${first} to ${last}`,
  };
}

/** What the chart's version has to be: supported, and one that reads the keys which the layers set. */
export function versionRequirements(version: string, layers: readonly Layer[]): Requirement[] {
  const requirement = (format: Format, message: string, fix: string): Requirement => ({
    is: 'formatted',
    check: 'chart-version',
    value: version,
    format,
    message,
    fix,
  });
  const supported = requirement(
    majors(OLDEST),
    `Traefik chart version ${version} is not supported.`,
    `Use a version of the chart from ${OLDEST} to ${NEWEST}, such as 41.3.0. It is not the version of Traefik itself.`,
  );
  if ((majorOf(version) ?? OLDEST) < OLDEST) return [supported];

  const moved = layers.flatMap(({ name, content }) =>
    MOVES.flatMap(({ since, from, to }) => {
      const misplaced = (key: string, format: Format, fix: string): Requirement[] =>
        pathsSet(content.tree, key.split('.')).map((path) =>
          requirement(
            format,
            `layer "${name}" sets ${formatPath(path)}, which is the wrong key for Traefik chart ${version}.`,
            fix,
          ),
        );
      return [
        ...misplaced(from, majors(OLDEST, since - 1), `From chart ${since} on, it is ${to}.`),
        ...misplaced(to, majors(since), `Before chart ${since}, it is ${from}.`),
      ];
    }),
  );
  return [supported, ...moved];
}

function pathsSet(tree: Tree | undefined, [step, ...rest]: readonly string[]): string[][] {
  if (step === undefined) return tree === undefined || tree === null ? [] : [[]];
  if (!isMap(tree)) return [];
  const keys = step === '*' ? Object.keys(tree) : [step];
  return keys.flatMap((key) => pathsSet(getKey(tree, key), rest).map((path) => [key, ...path]));
}
