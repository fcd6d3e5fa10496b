import { formatted, isDeferred, type ChartLayer, type Problem, type Requirement } from '../../extend';
import type { Format } from '../../kubernetes/names';
import { compact } from '../../values/collections';
import { formatPath, getKey, getPath, isMap, type Tree } from '../../values/json';
import { unknownKeyProblems } from '../chart-keys';
import { isNewerThan, isOlderThan } from '../chart-versions';

export const TRAEFIK_VERSION = '41.3.0';

const OLDEST = 34;
const NEWEST = 41;
/** The first chart whose schema refuses a top-level key that it lacks. */
const CLOSED = 39;

/** The top-level keys of the supported charts. */
const KEYS = `accessLog additionalArguments additionalVolumeMounts affinity api autoscaling certificatesResolvers
  commonLabels core deployment enabled env envFrom experimental extraObjects fullnameOverride gateway gatewayClass global
  hostNetwork hub image ingressClass ingressRoute instanceLabelOverride livenessProbe log logs metrics nameOverride
  namespaceOverride nodeSelector oci_meta ocsp offering_version persistence podDisruptionBudget podSecurityContext ports
  priorityClassName providers rbac readinessProbe resources securityContext service serviceAccount
  serviceAccountAnnotations startupProbe tlsOptions tlsStore tolerations topologySpreadConstraints tracing updateStrategy
  versionOverride volumes`.split(/\s+/);

/** Further top-level keys, each with the first major version of the chart that lacks it. */
const DROPPED_KEYS = { globalArguments: 36, podSecurityPolicy: 40 };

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

/** Matches these major versions, or up to 99 without `last`. A pattern lets Terraform check a variable too. */
function majors(first: number, last?: number): Format {
  const choices = Array.from({ length: (last ?? 49) - first + 1 }, (_, index) => first + index);
  const later = last === undefined ? '|[5-9][0-9]' : '';
  return {
    pattern: new RegExp(`^[v~^=]?(${choices.join('|')}${later})([.].*)?$`),
    expected: `chart ${first} to ${last ?? 99}`,
  };
}

/** Requires a version of the chart that is supported, and that reads the keys which the layers set. */
export function versionRequirements(version: string, layers: readonly ChartLayer[]): Requirement[] {
  const requirement = (format: Format, message: string, fix: string): Requirement => ({
    ...formatted('version', version, format),
    check: 'version-support',
    message,
    fix,
  });
  const supported = requirement(
    majors(OLDEST),
    `Traefik chart version ${version} is not supported.`,
    `Use a version of the chart from ${OLDEST} to ${NEWEST}, such as ${TRAEFIK_VERSION}. It is not the version of Traefik itself.`,
  );
  if ((majorOf(version) ?? OLDEST) < OLDEST) return [supported];

  const moved = layers.flatMap(({ name, values }) =>
    MOVES.flatMap(({ since, from, to }) => {
      const misplaced = (key: string, format: Format, fix: string): Requirement[] =>
        pathsSet(values, key.split('.')).map((path) => {
          const message = `layer "${name}" sets ${formatPath(path)}, which is the wrong key for Traefik chart ${version}.`;
          return requirement(format, message, fix);
        });
      return [
        ...misplaced(from, majors(OLDEST, since - 1), `From chart ${since} on, it is ${to}.`),
        ...misplaced(to, majors(since), `Before chart ${since}, it is ${from}.`),
      ];
    }),
  );
  // For a known version, `versionProblems` reports these.
  const dropped = Object.entries(isDeferred(version) ? DROPPED_KEYS : {}).flatMap(([key, since]) =>
    layers
      .filter(({ values }) => pathsSet(values, [key]).length > 0)
      .map(({ name }) =>
        requirement(
          majors(OLDEST, Math.max(since, CLOSED) - 1),
          `layer "${name}" sets ${key}, which Traefik chart ${version} refuses.`,
          `Remove it, or use a chart before ${since}.`,
        ),
      ),
  );
  return [supported, ...moved, ...dropped];
}

/** The version's problems that Terraform does not check. For a token, the keys of every supported chart are allowed. */
export function versionProblems(version: string, layers: readonly ChartLayer[]): Problem[] {
  const major = majorOf(version) ?? NEWEST;
  if (major < OLDEST) return [];
  const notYetDropped = Object.entries(DROPPED_KEYS).flatMap(([key, since]) =>
    major < since || isDeferred(version) ? key : [],
  );
  const closed = major >= CLOSED && !isNewerThan(version, TRAEFIK_VERSION);
  const safeNaming = layers.find(({ values }) => getPath(values, 'providers', 'kubernetesCRD', 'safeNaming'));
  const tooOld = safeNaming !== undefined && isOlderThan(version, '41.3.0');
  return compact<Problem>([
    ...unknownKeyProblems(layers, { chart: 'traefik', keys: [...KEYS, ...notYetDropped], closed }),
    tooOld && {
      check: 'version-support',
      message: `layer "${safeNaming.name}" sets providers.kubernetesCRD.safeNaming, which Traefik chart ${version} lacks.`,
      fix: 'Remove it, or use chart 41.3.0 or later.',
    },
    major > NEWEST && {
      severity: 'warning',
      check: 'version-support',
      message: `Traefik chart ${version} is newer than ${NEWEST}, the last major version that keelson knows.`,
      fix: "Read the chart's changelog for values that moved.",
    },
  ]);
}

function pathsSet(tree: Tree | undefined, [step, ...rest]: readonly string[]): string[][] {
  if (step === undefined) return tree === undefined || tree === null ? [] : [[]];
  if (!isMap(tree)) return [];
  const keys = step === '*' ? Object.keys(tree) : [step];
  return keys.flatMap((key) => pathsSet(getKey(tree, key), rest).map((path) => [key, ...path]));
}
