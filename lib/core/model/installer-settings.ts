// The settings of an addon that are for its installer, and not for its chart.
import { getPath, type TreeMap } from '../../values/json';
import { ValueRef } from '../tokens/value-ref';
import { capture } from '../validation/capture';
import { anyMap, flag, integer, object, refined, type Fields, type Shape } from '../validation/shapes';

/**
 * Merge patches for what keelson has no prop for: maps merge, `null` removes a field, and anything else replaces. Each
 * target applies its own, and checks the result against the schema.
 */
export interface Overrides {
  /** A patch on the Application, such as `{ spec: { revisionHistoryLimit: 3 } }`. */
  readonly argoCd?: Readonly<Record<string, unknown>>;
  /** A patch on the HelmRelease, such as `{ spec: { interval: '1h' } }`, or on the Kustomization of `Manifests`. */
  readonly flux?: Readonly<Record<string, unknown>>;
  /** A patch on its HelmRepository, OCIRepository or GitRepository, such as `{ spec: { provider: 'aws' } }`. */
  readonly fluxSource?: Readonly<Record<string, unknown>>;
  /** A patch on the arguments of the `helm_release`, such as `{ cleanup_on_fail: true }`. */
  readonly terraform?: Readonly<Record<string, unknown>>;
}

/** How Helm installs and upgrades a release under Terraform and Flux. */
export interface HelmSettings {
  /**
   * How many seconds Helm waits for the release's objects, and for each hook.
   * @default 300
   */
  readonly timeout?: number;
  /**
   * Whether Helm waits until the release's objects are ready.
   * @default true, except under Terraform for an addon that holds data and whose CRDs no object of the model needs
   */
  readonly wait?: boolean;
  /**
   * Whether a failed upgrade is rolled back. Terraform then also removes a failed first install.
   * @default true, unless `wait` is false, or the addon holds data or is adopted
   */
  readonly atomic?: boolean;
  /**
   * How many revisions of the release Helm keeps.
   * @default all under Terraform, and 5 under Flux
   */
  readonly maxHistory?: number;
}

export interface InstallerSettings {
  /**
   * Leaves out the chart's `crds/`, for CRDs that something else installs.
   * @default false
   */
  readonly skipCrds?: boolean;
  /** Argo CD does not take these. */
  readonly helm?: HelmSettings;
  /** They are applied after the target's own `overrides`. */
  readonly overrides?: Overrides;
}

export const PATCH: Shape = {
  ...anyMap,
  read(value, at, report) {
    const map = anyMap.read(value, at, report) as object | undefined;
    const { tree, placeholders } = capture(map ?? {}, `\`${at}\``, (problem) => report({ at, ...problem }));
    const [path] = placeholders.find(([, each]) => each instanceof ValueRef) ?? [];
    if (path === undefined) return map && tree;
    report({ at, message: `\`${at}\`: ${path} is a ValueRef, which only values can hold.`, fix: 'Give the value.' });
    return undefined;
  },
};

export const OVERRIDES = object<Overrides>({ argoCd: PATCH, flux: PATCH, fluxSource: PATCH, terraform: PATCH });

const HELM = refined<HelmSettings>(
  object<HelmSettings>({ timeout: integer(1), wait: flag, atomic: flag, maxHistory: integer(0) }),
  ({ wait, atomic }, at) =>
    atomic === true &&
    wait === false && { message: `\`${at}\` has \`atomic\`, with which Helm always waits.`, fix: 'Remove `wait`.' },
);

export const INSTALLER_FIELDS: Fields<InstallerSettings> = { skipCrds: flag, helm: HELM, overrides: OVERRIDES };

interface Settled extends Pick<InstallerSettings, 'helm' | 'skipCrds'> {
  readonly holdsData?: boolean;
  readonly adopt?: boolean;
  readonly definesObjects?: boolean;
  /** The merge patches for this release's installer, in their order. */
  readonly patches?: readonly TreeMap[];
}

/** The last patch that has the field decides. */
function patched<T>({ patches = [] }: Settled, own: T, ...path: string[]): T | undefined {
  const given = patches.map((patch) => getPath(patch, ...path)).findLast((value) => value !== undefined);
  return given === undefined ? own : ((given ?? undefined) as T | undefined);
}

/** Whether Helm rolls the release back if it fails. Doing so could uninstall one that holds data or is adopted. */
export function isAtomic(release: Settled): boolean {
  const byDefault = !release.holdsData && !release.adopt && patched(release, release.helm?.wait, 'wait') !== false;
  return patched(release, release.helm?.atomic ?? byDefault, 'atomic') === true;
}

/** Whether Helm waits until the release's objects are ready. */
export function helmWaitsFor(release: Settled): boolean {
  if (patched(release, false, 'spec', 'install', 'disableWait')) return false;
  return (
    isAtomic(release) ||
    patched(release, release.helm?.wait ?? (!release.holdsData || release.definesObjects === true), 'wait') !== false
  );
}

export function skipsCrds(release: Settled): boolean {
  const policy = patched<unknown>(release, undefined, 'spec', 'install', 'crds');
  const own = policy === undefined ? patched(release, release.skipCrds, 'skip_crds') : policy === 'Skip';
  return patched(release, own, 'spec', 'source', 'helm', 'skipCrds') === true;
}
