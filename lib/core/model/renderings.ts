// How the CLI tells an app what its charts render. Synthesis only judges these objects. They never change its output.
import type { RenderedObject, Rendering } from '../../charts/rendering';
import type { KubeObject } from '../../kubernetes/kinds';
import type { Placement } from '../../kubernetes/readiness/install';
import type { JsonMap } from '../../values/json';
import type { Installer } from './profile';
import type { ReleaseUnit } from './units';

export interface ObjectReport extends Pick<RenderedObject, 'object' | 'source' | 'unstable'> {
  /** Set if the chart leaves the object out while the cluster lacks its CRD. */
  readonly isOptional?: boolean;
}

/** What the CLI has found out about one release. */
export interface ChartReport<Entry = ObjectReport> extends Pick<
  Rendering,
  'failure' | 'unknowable' | 'assumes' | 'unmatched'
> {
  readonly objects: readonly Entry[];
  /** Set if the values hold stand-ins for Terraform tokens. */
  readonly hasStandIns?: boolean;
  /** A setting of the installer that may change the chart's objects, and that the rendering could not follow. */
  readonly ignored?: string;
  /** The first `lookup` that the chart runs for something that is not its own. */
  readonly lookup?: { readonly source: string; readonly title: string };
  /** The key of the values that names an existing Secret in place of a generated one. */
  readonly secretKey?: string;
}

/** The clusters of a fleet have much in common, so the file has each object and each report once. */
export interface RenderingsFile {
  readonly objects: readonly JsonMap[];
  readonly reports: readonly ChartReport<Omit<ObjectReport, 'object'> & { readonly object: number }>[];
  /** The index of each addon's report, by its `addonKey`. */
  readonly addons: Readonly<Record<string, number>>;
}

/** One process may hold a Terraform app and a GitOps app, with the same paths in both. */
export function addonKey({ installer, path }: { readonly installer: Installer; readonly path: string }): string {
  return `${installer} ${path}`;
}

export function packRenderings(reports: ReadonlyMap<string, ChartReport>): string {
  const tables = { objects: new Map<string, number>(), reports: new Map<string, number>() };
  const indexes = new Map<object, number>();
  const indexOf = (table: Map<string, number>, value: object): number => {
    const text = indexes.has(value) ? undefined : JSON.stringify(value);
    if (text !== undefined) indexes.set(value, table.get(text) ?? table.set(text, table.size).size - 1);
    return indexes.get(value) as number;
  };
  const addons = Array.from(reports, ([key, report]) => {
    const objects = report.objects.map((entry) => ({ ...entry, object: indexOf(tables.objects, entry.object) }));
    return [key, indexOf(tables.reports, { ...report, objects })];
  });
  const lists = Object.entries(tables).map(([name, table]) => `"${name}":[${[...table.keys()].join()}]`);
  return `{${lists.join()},"addons":${JSON.stringify(Object.fromEntries(addons))}}`;
}

/** An object of an addon's chart, as it arrives in the cluster. */
export interface ChartObject extends Omit<ObjectReport, 'object'> {
  readonly type: 'rendered';
  readonly addon: ReleaseUnit;
  /** It has the namespace that it lands in. */
  readonly object: KubeObject;
  /** As the chart wrote it. Equal objects of several addons are the same one. */
  readonly written: JsonMap;
  /** Its place within the addon's own install. It is not set if a first install does not apply it. */
  readonly placement?: Placement;
}

export interface RenderedChart extends ChartReport<ChartObject> {
  /** What its objects need of the rest of the model, as `keelson rollout` shows it. */
  readonly needs: { readonly title: string; readonly reason: string }[];
}
