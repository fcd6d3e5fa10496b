import type { Construct, IConstruct } from 'constructs';
import type { TreeMap } from '../../values/json';
import { byPriority, mergeAll } from '../../values/merge';
import { Addon, type AddonProps, type LayerProps, type PartialValues, type Values } from './addon';
import { constructs, dependsOn, Member } from './component';
import { labelName } from '../../kubernetes/names';
import { DELIVERY_FIELDS, RELEASE_NAME, repoUrl, VERSION, type Delivery, type Layer } from '../model/release';
import { anyMap, flag, textOrToken, type Fields, type Shape } from '../validation/shapes';
import { targetOf } from './target';

/** Values typed after one version of a chart, with room at each level for the keys of other versions. */
export type OpenValues<V> = V extends readonly (infer Item)[]
  ? OpenValues<Item>[]
  : V extends object
    ? { [K in keyof V]: OpenValues<V[K]> } & { [key: string]: unknown }
    : V;

/** What every construct that owns a chart takes. */
export interface ChartProps<V = Values> extends Omit<Delivery, 'destination'>, Pick<AddonProps, 'upgradeCrds'> {
  /**
   * The addon's name.
   * @default the construct's id
   */
  readonly name?: string;
  /** @default the addon's name */
  readonly releaseName?: string;
  /** @default the version that this release of keelson is tested with */
  readonly version?: string;
  /** @default the chart's own repository */
  readonly repoUrl?: string;
  /** @default the namespace that the chart's makers use */
  readonly namespace?: string;
  /** The layer "values", at priority 1: just above the built-in layer "default". */
  readonly values?: PartialValues<V>;
  /** Deploys all of the construct after all of each. */
  readonly dependsOn?: readonly IConstruct[];
}

// The construct's plain objects go to the target's destination, so its chart cannot go to another.
const { project, syncPolicy, ignoreDifferences, finalizer } = DELIVERY_FIELDS;

/** @internal */
export const CHART_FIELDS: Fields<ChartProps> = {
  name: labelName,
  releaseName: RELEASE_NAME,
  version: textOrToken(VERSION),
  repoUrl,
  namespace: labelName,
  values: anyMap,
  dependsOn: constructs,
  project,
  syncPolicy,
  ignoreDifferences,
  finalizer,
  upgradeCrds: flag,
};

/** A component's props once they are checked, with the chart's defaults filled in. */
export type Settled<Props> = Props & Required<Pick<ChartProps, 'name' | 'releaseName' | 'version' | 'namespace'>>;

/** What a subclass knows about its chart. */
export interface ChartDefinition<Props> extends Pick<
  AddonProps,
  'chart' | 'path' | 'repoUrl' | 'version' | 'namespace'
> {
  readonly props: Shape;
  /** The rest of the addon. Its `values` become the layer "default". */
  configure(
    props: Settled<Props>,
  ): Pick<AddonProps, 'values' | 'namespaceLabels' | 'apiGroups' | 'holdsData' | 'ignoreDifferences' | 'upgradeCrds'>;
}

/** A construct that installs one chart, and may put plain objects beside it. */
export abstract class ChartComponent<V = Values, Props extends ChartProps<V> = ChartProps<V>> extends Member {
  readonly addon: Addon<V>;
  readonly namespace: string;
  readonly version: string;
  /** @internal */
  protected readonly _props: Settled<Props>;

  /** @internal */
  protected constructor(scope: Construct, id: string, props: Props | undefined, definition: ChartDefinition<Props>) {
    super(scope, id);
    const given = this._read(definition.props, props as Props);
    const name = given.name ?? this._read(labelName, id, 'id');
    const releaseName = given.releaseName ?? this._read(CHART_FIELDS.releaseName, name, 'releaseName');
    const { version = definition.version, namespace = definition.namespace } = given;
    this._props = { ...given, name, releaseName, version, namespace };
    this.version = version;
    this.namespace = namespace;

    const builtIn = definition.configure(this._props);
    const ignored = [...(builtIn.ignoreDifferences ?? []), ...(given.ignoreDifferences ?? [])];
    this.addon = new Addon<V>(this, 'chart', {
      ...(builtIn as Partial<AddonProps<V>>),
      name,
      releaseName,
      version,
      namespace,
      chart: definition.chart,
      path: definition.path,
      repoUrl: given.repoUrl ?? definition.repoUrl,
      project: given.project,
      syncPolicy: given.syncPolicy,
      finalizer: given.finalizer,
      upgradeCrds: given.upgradeCrds ?? builtIn.upgradeCrds,
      ignoreDifferences: ignored.length > 0 ? ignored : undefined,
    });
    this.addon._knowsChart = true;
    if (given.values) this.addLayer('values', { priority: 1, values: given.values });
    dependsOn(this, ...(given.dependsOn ?? []));
  }

  /** Adds values on top of the lower layers: maps merge, and everything else replaces. */
  addLayer(name: string, props: LayerProps<V>): void {
    this.addon.addLayer(name, props);
  }

  /** The layers that apply under this construct's target, lowest first. @internal */
  _activeLayers(): Layer[] {
    const installer = targetOf(this)?._installer;
    return byPriority(this.addon._layers.filter((layer) => (layer.installer ?? installer) === installer));
  }

  /** The values of the layers that are always on, for objects beside the chart that must agree with them. @internal */
  _mergedValues(also?: Layer): TreeMap {
    const layers = this._activeLayers().filter((layer) => !layer.when || layer === also);
    return mergeAll(layers.map(({ content }) => content.tree));
  }

  /** The merged values as they start out, and with each conditional layer switched on. @internal */
  _possibleValues(): TreeMap[] {
    return [undefined, ...this._activeLayers().filter(({ when }) => when)].map((layer) => this._mergedValues(layer));
  }
}
