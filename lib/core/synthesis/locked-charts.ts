// Reads what the committed files say of an app's charts. Without a lock file, synthesis loads none of this.
import { readFileSync } from 'node:fs';
import { FACTS_VERSION, type ChartCrd, type ChartDefinitions, type ChartFacts, type Setting } from '../../charts/facts';
import { CHARTS_FOLDER, fileStem, LOCK_FILE, LockError, nameOf, parseLock } from '../../charts/lock-file';
import { parseVersioned, refKey, requestKey, type LockedChart } from '../../charts/lock-file';
import { messageOf } from '../../values/describe';
import { getPath, isMap, type TreeMap } from '../../values/json';
import { lazy } from '../../values/lazy';
import { byPriority } from '../../values/merge';
import { decodeText } from '../../values/text';
import type { Draft } from '../model/draft';
import { skipsCrds } from '../model/installer-settings';
import type { Layer, LockedRelease } from '../model/release';
import type { ReleaseUnit } from '../model/units';
import { isDeferred } from '../tokens/deferred';

export { checkValues } from './check-chart-values';

const RUN_LOCK = 'Run `keelson lock`, and commit what it writes.';

/** The files of one locked chart. Each is read on first use. */
interface ChartFiles {
  readonly entry: LockedChart;
  facts(): ChartFacts | LockError;
  definitions(): readonly TreeMap[] | LockError;
}

/** Gives each release the version that the lock file has for it, and what is known of that chart. */
export function applyLock(drafts: readonly Draft[]): void {
  const lock = readCommitted(LOCK_FILE, parseLock);
  if (lock instanceof LockError) {
    // Without the lock, a range would be emitted in place of the version that is deployed.
    const problem = { pending: true, message: `${lock.message}.`, fix: lock.fix };
    return drafts[0]?.report(drafts[0].target, problem);
  }
  const charts = new Map(lock.charts.map((entry) => [requestKey(entry), filesOf(entry)]));
  const asWritten = new Map<string, ChartFiles | undefined>();
  for (const draft of drafts) {
    for (const unit of draft.units) {
      if (unit.type !== 'release') continue;
      const { repoUrl, chart, path, version } = unit.release;
      const key = `${repoUrl} ${chart} ${path} ${version}`;
      if (!asWritten.has(key)) asWritten.set(key, charts.get(refKey(unit.release)));
      const files = asWritten.get(key);
      if (files) Object.assign(unit.release, { version: files.entry.version, locked: lockRelease(draft, unit, files) });
      else reportUnlocked(draft, unit);
    }
  }
}

function warn(draft: Draft, { construct }: ReleaseUnit, message: string, fix = RUN_LOCK): void {
  draft.report(construct, { check: 'chart-lock', severity: 'warning', message, fix });
}

function reportUnlocked(draft: Draft, unit: ReleaseUnit): void {
  const { release } = unit;
  const token = (['version', 'repoUrl'] as const).find((prop) => isDeferred(release[prop]));
  if (!token)
    return warn(
      draft,
      unit,
      `${LOCK_FILE} lacks ${nameOf(release)} ${release.version}, so its values are not checked.`,
    );
  const fix = 'Give a value that is known at synthesis, and run `keelson lock`.';
  warn(draft, unit, `its chart cannot be locked or checked, because \`${token}\` is a Terraform token.`, fix);
}

function lockRelease(draft: Draft, unit: ReleaseUnit, files: ChartFiles): LockedRelease {
  const facts = files.facts();
  if (facts instanceof LockError) {
    warn(draft, unit, `its values are not checked: ${facts.message}.`);
    return { values: undefined, crds: [], definitions: noDefinitions };
  }
  if (facts.crds.length === 0) return { values: facts.values, crds: facts.crds, definitions: noDefinitions };
  const { release } = unit;
  const crds = facts.crds.filter((crd) => !(crd.isSkippable && skipsCrds(release)) && mayInstall(crd, release.layers));
  const definitions = (): readonly TreeMap[] => {
    const found = files.definitions();
    if (!(found instanceof LockError)) return found.filter((crd) => crds.some((each) => defines(crd, each)));
    warn(draft, unit, `its custom resources are not checked: ${found.message}.`);
    return [];
  };
  return { values: facts.values, crds, definitions };
}

function noDefinitions(): TreeMap[] {
  return [];
}

function defines({ spec }: TreeMap, { group, kind }: ChartCrd): boolean {
  return getPath(spec, 'group') === group && getPath(spec, 'names', 'kind') === kind;
}

/** The order is needed before it is known which conditional layers are on, so each of them may be. */
function mayInstall({ onlyIf, unless = [] }: ChartCrd, layers: readonly Layer[]): boolean {
  const possible = ({ path }: Setting): unknown[] =>
    byPriority(layers).reduce<unknown[]>(
      (below, { content, when }) => {
        const value = getPath(content.tree, ...path);
        return value === undefined ? below : [value, ...(when ? below : [])];
      },
      [undefined],
    );
  return (
    (onlyIf?.some((setting) => possible(setting).includes(setting.is)) ?? true) &&
    !unless.some((setting) => possible(setting).every((value) => value === setting.is))
  );
}

function filesOf(entry: LockedChart): ChartFiles {
  const stem = `${CHARTS_FOLDER}/${fileStem(entry)}`;
  const read = <T>(path: string, isWhole: (file: Record<string, unknown>) => boolean): T | LockError =>
    readCommitted(path, (text) => {
      const file = parseVersioned(text, FACTS_VERSION);
      if (isWhole(file)) return file as T;
      throw new LockError('it is not what `keelson lock` wrote');
    });
  return {
    entry,
    facts: lazy(() =>
      read<ChartFacts>(`${stem}.json`, ({ values, crds }) => isMap(getPath(values, 'shape')) && Array.isArray(crds)),
    ),
    definitions: lazy(() => {
      const file = read<ChartDefinitions>(`${stem}.crds.json`, ({ definitions }) => Array.isArray(definitions));
      // The digest tells two clusters' CRDs apart more cheaply than their text does.
      return file instanceof LockError
        ? file
        : file.definitions.map((crd, index) => ({ ...crd, digest: `${entry.sha256}/${index}` }));
    }),
  };
}

/** The error's message starts with the file's name. */
function readCommitted<T>(path: string, parse: (text: string) => T): T | LockError {
  try {
    return parse(decodeText(readFileSync(path)));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return new LockError(`${path} is missing`);
    const cause = messageOf(error).replace(/\.$/, '');
    return new LockError(`${path} cannot be used: ${cause}`, error instanceof LockError ? error.fix : undefined);
  }
}
