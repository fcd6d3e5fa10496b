// The files that `keelson lock` writes beside the lock file.
import { relative, sep } from 'node:path';
import type { Chart } from '../../charts/chart';
import { describeValues } from '../../charts/describe';
import { FACTS_VERSION, type ChartDefinitions, type ChartFacts } from '../../charts/facts';
import { buildFile, isFolder, type FolderBuild } from '../../charts/folder-build';
import { CHARTS_FOLDER, fileStem, type LockedChart } from '../../charts/lock-file';
import type { Installation, Rendering } from '../../charts/rendering';
import { typeFiles, type TypedChart } from '../../charts/types';
import type { ReleaseDump } from '../../core/model/dump-format';
import { folderDigest } from '../../core/synthesis/files/folder-files';
import type { Report } from '../../core/validation/findings';
import { checkLiteralSecrets } from '../../core/validation/literal-secrets';
import type { KubeObject } from '../../kubernetes/kinds';
import { remember } from '../../values/collections';
import { CliError } from '../errors';
import { withBases } from '../kustomize';
import type { StoredChart } from './archives';
import { findCrds } from './crds';
import { allOrErrors } from './app-charts';
import { labelOf } from './pull';
import { readCharts } from './read';
import { renderAll } from './render';
import { localPath } from './sources';

export interface UsedChart {
  readonly locked: LockedChart;
  readonly stored: StoredChart;
  /** One of the app's releases of the chart. */
  readonly use: Installation;
  /** The uses whose objects synthesis needs. */
  readonly builds?: readonly ReleaseDump[];
}

/** The text of each file, by its path from the folder of the lock file. */
export async function chartFiles(charts: readonly UsedChart[]): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const describe = async ({ locked, stored, use }: UsedChart): Promise<Omit<TypedChart, 'locked'>> => {
    const chart = readChart(locked, stored);
    const { crds, definitions } = await findCrds(chart, use, { get: async () => stored });
    // What is not a chart takes any values, and is no cause for a warning.
    const values = isFolder(chart.name) ? { name: chart.name, version: '', shape: {} } : describeValues(chart);
    const facts: ChartFacts = { version: FACTS_VERSION, values, crds };
    const stem = `${CHARTS_FOLDER}/${fileStem(locked)}`;
    files.set(`${stem}.json`, `${JSON.stringify(facts)}\n`);
    const schemas: ChartDefinitions = { version: FACTS_VERSION, definitions };
    if (definitions.length > 0) files.set(`${stem}.crds.json`, `${JSON.stringify(schemas)}\n`);
    return { chart, facts: values };
  };
  // Two ranges that resolve to one version share its files.
  const described = new Map<string, ReturnType<typeof describe>>();
  const typed = charts.map(async (used) => ({
    locked: used.locked,
    ...(await remember(described, fileStem(used.locked), () => describe(used))),
  }));
  const types = typeFiles(await allOrErrors(typed, 'No file was changed.'));
  const built = charts.flatMap((used) => (used.builds ?? []).map((use) => build(used, use)));
  return new Map([...files, ...types, ...(await allOrErrors(built, 'No file was changed.'))]);
}

async function build({ locked, stored }: UsedChart, use: ReleaseDump): Promise<[path: string, text: string]> {
  if (!isFolder(readChart(locked, stored).name))
    throw new CliError(`${use.path}: ${labelOf(locked)} is a Helm chart.\n  Install it with an Addon.`);
  const [{ failure, objects }] = (await renderAll([use], { get: async () => stored })) as [Rendering];
  if (failure !== undefined)
    throw new CliError(`${use.path}: its objects cannot be built: ${failure}\n  Mend the folder, or its patches.`);
  const refuse: Report = ({ message }) => {
    throw new CliError(
      `${use.path}: ${message}\n  Remove the Secret with a patch that has \`$patch: delete\`, and declare it as a ManagedSecret.`,
    );
  };
  for (const { object } of objects) checkLiteralSecrets(object as unknown as KubeObject, refuse);
  const local = localPath(locked);
  const folders = local === undefined ? [] : withBases(local);
  const file: FolderBuild = {
    version: 1,
    sources: Object.fromEntries(folders.map((each) => [relative('.', each).replaceAll(sep, '/'), folderDigest(each)])),
    objects: objects.map(({ object }) => object),
  };
  return [buildFile(locked, use.folder ?? {}), `${JSON.stringify(file)}\n`];
}

function readChart(locked: LockedChart, { archive }: StoredChart): Chart {
  try {
    return readCharts([archive])[0] as Chart;
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    const cause = error.message.replace(/^.*?[\da-f]{64}\.tgz[/\\]?(: )?/, '');
    throw new CliError(`The chart ${labelOf(locked)} cannot be read: ${cause}\n  Choose another version, or mend it.`);
  }
}
