// An addon with `syncsWith` is a guest: its chart is a further source of the Application of its host.
import { ignoredProps } from '../../core/constructs/delivery-rules';
import type { Plan } from '../../core/fleet/plan';
import type { ReleaseUnit, Step, Unit } from '../../core/model/units';
import type { KubeObject } from '../../kubernetes/kinds';
import { sourcesOf } from '../../operator/application';
import { append } from '../../values/collections';
import { mapAt, same, textAt, without, type JsonMap } from '../../values/json';
import { merge } from '../../values/merge';
import { CHART_FOLDER } from '../output/files';

const OF_THE_HOST = ['project', 'syncPolicy', 'ignoreDifferences', 'finalizer', 'metadata'];
const WHY_IGNORED = 'the Application is that of the addon in `syncsWith`';

/** The host of each guest whose host is among the steps. */
export function hostsOf(steps: readonly Step[]): Map<ReleaseUnit, ReleaseUnit> {
  const releases = steps.filter((step) => step.type === 'release');
  const guests = releases.filter(({ release }) => release.syncsWith);
  const units = new Map(guests.length > 0 ? releases.map((unit) => [unit.construct, unit]) : []);
  return new Map(
    guests.flatMap((guest) => {
      const host = guest.release.syncsWith && units.get(guest.release.syncsWith);
      return host ? [[guest, host] as const] : [];
    }),
  );
}

/** Turns a function that gives each addon an Application into one that gives the guests none, and their hosts more. */
export function sharingApplications(
  { units, report }: Plan,
  install: (unit: ReleaseUnit) => KubeObject[],
): (unit: ReleaseUnit) => KubeObject[] {
  const hosts = hostsOf(units);
  const guestsOf = new Map<Unit, ReleaseUnit[]>();
  for (const unit of units) {
    if (unit.type !== 'release' || !unit.release.syncsWith) continue;
    const host = hosts.get(unit);
    checkGuest(unit, host, report);
    if (host) append(guestsOf, host, unit);
  }
  if (hosts.size === 0) return install;
  return (unit) => {
    if (hosts.has(unit)) return [];
    const guests = guestsOf.get(unit);
    return install(unit).map((application) =>
      guests ? withGuests(application, guests.flatMap(install)) : application,
    );
  };
}

function checkGuest(guest: ReleaseUnit, host: ReleaseUnit | undefined, report: Plan['report']): void {
  const { construct, destination, release } = guest;
  const patch = mapAt(release.overrides?.argoCd as JsonMap | undefined);
  const overridden = [
    ...Object.keys(without(patch, 'spec')),
    ...Object.keys(without(mapAt(patch, 'spec'), 'source', 'sources')).map((key) => `spec.${key}`),
  ].map((path) => `overrides.argoCd.${path}`);
  const reasons = Object.fromEntries([...OF_THE_HOST, ...overridden].map((prop) => [prop, WHY_IGNORED]));
  for (const problem of ignoredProps(release, { ignoredProps: reasons })) report(construct, problem);
  if (host?.destination !== destination) {
    report(construct, {
      message: `\`syncsWith\` names ${release.syncsWith?.node.path}, which is for another target or cluster.`,
      fix: 'Name an addon with the same target and `destination`.',
    });
  } else if (release.holdsData && !host.release.holdsData) {
    report(construct, {
      message: `it holds data, and would be deleted with the Application of ${host.construct.node.path}.`,
      fix: 'Give that addon `holdsData` too.',
    });
  }
}

function specOf(application: KubeObject): JsonMap {
  // This also turns embedded values into text.
  return JSON.parse(JSON.stringify(application.spec)) as JsonMap;
}

/**
 * The guests' sources go right after the host's chart, so that a later source can still replace their objects.
 * @param guests The Applications that they would have by themselves.
 */
function withGuests(application: KubeObject, guests: readonly KubeObject[]): KubeObject {
  const spec = specOf(application);
  const own = sourcesOf(spec);
  const shared = textAt(spec, 'destination', 'namespace') || 'default';
  const theirs = guests.map(specOf).flatMap((guest) => {
    const namespace = textAt(guest, 'destination', 'namespace');
    return sourcesOf(guest).map((source) =>
      source.helm && namespace !== shared ? merge({ helm: { namespace } }, source) : source,
    );
  });
  // Several addons may name one further source, such as that of their values files.
  const added = theirs.filter((source, at) => ![...own, ...theirs.slice(0, at)].some((other) => same(source, other)));
  const at = 1 + own.findIndex((source) => source.helm ?? source.plugin ?? CHART_FOLDER.test(textAt(source, 'path')));
  return { ...application, spec: { ...without(spec, 'source'), sources: own.toSpliced(at, 0, ...added) } };
}
